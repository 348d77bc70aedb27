#ifndef TRANSPORTPRED_CORE_PARALLEL_H_
#define TRANSPORTPRED_CORE_PARALLEL_H_

#include "types.h"

namespace transportpred {

using ColumnTask = std::function<void(Index column, const Poll& poll)>;

// Runs task(column, poll) for every column. Only the calling thread ever runs
// `check_interrupt`; when that throws, every task stops at its next poll. No
// thread outlives the call, so a later fork() is safe.
void for_each_column(Index columns, int threads, const Poll& check_interrupt,
                     const ColumnTask& task);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_PARALLEL_H_
