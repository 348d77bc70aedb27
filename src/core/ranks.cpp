#include "ranks.h"

#include <algorithm>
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

void quantiles(const double* x, Index size, const double* shares, Index count,
               double* out) {
  const auto ends = std::minmax_element(x, x + size);
  const double low = *ends.first;
  const double high = *ends.second;
  // Most columns are indicators, which need only be counted.
  const Index lowest = std::count(x, x + size, low);
  const bool binary = lowest + std::count(x, x + size, high) >= size;
  std::vector<double> values(x, binary ? x : x + size);
  Index placed = 0;
  const auto at = [&](Index rank) {
    if (binary) return rank < lowest ? low : high;
    if (rank >= placed) {
      std::nth_element(values.begin() + placed, values.begin() + rank,
                       values.end());
      placed = rank + 1;
    }
    return values[rank];
  };
  for (Index k = 0; k < count; ++k) {
    const double place = shares[k] * static_cast<double>(size - 1);
    const auto rank = static_cast<Index>(place);
    const double below = at(rank);
    const double above = at(std::min(rank + 1, size - 1));
    out[k] = below + (above - below) * (place - static_cast<double>(rank));
  }
}

void mass_below(Index size, const double* sorted, const int* order,
                const double* mass, double* below) {
  const auto row = [order](Index rank) { return order[rank] - 1; };
  double lower = 0;
  for (Index first = 0, end = 0; first < size; first = end) {
    double tied = 0;
    do {
      tied += mass[row(end++)];
    } while (end < size && sorted[end] == sorted[first]);
    for (Index rank = first; rank < end; ++rank) {
      below[row(rank)] = lower + tied / 2;
    }
    lower += tied;
  }
}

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
