#ifndef TRANSPORTPRED_CORE_PARALLEL_H_
#define TRANSPORTPRED_CORE_PARALLEL_H_

#include "types.h"

namespace transportpred {

using ColumnTask = std::function<void(Index column, const Poll& poll)>;

// Runs task(column, poll) for every column, on the calling thread and on
// `threads - 1` others. Only the calling thread ever runs `check_interrupt`;
// when that throws, every task stops at its next poll. No thread outlives the
// call, so a later fork() is safe.
void for_each_column(Index columns, int threads, const Poll& check_interrupt,
                     const ColumnTask& task);

// A thread takes longer to start than a small job takes to do.
constexpr int worth_threads(int threads, Index cells) {
  return cells < 20000 ? 1 : threads;
}

// Rows cut into runs that are worth a thread each. The cuts depend on the rows
// alone, so sums over them do not change with the number of threads.
class Segments {
 public:
  Segments(Index first, Index last);

  Index size() const { return size_; }
  Index begin(Index segment) const;
  Index end(Index segment) const { return begin(segment + 1); }

 private:
  Index first_;
  Index rows_;
  Index size_;
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_PARALLEL_H_
