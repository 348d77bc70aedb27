#ifndef TRANSPORTPRED_CORE_PASS_H_
#define TRANSPORTPRED_CORE_PASS_H_

#include "glm.h"

namespace transportpred {

// What a pass is to find, beside the gradient.
struct Wanted {
  bool information;
  bool columns;  // their `reach` and `same_rank`
};

// `gradient` and `information` are padded; see Simd.
struct Sums {
  Vector gradient;
  Matrix information;
  double curvature = 0;
  Vector reach;           // the largest size of each centred column
  bool same_rank = true;  // whether the fit's null space holds in these rows
};

// The derivatives of a canonical likelihood at `fit`, in one sweep over the
// rows as they lie. With no `y`, the outcomes are 0.
Sums sum_rows(const GlmProblem& problem, const double* weights,
              const GlmFit& fit, Wanted wanted, int threads, const Poll& poll);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_PASS_H_
