#ifndef TRANSPORTPRED_BINDINGS_H_
#define TRANSPORTPRED_BINDINGS_H_

#include <Rcpp/Lightest>

#include <algorithm>

#include "core/design.h"
#include "core/kernels.h"
#include "core/matrix.h"

// Borrows a vector of `size` doubles.
inline const double* doubles(SEXP values, transportpred::Index size) {
  if (TYPEOF(values) != REALSXP || Rf_xlength(values) != size) {
    Rcpp::stop("expected %d doubles", size);
  }
  return REAL_RO(values);
}

// Borrows a vector of `size` integers.
inline const int* integers(SEXP values, transportpred::Index size) {
  if (TYPEOF(values) != INTSXP || Rf_xlength(values) != size) {
    Rcpp::stop("expected %d integers", size);
  }
  return INTEGER_RO(values);
}

// Borrows the first `size` of some integers, which run from 1 to `count`.
inline const int* groups(SEXP values, transportpred::Index size,
                         transportpred::Index count) {
  const int* group = integers(
      values, std::max<transportpred::Index>(size, Rf_xlength(values)));
  if (!transportpred::are_within(group, size, 1, count))
    Rcpp::stop("no such group");
  return group;
}

// Borrows the columns of a design made by new_design() in R.
transportpred::Design as_design(const Rcpp::List& design);

// Storage for a result by row. It is not cleared.
Rcpp::NumericVector new_vector(transportpred::Index size);
Rcpp::NumericMatrix new_matrix(transportpred::Index rows,
                               transportpred::Index columns);

inline Rcpp::NumericMatrix as_matrix(const transportpred::Matrix& values) {
  return {static_cast<int>(values.rows()), static_cast<int>(values.cols()),
          values.values().begin()};
}

// Looks for Ctrl-C and shows progress, at most 20 times a second. For R's own
// thread only.
transportpred::Poll interrupt_poll();

#endif  // TRANSPORTPRED_BINDINGS_H_
