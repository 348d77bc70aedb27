#ifndef TRANSPORTPRED_CORE_NEWTON_H_
#define TRANSPORTPRED_CORE_NEWTON_H_

#include "glm.h"

namespace transportpred {

// Maximises the weighted likelihood by damped Newton steps, from no start. It
// copes with any link, collinearity and separation.
GlmFit solve_damped(const GlmProblem& problem, const double* weights,
                    const Poll& poll);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_NEWTON_H_
