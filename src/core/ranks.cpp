#include "ranks.h"

#include <cstddef>
#include <vector>

namespace transportpred {
namespace {

// Running totals by rank, each added to and read in log time (a Fenwick tree).
class RankTotals {
 public:
  explicit RankTotals(std::size_t ranks) : nodes_(ranks + 1, 0.0) {}

  void add(std::size_t rank, double mass) {
    for (; rank < nodes_.size(); rank += lowest_bit(rank)) nodes_[rank] += mass;
  }

  double up_to(std::size_t rank) const {
    double total = 0;
    for (; rank > 0; rank -= lowest_bit(rank)) total += nodes_[rank];
    return total;
  }

 private:
  static std::size_t lowest_bit(std::size_t x) { return x & (~x + 1); }

  std::vector<double> nodes_;
};

}  // namespace

void later_mass_below(Index size, const double* time, const int* order,
                      const int* rank, const double* mass, double* below) {
  const auto row = [order](Index place) { return order[place] - 1; };
  RankTotals later(static_cast<std::size_t>(size));
  for (Index first = 0, end = 0; first < size; first = end) {
    do {
      const auto own = static_cast<std::size_t>(rank[row(end)]);
      below[row(end++)] = (later.up_to(own - 1) + later.up_to(own)) / 2;
    } while (end < size && time[row(end)] == time[row(first)]);
    for (Index place = first; place < end; ++place) {
      later.add(static_cast<std::size_t>(rank[row(place)]), mass[row(place)]);
    }
  }
}

}  // namespace transportpred
