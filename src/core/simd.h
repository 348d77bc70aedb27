#ifndef TRANSPORTPRED_CORE_SIMD_H_
#define TRANSPORTPRED_CORE_SIMD_H_

#include "types.h"

namespace transportpred {

// The loops that a fit spends its time in, over one block of rows. They are
// written once, in simd.cpp, and compiled for each instruction set.
//
// A block is column-major with kBlockRows to a column. Its storage has a
// multiple of kBlockColumns columns, and those past the last in use are finite.
constexpr Index kBlockRows = 256;
constexpr Index kBlockColumns = 4;

constexpr Index padded_columns(Index columns) {
  return (columns + kBlockColumns - 1) / kBlockColumns * kBlockColumns;
}

struct Simd {
  const char* name;

  // out = x - center. Returns the largest size of those.
  double (*center)(const double* x, double center, Index count, double* out);

  // out += (x - center) * slope
  void (*add_centered)(const double* x, double center, double slope,
                       Index count, double* out);

  // out += block * coefficients
  void (*product)(const double* block, Index columns,
                  const double* coefficients, double* out);

  // Each row's weighted score and curvature, under the logit or the log link.
  // All arrays have kBlockRows elements.
  void (*logistic)(const double* y, const double* eta, const double* weight,
                   double* score, double* curvature);
  void (*poisson)(const double* y, const double* eta, const double* weight,
                  double* score, double* curvature);

  // gradient += block' * score, and the upper triangle of information +=
  // block' * diag(curvature) * block. Both have padded_columns(columns) to a
  // side, and only the leading part is meaningful.
  void (*accumulate)(const double* block, Index columns, const double* score,
                     const double* curvature, double* gradient,
                     double* information);
};

// The widest that this processor runs, unless use_portable_simd(true).
const Simd& simd();

// For tests. Not to be called while a fit is running.
void use_portable_simd(bool portable);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_SIMD_H_
