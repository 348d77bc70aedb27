#ifndef TRANSPORTPRED_CORE_PASS_H_
#define TRANSPORTPRED_CORE_PASS_H_

#include <vector>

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

struct PassJob {
  const double* weights;
  const GlmFit* fit;
  Wanted wanted;
};

// The derivatives of a canonical likelihood for each job, in one sweep over the
// rows as they lie. The jobs' fits share their `center` and `null_space`, so
// the rows are read once for all. With no `y`, the outcomes are 0.
std::vector<Sums> sum_rows(const GlmProblem& problem,
                           const std::vector<PassJob>& jobs, int threads,
                           const Poll& poll);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_PASS_H_
