#include <algorithm>
#include <utility>
#include <vector>

#include "bindings.h"
#include "core/form.h"

namespace tp = transportpred;

namespace {

void borrow_bins(SEXP bin, tp::Index width, tp::BasisTerm& term) {
  if (TYPEOF(bin) != INTSXP) Rcpp::stop("bins must be integers");
  term.rows = Rf_xlength(bin);
  term.width = width;
  term.bin = INTEGER(bin);
  const auto outside = [width](int x) { return x < 1 || x > width; };
  if (std::any_of(term.bin, term.bin + term.rows, outside)) {
    Rcpp::stop("no such bin");
  }
}

void borrow_columns(const Rcpp::List& basis, tp::BasisTerm& term) {
  const tp::Design design = as_design(basis);
  term.rows = design.rows();
  term.width = design.cols();
  for (tp::Index j = 0; j < term.width; ++j) {
    term.columns.push_back(design.column(j));
  }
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
      if (TYPEOF(scale) != REALSXP || Rf_xlength(scale) < own.rows) {
        Rcpp::stop("a scale must be double, with a value per row");
      }
      own.scales.push_back(REAL(scale));
    }
  }
  return {rows, std::move(borrowed), threads, interrupt_poll()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_form_gram(const Rcpp::List& terms, int rows,
                                  int threads) {
  return as_matrix(as_form(terms, rows, threads).gram());
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_form_values(const Rcpp::List& terms, int rows,
                                    const Rcpp::NumericMatrix& coefficients,
                                    int threads) {
  const tp::Form form = as_form(terms, rows, threads);
  const int count = coefficients.ncol();
  Rcpp::NumericMatrix values(rows, count);
  form.values(doubles(coefficients, form.width() * count), count,
              values.begin());
  return values;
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
