// Quick looks at a table's columns, which spare most of them R's slower checks.
#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <vector>

#include "bindings.h"
#include "core/kernels.h"

namespace tp = transportpred;

namespace {

bool is_sound(SEXP column, double magnitude) {
  const tp::Index size = Rf_xlength(column);
  if (size == 0) return false;
  if (TYPEOF(column) == INTSXP) {
    const int* x = INTEGER(column);
    return std::find(x, x + size, NA_INTEGER) == x + size;
  }
  if (TYPEOF(column) != REALSXP) return false;
  const double squares = tp::dot(REAL(column), REAL(column), size);
  return squares < magnitude * magnitude &&
         squares > static_cast<double>(size) / (magnitude * magnitude);
}

double as_double(double x) { return x; }
double as_double(int x) { return x == NA_INTEGER ? NA_REAL : x; }

template <class Number>
std::vector<double> first_three(const Number* x, int rows) {
  std::array<double, 3> found{NA_REAL, NA_REAL, NA_REAL};
  int count = 0;
  for (int i = 0; i < rows && count < 3; ++i) {
    const double value = as_double(x[i]);
    // Two values come in no order, so a branch for each would be mispredicted.
    const int matches =
        (value == found[0] ? 1 : 0) + (value == found[1] ? 1 : 0);
    if (matches == 0) found[count++] = value;
  }
  return {found.begin(), found.begin() + count};
}

}  // namespace

// Whether each column is bare numbers, all finite, the largest of which is
// surely between 1 / `magnitude` and `magnitude` in size.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_are_sound(const Rcpp::List& columns, double magnitude) {
  Rcpp::LogicalVector sound(columns.size());
  for (tp::Index j = 0; j < columns.size(); ++j) {
    const Rcpp::RObject column = columns[j];
    sound[j] = column.attributeNames().empty() && is_sound(column, magnitude);
  }
  return sound;
}

// Whether some `x` is within `share` of the largest size among `known` from one
// of those.
// [[Rcpp::export(rng = false)]]
bool cpp_any_near(const Rcpp::NumericVector& x,
                  const Rcpp::NumericVector& known, double share) {
  std::vector<double> sorted;
  std::copy_if(known.begin(), known.end(), std::back_inserter(sorted),
               [](double value) { return std::isfinite(value); });
  if (sorted.empty()) return false;
  std::sort(sorted.begin(), sorted.end());
  const double reach = share * std::max(-sorted.front(), sorted.back());
  return std::any_of(x.begin(), x.end(), [&](double value) {
    const auto next =
        std::lower_bound(sorted.begin(), sorted.end(), value - reach);
    return next != sorted.end() && *next <= value + reach;
  });
}

// The first three distinct values among the first `rows`, or all if fewer. Each
// missing value is distinct.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_first_three(SEXP x, int rows) {
  if (rows < 0 || rows > Rf_length(x)) Rcpp::stop("no such rows");
  if (TYPEOF(x) != INTSXP) return first_three(doubles(x, Rf_xlength(x)), rows);
  return first_three(integers(x, Rf_xlength(x)), rows);
}

// Where each level of a factor first occurs, in order of appearance.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_first_rows(SEXP factor, int levels) {
  const int size = Rf_length(factor);
  const int* codes = integers(factor, size);
  std::vector<char> seen(levels);
  std::vector<int> rows;
  for (int i = 0; i < size && rows.size() < seen.size(); ++i) {
    if (codes[i] < 1 || codes[i] > levels || seen[codes[i] - 1] != 0) continue;
    seen[codes[i] - 1] = 1;
    rows.push_back(i + 1);
  }
  return rows;
}
