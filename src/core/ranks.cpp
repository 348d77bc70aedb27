#include "ranks.h"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "kernels.h"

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

// Values dealt into even bins, so that a rank is sought within its bin alone.
class OrderStatistics {
 public:
  OrderStatistics(const double* x, Index size, double low, double high)
      : values_(size), ends_(kBins + 1) {
    const double scale = (kBins - 1) / (high - low);
    const auto bin = [&](double value) {
      const double place = (value - low) * scale;
      return place < kBins ? static_cast<Index>(place) : kBins - 1;
    };
    for (Index i = 0; i < size; ++i) ++ends_[bin(x[i]) + 1];
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    for (Index i = 0; i < size; ++i) values_[ends_[bin(x[i])]++] = x[i];
  }

  double at(Index rank) {
    const auto end = std::upper_bound(ends_.begin(), ends_.end(), rank);
    const auto first = values_.begin();
    std::nth_element(first + (end == ends_.begin() ? 0 : *(end - 1)),
                     first + rank, first + *end);
    return values_[rank];
  }

 private:
  static constexpr Index kBins = 256;

  std::vector<double> values_;
  std::vector<Index> ends_;
};

}  // namespace

void quantiles(const double* x, Index size, const double* shares, Index count,
               double* out) {
  const double low = smallest(x, size);
  const double high = greatest(x, size);
  // Most columns are indicators, which need only be counted.
  const bool binary = std::all_of(
      x, x + size, [&](double value) { return value == low || value == high; });
  const Index lowest = binary ? std::count(x, x + size, low) : 0;
  OrderStatistics sorted(x, binary ? 0 : size, low, high);
  const auto at = [&](Index rank) {
    if (binary) return rank < lowest ? low : high;
    return sorted.at(rank);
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
