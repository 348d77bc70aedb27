#ifndef TRANSPORTPRED_CORE_KERNELS_H_
#define TRANSPORTPRED_CORE_KERNELS_H_

#include "types.h"

namespace transportpred {

// Plain vector arithmetic; the solver's hot loops are in simd.h. Eigen's
// expression templates are instantiated here alone, which keeps the library
// small.

double dot(const double* x, const double* y, Index size);

double total(const double* x, Index size);

// sum((x - center) * y)
double centered_dot(const double* x, double center, const double* y,
                    Index size);

// sum(a * b * c * d); `d` is null for 1.
double sum_of_products(const double* a, const double* b, const double* c,
                       const double* d, Index size);

// y += factor * x
void add_scaled(double factor, const double* x, double* y, Index size);

// out = x * y, by element; `out` may be `x`.
void multiply(const double* x, const double* y, double* out, Index size);

// y += (x - center)^2
void add_squared_difference(const double* x, double center, double* y,
                            Index size);

// `size` is at least 1.
double smallest(const double* x, Index size);
double greatest(const double* x, Index size);

// sum(weights * (x - center)^2)
double weighted_squares(const double* x, double center, const double* weights,
                        Index size);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_KERNELS_H_
