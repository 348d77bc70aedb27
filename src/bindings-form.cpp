#include <algorithm>
#include <utility>
#include <vector>

#include "bindings.h"
#include "core/form.h"

namespace tp = transportpred;

namespace {

void borrow_bins(SEXP bin, tp::Index width, tp::BasisTerm& term) {
  term.rows = Rf_xlength(bin);
  term.width = width;
  term.bin = groups(bin, term.rows, width);
}

void borrow_columns(const Rcpp::List& basis, tp::BasisTerm& term) {
  const tp::Design design = as_design(basis);
  term.rows = design.rows();
  term.width = design.cols();
  term.columns = design.columns();
  SEXP center = basis["center"];
  if (!Rf_isNull(center)) term.center = doubles(center, term.width);
}

// Borrows from the terms that form_term() makes in R.
tp::Form as_form(const Rcpp::List& terms, int rows, int threads) {
  std::vector<tp::BasisTerm> borrowed(terms.size());
  for (tp::Index j = 0; j < terms.size(); ++j) {
    const Rcpp::List term = terms[j];
    const Rcpp::List basis = term["basis"];
    tp::BasisTerm& own = borrowed[j];
    if (basis.containsElementNamed("bin")) {
      borrow_bins(basis["bin"], Rcpp::as<tp::Index>(basis["width"]), own);
    } else {
      borrow_columns(basis, own);
    }
    own.rows = std::min<tp::Index>(own.rows, rows);
    const Rcpp::List scales = term["scales"];
    for (SEXP scale : scales) {
      own.scales.push_back(doubles(scale, Rf_xlength(scale)));
      own.rows = std::min<tp::Index>(own.rows, Rf_xlength(scale));
    }
  }
  return {std::move(borrowed), threads, interrupt_poll()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_form_gram(const Rcpp::List& terms, int rows,
                                  int threads) {
  return as_matrix(as_form(terms, rows, threads).gram());
}

// See tp::Form::cross().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_form_cross(const Rcpp::List& left,
                                   const Rcpp::List& terms, int rows,
                                   int threads) {
  return as_matrix(as_form(terms, rows, threads).cross(as_form(left, rows, 1)));
}

// With `trim`, rows at the end that are sure to be 0 are left off.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_form_values(const Rcpp::List& terms, int rows,
                                    const Rcpp::NumericMatrix& coefficients,
                                    int threads, bool trim = false) {
  const tp::Form form = as_form(terms, rows, threads);
  const int count = coefficients.ncol();
  Rcpp::NumericMatrix values =
      new_matrix(trim ? std::max<tp::Index>(form.rows(), 1) : rows, count);
  std::fill(values.begin(), values.end(), 0.0);
  form.values(doubles(coefficients, form.width() * count), count, values.nrow(),
              values.begin());
  return values;
}

// rowSums(cpp_form_values(...)^2)
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_form_row_squares(
    const Rcpp::List& terms, int rows, const Rcpp::NumericMatrix& coefficients,
    int threads) {
  const tp::Form form = as_form(terms, rows, threads);
  const int count = coefficients.ncol();
  Rcpp::NumericVector squares(rows);
  form.add_row_squares(doubles(coefficients, form.width() * count), count,
                       squares.begin());
  return squares;
}

// See tp::Form::powers().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_form_powers(const Rcpp::List& terms,
                                    const Rcpp::NumericMatrix& coefficients,
                                    const Rcpp::NumericVector& weights,
                                    int threads) {
  const auto rows = static_cast<int>(weights.size());
  const tp::Form form = as_form(terms, rows, threads);
  const int count = coefficients.ncol();
  return as_matrix(form.powers(doubles(coefficients, form.width() * count),
                               count, weights.begin()));
}

// Numbers a list's distinct elements. Unlike a hash, it reads a long vector
// only as far as it differs from another.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_identical_groups(const Rcpp::List& x) {
  constexpr int kAsIdenticalDoes = 16;
  std::vector<SEXP> known;
  std::vector<int> group;
  for (SEXP element : x) {
    const auto same = std::find_if(known.begin(), known.end(), [&](SEXP other) {
      return R_compute_identical(element, other, kAsIdenticalDoes) == TRUE;
    });
    group.push_back(static_cast<int>(same - known.begin()) + 1);
    if (same == known.end()) known.push_back(element);
  }
  return group;
}
