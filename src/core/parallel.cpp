#include "parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <vector>

namespace transportpred {

void for_each_column(Index columns, int threads, const Poll& check_interrupt,
                     const ColumnTask& task) {
  std::atomic<Index> next{0};
  std::atomic<bool> cancelled{false};
  const Poll poll = [&] {
    if (cancelled) throw std::exception();
  };
  const auto work = [&](const Poll& own_poll) {
    for (auto column = next++; column < columns; column = next++) {
      own_poll();
      task(column, own_poll);
    }
  };

  // A future's destructor waits for its task, also when this function throws.
  std::vector<std::future<void>> helpers;
  try {
    for (auto i = std::min<Index>(threads, columns); i > 1; --i) {
      helpers.push_back(std::async(std::launch::async, work, poll));
    }
    work(check_interrupt);
    for (auto& helper : helpers) {
      while (helper.wait_for(std::chrono::milliseconds(50)) !=
             std::future_status::ready) {
        check_interrupt();
      }
      helper.get();
    }
  } catch (...) {
    cancelled = true;
    throw;
  }
}

Segments::Segments(Index first, Index last)
    : first_(first), rows_(last - first), size_(1) {
  constexpr Index kLeastRows = 16384;
  constexpr Index kMost = 8;
  while (size_ < kMost && 2 * size_ * kLeastRows <= rows_) size_ *= 2;
}

Index Segments::begin(Index segment) const {
  return first_ + rows_ * segment / size_;
}

}  // namespace transportpred
