// Summaries of long vectors, which R would copy or walk slowly.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "bindings.h"
#include "core/kernels.h"
#include "core/summary.h"

namespace tp = transportpred;

// The least and greatest of some finite numbers.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_extremes(const Rcpp::NumericVector& x) {
  if (x.size() == 0) return {R_PosInf, R_NegInf};
  const tp::Extremes ends = tp::extremes(x.begin(), x.size());
  return {ends.low, ends.high};
}

// [[Rcpp::export(rng = false)]]
bool cpp_all_one(const Rcpp::NumericVector& x) {
  // The first is 1, and each has the bytes of the next.
  return x.size() == 0 ||
         (x[0] == 1 && std::memcmp(x.begin(), x.begin() + 1,
                                   (x.size() - 1) * sizeof(double)) == 0);
}

// The sum of what lies after `begin` and up to `end`, or else to the last. It
// is not finite if any of that is not.
// [[Rcpp::export(rng = false)]]
double cpp_total(const Rcpp::NumericVector& x, int begin = 0, int end = -1) {
  const tp::Index last = end < 0 ? x.size() : end;
  if (begin < 0 || begin > last || last > x.size()) Rcpp::stop("no such rows");
  return tp::total(x.begin() + begin, last - begin);
}

// The first `kept` of some numbers, then zeros up to `size`; with no
// attributes.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_pad(const Rcpp::NumericVector& x, int kept, int size) {
  if (kept < 0 || kept > x.size() || kept > size) Rcpp::stop("no such rows");
  if (x.size() == size && x.attributeNames().empty() &&
      tp::extent(x.begin(), size) <= kept) {
    return x;
  }
  Rcpp::NumericVector padded = new_vector(size);
  std::fill(std::copy_n(x.begin(), kept, padded.begin()), padded.end(), 0.0);
  return padded;
}

// A matrix with 0 past its first `rows`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_zero_after(const Rcpp::NumericMatrix& x, int rows) {
  const tp::Index height = x.nrow();
  if (rows < 0 || rows > height) Rcpp::stop("no such rows");
  if (tp::extent(x.begin(), x.size()) <= rows) return x;
  Rcpp::NumericMatrix cut = new_matrix(height, x.ncol());
  for (tp::Index first = 0; first < x.size(); first += height) {
    double* out = cut.begin() + first;
    std::fill(std::copy_n(x.begin() + first, rows, out), out + height, 0.0);
  }
  return cut;
}

// c(first, second) for numbers, or for the codes of factors.
// [[Rcpp::export(rng = false)]]
SEXP cpp_join(SEXP first, SEXP second) {
  const tp::Index before = Rf_xlength(first);
  const tp::Index after = Rf_xlength(second);
  if (TYPEOF(first) == INTSXP && TYPEOF(second) == INTSXP) {
    Rcpp::IntegerVector joined = Rcpp::no_init(before + after);
    INTEGER_GET_REGION(first, 0, before, joined.begin());
    INTEGER_GET_REGION(second, 0, after, joined.begin() + before);
    return joined;
  }
  const Rcpp::NumericVector x(first), y(second);
  Rcpp::NumericVector joined = new_vector(before + after);
  std::copy(y.begin(), y.end(), std::copy(x.begin(), x.end(), joined.begin()));
  return joined;
}

// `size` numbers: 1 after `begin` and up to `end`, and otherwise 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_span(int size, int begin, int end) {
  if (begin < 0 || begin > end || end > size) Rcpp::stop("no such rows");
  Rcpp::NumericVector span = new_vector(size);
  double* first = std::fill_n(span.begin(), begin, 0.0);
  std::fill(std::fill_n(first, end - begin, 1.0), span.end(), 0.0);
  return span;
}

// The number of flags that are set, if those come first.
// [[Rcpp::export(rng = false)]]
int cpp_leading(const Rcpp::LogicalVector& flags) {
  const auto end = std::partition_point(flags.begin(), flags.end(),
                                        [](int flag) { return flag != 0; });
  return static_cast<int>(end - flags.begin());
}

// proportions(x), as if it were 0 up to `begin` and after `end`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_shares(const Rcpp::NumericVector& x, int begin,
                               int end) {
  const double total = cpp_total(x, begin, end);
  Rcpp::NumericVector shares = new_vector(x.size());
  std::fill_n(shares.begin(), begin, 0.0);
  tp::standardize(x.begin() + begin, 0, 1 / total, shares.begin() + begin,
                  end - begin);
  std::fill(shares.begin() + end, shares.end(), 0.0);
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
  const double* weight = weights.begin();
  const tp::Index size = tp::extent(weight, weights.size());
  double squares = 0;
  if (Rf_isNull(counts) || cpp_all_one(counts)) {
    squares = tp::dot(weight, weight, size);
  } else {
    const Rcpp::NumericVector people(counts);
    const double* count = doubles(people, weights.size());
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
    tp::Moments own;
    own.add(x.begin() + begin, share.begin() + begin, size);
    moments[j] = own.mean();
    moments[count + j] = std::sqrt(own.variance());
  }
  return moments;
}

// rowsum() for groups numbered from 1, without its sorting and names. The sums
// of several columns follow one another.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sum_by(const Rcpp::NumericVector& values,
                               const Rcpp::IntegerVector& group, int count) {
  const tp::Index size = group.size();
  const tp::Index columns = size == 0 ? 1 : values.size() / size;
  const double* x = doubles(values, size * columns);
  const int* of = groups(group, size, count);
  Rcpp::NumericVector sums(count * columns);
  for (tp::Index j = 0; j < columns; ++j, x += size) {
    double* own = sums.begin() + j * count;
    const tp::Index end = tp::extent(x, size);
    for (tp::Index i = 0; i < end; ++i) own[of[i] - 1] += x[i];
  }
  return sums;
}

// By group, the sums of the leading `weights` and of their squares.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_weight_sums(const Rcpp::NumericVector& weights,
                                    const Rcpp::IntegerVector& group,
                                    int count) {
  const tp::Index size = group.size();
  if (weights.size() < size) Rcpp::stop("each row needs a weight");
  const int* of = groups(group, size, count);
  const double* weight = weights.begin();
  Rcpp::NumericMatrix sums(count, 2);
  double* out = sums.begin();
  for (tp::Index i = 0; i < size; ++i) {
    out[of[i] - 1] += weight[i];
    out[count + of[i] - 1] += weight[i] * weight[i];
  }
  return sums;
}

// The rows and columns, from 1, at which a matrix exceeds its column's
// positive limit.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_above(const Rcpp::NumericMatrix& x,
                     const Rcpp::NumericVector& limits) {
  const double* limit = doubles(limits, x.ncol());
  const int height = x.nrow();
  std::vector<int> rows, columns;
  for (int j = 0; j < x.ncol(); ++j) {
    const double* column = x.begin() + static_cast<tp::Index>(j) * height;
    const tp::Index end = tp::extent(column, height);
    for (int i = 0; i < end; ++i) {
      if (!(column[i] > limit[j])) continue;
      rows.push_back(i + 1);
      columns.push_back(j + 1);
    }
  }
  return Rcpp::List::create(Rcpp::Named("rows") = rows,
                            Rcpp::Named("columns") = columns);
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
