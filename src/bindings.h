#ifndef TRANSPORTPRED_BINDINGS_H_
#define TRANSPORTPRED_BINDINGS_H_

#include <Rcpp/Lightest>

#include <chrono>

#include "core/types.h"

// Borrows a vector of `size` doubles.
inline const double* doubles(SEXP values, transportpred::Index size) {
  if (TYPEOF(values) != REALSXP || Rf_xlength(values) != size) {
    Rcpp::stop("expected %d doubles", size);
  }
  return REAL(values);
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
