#include <Rcpp/Lightest>

#include <cmath>

#include "core/histogram.h"
#include "core/kernels.h"

namespace tp = transportpred;

// A column for each bin: the fields of tp::Bin, in order.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_histogram(const Rcpp::NumericVector& x, int source_rows,
                                  const Rcpp::NumericVector& weighted,
                                  const Rcpp::NumericVector& target,
                                  int count) {
  if (weighted.size() != x.size() || target.size() != x.size() ||
      source_rows < 1 || source_rows > x.size() || count < 1) {
    Rcpp::stop("a histogram needs source rows, and both shares for each row");
  }
  Rcpp::NumericMatrix table(5, count + 2);
  double* out = table.begin();
  for (const tp::Bin& bin : tp::histogram(
           {x.size(), source_rows, x.begin(), weighted.begin(), target.begin()},
           count)) {
    for (const double value : {bin.weighted, bin.target, bin.low, bin.high,
                               bin.has_source ? 1.0 : 0.0}) {
      *out++ = value;
    }
  }
  return table;
}

// The mean and standard deviation, under shares that sum to 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_moments(const Rcpp::NumericVector& x,
                                const Rcpp::NumericVector& shares) {
  if (shares.size() != x.size()) Rcpp::stop("each value needs a share");
  const double mean = tp::dot(x.begin(), shares.begin(), x.size());
  return {mean, std::sqrt(tp::weighted_squares(x.begin(), mean, shares.begin(),
                                               x.size()))};
}
