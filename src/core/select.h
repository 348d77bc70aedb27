#ifndef TRANSPORTPRED_CORE_SELECT_H_
#define TRANSPORTPRED_CORE_SELECT_H_

#include <vector>

#include "pieces.h"

namespace transportpred {

// Forward selection by score tests. `sums` has the terms' scores and their
// covariance, and the first `given` terms are in the model already. It admits
// up to `room` others, each with a chi-squared above `threshold`, and gives
// their positions among those others.
std::vector<Index> select_terms(TermSums sums, Index given, double threshold,
                                Index room);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_SELECT_H_
