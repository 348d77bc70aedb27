#ifndef TRANSPORTPRED_CORE_REFINE_H_
#define TRANSPORTPRED_CORE_REFINE_H_

#include <optional>
#include <vector>

#include "glm.h"

namespace transportpred {

// Undamped Newton steps from `guide`, a fit of the same problem to like
// weights (part of the rows, or all of those that a replicate draws from) or of
// its intercept alone. Each step is one pass over the rows as they lie, and
// nothing is stored by row. The information, which is most of a pass's cost, is
// reused while it is near right.
//
// It gives nothing unless the link is canonical, the problem well conditioned,
// its rank the guide's and convergence quick. Whatever is hard is thus left to
// the damped solver, which gives the same answer.
//
// It fits each of `count` columns of weights, and they share their passes.
std::vector<std::optional<GlmFit>> refine(const GlmProblem& problem,
                                          const double* weights, Index count,
                                          const GlmFit& guide,
                                          Precision precision, int threads,
                                          const Poll& poll);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_REFINE_H_
