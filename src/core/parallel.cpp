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
  const auto work = [&] {
    for (auto column = next++; column < columns; column = next++) {
      task(column, poll);
    }
  };

  // A future's destructor waits for its task, also when this function throws.
  std::vector<std::future<void>> workers;
  try {
    for (auto i = std::min<Index>(threads, columns); i > 0; --i) {
      workers.push_back(std::async(std::launch::async, work));
    }
    for (auto& worker : workers) {
      while (worker.wait_for(std::chrono::milliseconds(50)) !=
             std::future_status::ready) {
        check_interrupt();
      }
      worker.get();
    }
  } catch (...) {
    cancelled = true;
    throw;
  }
}

}  // namespace transportpred
