#ifndef TRANSPORTPRED_CORE_ESTIMATOR_H_
#define TRANSPORTPRED_CORE_ESTIMATOR_H_

#include "types.h"

namespace transportpred {

// Every estimator of the target mean of k(x) * R is sum(k * mass), with
//
//   mass = d * (t * m / T + w * (R - m) / D),  T = sum(d * t),
//
// and D = sum(d * w) if normalised, else T. Weighting has m = 0, the outcome
// model has w = 0, and the doubly robust estimator has both.
struct EstimatorRows {
  Index size;
  const double* row_weight;  // d
  const double* in_target;   // t
  const double* weight;      // w; null for 0
  const double* response;    // R; finite in every row
  const double* fitted;      // m; null for 0
  bool normalize;
};

void estimator_mass(const EstimatorRows& rows, double* mass);

// sum(k * mass), with no mass stored. `k` is null for 1.
double estimator_total(const EstimatorRows& rows, const double* k);

// Partial derivatives of sum(k * mass) in each row's d, w and m. Those in d and
// w are added to what is there; that in m is written if there is a model.
struct EstimatorGradient {
  double* row_weight;
  double* weight;
  double* fitted;
};

void estimator_gradient(const EstimatorRows& rows, const double* k,
                        const EstimatorGradient& gradient);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_ESTIMATOR_H_
