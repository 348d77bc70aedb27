// Summaries of long vectors, which R would copy or walk slowly.
#include <Rcpp/Lightest>

#include <cmath>

#include "core/kernels.h"

namespace tp = transportpred;

// The least and greatest of some finite numbers.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_extremes(const Rcpp::NumericVector& x) {
  if (x.size() == 0) return {R_PosInf, R_NegInf};
  return {tp::smallest(x.begin(), x.size()), tp::greatest(x.begin(), x.size())};
}

// Not finite if any value is not.
// [[Rcpp::export(rng = false)]]
double cpp_total(const Rcpp::NumericVector& x) {
  return tp::total(x.begin(), x.size());
}

// [[Rcpp::export(rng = false)]]
double cpp_dot(const Rcpp::NumericVector& x, const Rcpp::NumericVector& y) {
  if (x.size() != y.size()) Rcpp::stop("x and y must have one length");
  return tp::dot(x.begin(), y.begin(), x.size());
}

// The mean under each of some shares that sum to 1, then the standard
// deviations.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_moments(const Rcpp::NumericVector& x,
                                const Rcpp::List& shares) {
  Rcpp::NumericVector moments(2 * shares.size());
  for (tp::Index j = 0; j < shares.size(); ++j) {
    const Rcpp::NumericVector share = shares[j];
    moments[j] = cpp_dot(x, share);
    moments[shares.size() + j] = std::sqrt(
        tp::weighted_squares(x.begin(), moments[j], share.begin(), x.size()));
  }
  return moments;
}

// rowsum() for groups numbered from 1, without its sorting and names.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sum_by(const Rcpp::NumericVector& values,
                               const Rcpp::IntegerVector& group, int groups) {
  const tp::Index size = values.size();
  if (group.size() != size) Rcpp::stop("each value needs a group");
  Rcpp::NumericVector sums(groups);
  for (tp::Index i = 0; i < size; ++i) {
    if (group[i] < 1 || group[i] > groups) Rcpp::stop("no such group");
    sums[group[i] - 1] += values[i];
  }
  return sums;
}
