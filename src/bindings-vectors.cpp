// Summaries of long vectors, which R would copy or walk slowly.
#include <algorithm>
#include <cmath>

#include "bindings.h"
#include "core/kernels.h"

namespace tp = transportpred;

// The least and greatest of some finite numbers.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_extremes(const Rcpp::NumericVector& x) {
  if (x.size() == 0) return {R_PosInf, R_NegInf};
  return {tp::smallest(x.begin(), x.size()), tp::greatest(x.begin(), x.size())};
}

// [[Rcpp::export(rng = false)]]
bool cpp_all_one(const Rcpp::NumericVector& x) {
  return std::all_of(x.begin(), x.end(),
                     [](double value) { return value == 1; });
}

// The sum of what lies after `begin` and up to `end`, or else to the last. It
// is not finite if any of that is not.
// [[Rcpp::export(rng = false)]]
double cpp_total(const Rcpp::NumericVector& x, int begin = 0, int end = -1) {
  const tp::Index last = end < 0 ? x.size() : end;
  if (begin < 0 || begin > last || last > x.size()) Rcpp::stop("no such rows");
  return tp::total(x.begin() + begin, last - begin);
}

// The first `kept` of some numbers, then zeros up to `size`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_pad(const Rcpp::NumericVector& x, int kept, int size) {
  if (kept < 0 || kept > x.size() || kept > size) Rcpp::stop("no such rows");
  Rcpp::NumericVector padded(size);
  std::copy_n(x.begin(), kept, padded.begin());
  return padded;
}

// proportions(x), as if it were 0 up to `begin` and after `end`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_shares(const Rcpp::NumericVector& x, int begin,
                               int end) {
  const double total = cpp_total(x, begin, end);
  Rcpp::NumericVector shares(x.size());
  tp::add_scaled(1 / total, x.begin() + begin, shares.begin() + begin,
                 end - begin);
  return shares;
}

// [[Rcpp::export(rng = false)]]
double cpp_dot(const Rcpp::NumericVector& x, const Rcpp::NumericVector& y) {
  if (x.size() != y.size()) Rcpp::stop("x and y must have one length");
  return tp::dot(x.begin(), y.begin(), x.size());
}

// Kish's effective number of rows, or of people if the rows have `counts`.
// [[Rcpp::export(rng = false)]]
double cpp_effective_size(const Rcpp::NumericVector& weights,
                          SEXP counts = R_NilValue) {
  const tp::Index size = weights.size();
  const double* weight = weights.begin();
  double squares = 0;
  if (Rf_isNull(counts)) {
    squares = tp::dot(weight, weight, size);
  } else {
    const Rcpp::NumericVector people(counts);
    const double* count = doubles(people, size);
    for (tp::Index i = 0; i < size; ++i) {
      squares += weight[i] * (weight[i] / count[i]);
    }
  }
  const double total = tp::total(weight, size);
  return squares == 0 ? 0.0 : total * total / squares;
}

// The mean under each of some shares that sum to 1, then the standard
// deviations. A column of `spans` has the rows, as in cpp_shares(), outside
// which a share is 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_moments(const Rcpp::NumericVector& x,
                                const Rcpp::List& shares,
                                const Rcpp::IntegerMatrix& spans) {
  const int count = spans.ncol();
  Rcpp::NumericVector moments(2L * count);
  for (int j = 0; j < count; ++j) {
    const Rcpp::NumericVector share = shares.at(j);
    const int begin = spans(0, j);
    const int size = spans(1, j) - begin;
    if (share.size() != x.size() || spans(1, j) > x.size()) {
      Rcpp::stop("each value needs a share");
    }
    moments[j] = tp::dot(x.begin() + begin, share.begin() + begin, size);
    moments[count + j] = std::sqrt(tp::weighted_squares(
        x.begin() + begin, moments[j], share.begin() + begin, size));
  }
  return moments;
}

// rowsum() for groups numbered from 1, without its sorting and names. The sums
// of several columns follow one another.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sum_by(const Rcpp::NumericVector& values,
                               const Rcpp::IntegerVector& group, int groups) {
  const tp::Index size = group.size();
  const tp::Index columns = size == 0 ? 1 : values.size() / size;
  const double* x = doubles(values, size * columns);
  const int* of = group.begin();
  const auto outside = [groups](int g) { return g < 1 || g > groups; };
  if (std::any_of(of, of + size, outside)) Rcpp::stop("no such group");
  Rcpp::NumericVector sums(groups * columns);
  for (tp::Index j = 0; j < columns; ++j, x += size) {
    double* own = sums.begin() + j * groups;
    for (tp::Index i = 0; i < size; ++i) own[of[i] - 1] += x[i];
  }
  return sums;
}

// colSums(x * y), where `y` is of the same size, by row, or one number.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_column_dots(const Rcpp::NumericMatrix& x,
                                    const Rcpp::NumericVector& y) {
  const tp::Index rows = x.nrow();
  const tp::Index stride = y.size() == x.size() ? rows : 0;
  if (stride == 0 && y.size() != rows && y.size() != 1) {
    Rcpp::stop("each row needs a value");
  }
  Rcpp::NumericVector sums(x.ncol());
  for (tp::Index j = 0; j < x.ncol(); ++j) {
    const double* column = x.begin() + j * rows;
    sums[j] = y.size() == 1 ? y[0] * tp::total(column, rows)
                            : tp::dot(column, y.begin() + j * stride, rows);
  }
  return sums;
}
