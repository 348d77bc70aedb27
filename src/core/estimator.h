#ifndef TRANSPORTPRED_CORE_ESTIMATOR_H_
#define TRANSPORTPRED_CORE_ESTIMATOR_H_

#include "types.h"

namespace transportpred {

// Every estimator of the target mean of k(x) * R is sum(k * mass), with
//
//   mass = d * (t * m / T + w * R / W - v * m / V),  T = sum(d * t),
//
// where W = sum(d * w) and V = sum(d * v) if normalised, and else both are T.
// Weighting has m = 0, the outcome model has w = v = 0, and the doubly robust
// estimator has all. v is w unless some source rows have no response.
struct EstimatorRows {
  Index size;
  const double* row_weight;    // d
  const double* in_target;     // t
  const double* weight;        // w; null for 0
  const double* model_weight;  // v; null for 0
  const double* response;      // R; finite in every row
  const double* fitted;        // m; null for 0
  bool normalize;
};

void estimator_mass(const EstimatorRows& rows, double* mass);

// sum(k * mass), with no mass stored. `k` is null for 1.
double estimator_total(const EstimatorRows& rows, const double* k);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_ESTIMATOR_H_
