#ifndef TRANSPORTPRED_CORE_KERNELS_H_
#define TRANSPORTPRED_CORE_KERNELS_H_

#include "types.h"

namespace transportpred {

// The vectorised loops that the solver spends its time in. Eigen's expression
// templates are instantiated here alone, which keeps the library small.

double dot(const double* x, const double* y, Index size);

// y += factor * x
void add_scaled(double factor, const double* x, double* y, Index size);

// out = x * y, by element; `out` may be `x`.
void multiply(const double* x, const double* y, double* out, Index size);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_KERNELS_H_
