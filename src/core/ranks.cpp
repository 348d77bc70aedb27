#include "ranks.h"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "kernels.h"
#include "matrix.h"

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

// The values at some `ranks`, from 0. They are counted into even bins, and
// then only the bins that hold those ranks are gathered and searched.
Vector order_statistics(const double* x, Index size, Extremes ends,
                        const std::vector<Index>& ranks) {
  const Index bins = std::clamp<Index>(size / 8, 2, 4096);
  const double scale = static_cast<double>(bins - 1) / (ends.high - ends.low);
  const auto bin = [&](double value) {
    const double place = (value - ends.low) * scale;
    return place < static_cast<double>(bins) ? static_cast<Index>(place)
                                             : bins - 1;
  };
  std::vector<Index> before(bins + 1);
  for (Index i = 0; i < size; ++i) ++before[bin(x[i]) + 1];
  std::partial_sum(before.begin(), before.end(), before.begin());
  const auto bin_of_rank = [&](Index rank) {
    return std::upper_bound(before.begin(), before.end(), rank) -
           before.begin() - 1;
  };
  std::vector<Vector> gathered(ranks.size());
  std::vector<Vector*> place(bins);
  for (std::size_t k = 0; k < ranks.size(); ++k)
    place[bin_of_rank(ranks[k])] = &gathered[k];
  for (Index i = 0; i < size; ++i) {
    if (Vector* own = place[bin(x[i])]) own->push_back(x[i]);
  }
  Vector values;
  for (const Index rank : ranks) {
    Vector& own = *place[bin_of_rank(rank)];
    const auto found = own.begin() + (rank - before[bin_of_rank(rank)]);
    std::nth_element(own.begin(), found, own.end());
    values.push_back(*found);
  }
  return values;
}

// The same for a column of two values, as most are; nothing for any other.
Vector binary_statistics(const double* x, Index size, Extremes ends,
                         const std::vector<Index>& ranks) {
  Index lowest = 0;
  for (Index i = 0; i < size; ++i) {
    const int is_low = x[i] == ends.low ? 1 : 0;
    if (is_low + (x[i] == ends.high ? 1 : 0) == 0) return {};
    lowest += is_low;
  }
  Vector values;
  for (const Index rank : ranks)
    values.push_back(rank < lowest ? ends.low : ends.high);
  return values;
}

}  // namespace

void quantiles(const double* x, Index size, const double* shares, Index count,
               double* out) {
  const auto place = [&](Index k) {
    return shares[k] * static_cast<double>(size - 1);
  };
  std::vector<Index> ranks;
  for (Index k = 0; k < count; ++k) {
    const auto rank = static_cast<Index>(place(k));
    ranks.insert(ranks.end(), {rank, std::min(rank + 1, size - 1)});
  }
  const Extremes ends = extremes(x, size);
  Vector values = binary_statistics(x, size, ends, ranks);
  if (values.empty()) values = order_statistics(x, size, ends, ranks);
  for (Index k = 0; k < count; ++k) {
    const double beyond = place(k) - static_cast<double>(ranks[2 * k]);
    out[k] = values[2 * k] + (values[2 * k + 1] - values[2 * k]) * beyond;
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
