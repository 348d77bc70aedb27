#ifndef TRANSPORTPRED_CORE_ORDER_H_
#define TRANSPORTPRED_CORE_ORDER_H_

#include "types.h"

namespace transportpred {

// Lists the rows by increasing `x`, with NaN last, counting from 1. A row
// that ties with the next one listed is negated.
void rank_rows(const double* x, Index size, int* ranking);

// Whether some of the values are equal, or are but for round-off, as judged
// from a sample of them. If not, too few pairs can be to matter.
bool has_ties(const double* x, Index size);

// Gives values that differ by round-off alone the least of them. A score that
// is summed in different orders then ties as it does on paper.
void join_ties(double* x, Index size);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_ORDER_H_
