#ifndef TRANSPORTPRED_BINDINGS_H_
#define TRANSPORTPRED_BINDINGS_H_

#include <Rcpp/Lightest>

#include <chrono>

#include "core/design.h"
#include "core/matrix.h"

// Borrows a vector of `size` doubles.
inline const double* doubles(SEXP values, transportpred::Index size) {
  if (TYPEOF(values) != REALSXP || Rf_xlength(values) != size) {
    Rcpp::stop("expected %d doubles", size);
  }
  return REAL(values);
}

// Borrows the columns of a design made by new_design() in R.
inline transportpred::Design as_design(const Rcpp::List& design) {
  const auto rows = Rcpp::as<transportpred::Index>(design["rows"]);
  transportpred::Design view(rows, Rcpp::as<bool>(design["intercept"]));
  const Rcpp::List blocks = design["blocks"];
  for (SEXP block : blocks) {
    if (TYPEOF(block) != REALSXP || Rf_nrows(block) != rows) {
      Rcpp::stop("a design block must be double, with one row per design row");
    }
    for (transportpred::Index first = 0; first < Rf_xlength(block);
         first += rows) {
      view.add_column(REAL(block) + first);
    }
  }
  return view;
}

inline Rcpp::NumericMatrix as_matrix(const transportpred::Matrix& values) {
  return {static_cast<int>(values.rows()), static_cast<int>(values.cols()),
          values.values().begin()};
}

// Asks R about Ctrl-C, at most 20 times a second. For R's own thread only.
inline transportpred::Poll interrupt_poll() {
  using Clock = std::chrono::steady_clock;
  return [asked = Clock::now()]() mutable {
    if (Clock::now() - asked < std::chrono::milliseconds(50)) return;
    Rcpp::checkUserInterrupt();
    asked = Clock::now();
  };
}

#endif  // TRANSPORTPRED_BINDINGS_H_
