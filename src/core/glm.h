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
  double curvature = 0;     // that information's total over the rows

  // Under separation the likelihood converges while these rows' fitted means
  // go to the edge of their range, along `drift` in the coefficients.
  std::vector<Index> separated;
  Vector drift;
};

// Whether `root` must be exact too. Otherwise it is good only as a guide.
enum class Precision { kCoefficients, kWithRoot };

// Maximises the likelihood under each of `fits` columns of weights. The scale
// of the weights is irrelevant, and so is the number of threads. The first fit
// has Precision::kWithRoot.
std::vector<GlmFit> fit_glms(const GlmProblem& problem, const double* weights,
                             Index fits, int threads,
                             const Poll& check_interrupt);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_GLM_H_
