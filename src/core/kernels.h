#ifndef TRANSPORTPRED_CORE_KERNELS_H_
#define TRANSPORTPRED_CORE_KERNELS_H_

#include "types.h"

namespace transportpred {

// Plain vector arithmetic; the solver's hot loops are in simd.h. Eigen's
// expression templates are instantiated here alone, which keeps the library
// small.

double dot(const double* x, const double* y, Index size);

double total(const double* x, Index size);

// The size without any zeros at the end.
Index extent(const double* x, Index size);

// sum(a * b * c * d); `d` is null for 1.
double sum_of_products(const double* a, const double* b, const double* c,
                       const double* d, Index size);

// y += factor * x
void add_scaled(double factor, const double* x, double* y, Index size);

// out = (x - center) * scale; `out` may be `x`.
void standardize(const double* x, double center, double scale, double* out,
                 Index size);

// out = x * y, by element; `out` may be `x`.
void multiply(const double* x, const double* y, double* out, Index size);

// y += (x - center)^2
void add_squared_difference(const double* x, double center, double* y,
                            Index size);

bool are_within(const int* x, Index size, Index low, Index high);

// `size` is at least 1.
struct Extremes {
  double low;
  double high;
};
Extremes extremes(const double* x, Index size);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_KERNELS_H_
