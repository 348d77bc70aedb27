#ifndef TRANSPORTPRED_CORE_GLM_H_
#define TRANSPORTPRED_CORE_GLM_H_

#include <vector>

#include "design.h"
#include "family.h"
#include "matrix.h"

namespace transportpred {

struct GlmProblem {
  const Design& design;
  const Family& family;
  const double* y;       // read only where the weight is positive
  const double* offset;  // may be null
};

// Coefficients belong to the columns less `center`.
struct GlmFit {
  bool converged = false;
  Vector center;
  Vector coefficients;      // 0 for a dropped column
  std::vector<Index> kept;  // columns that were not dropped
  Matrix null_space;        // see Basis::null_space()
  Matrix root;              // root * root' is the inverse observed information

  // Under separation the likelihood converges while these rows' fitted means
  // go to the edge of their range, along `drift` in the coefficients.
  std::vector<Index> separated;
  Vector drift;
};

// Maximises the weighted likelihood by damped Newton steps, and writes the
// linear predictor of every row, with weight or not, to `eta`. The scale of the
// weights is irrelevant. Safe to call from several threads at once.
GlmFit fit_glm(const GlmProblem& problem, const double* weights,
               const Poll& poll, double* eta);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_GLM_H_
