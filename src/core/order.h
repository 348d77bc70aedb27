#ifndef TRANSPORTPRED_CORE_ORDER_H_
#define TRANSPORTPRED_CORE_ORDER_H_

#include "types.h"

namespace transportpred {

// Lists the rows by increasing `x`, with NaN last, counting from 1. A row
// that ties with the next one listed is negated.
void rank_rows(const double* x, Index size, int* ranking);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_ORDER_H_
