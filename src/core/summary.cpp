#include "summary.h"

#include <numeric>
#include <vector>

#include "matrix.h"

namespace transportpred {
namespace {

// The values at some `ranks`, from 0. They are counted into even bins, and
// then only the bins that hold those ranks are gathered and searched.
Vector order_statistics(const double* x, Index size, Extremes ends,
                        const std::vector<Index>& ranks) {
  const Index bins = std::clamp<Index>(size / 8, 2, 4096);
  const EvenBins even = even_bins(ends, bins);
  std::vector<Index> before(bins + 3);
  for_each_bin(x, 0, size, even, [&](Index, int bin) { ++before[bin + 1]; });
  std::partial_sum(before.begin(), before.end(), before.begin());
  const auto bin_of_rank = [&](Index rank) {
    return std::upper_bound(before.begin(), before.end(), rank) -
           before.begin() - 1;
  };
  std::vector<Vector> gathered(ranks.size());
  std::vector<Vector*> place(bins + 2);
  for (std::size_t k = 0; k < ranks.size(); ++k)
    place[bin_of_rank(ranks[k])] = &gathered[k];
  for_each_bin(x, 0, size, even, [&](Index i, int bin) {
    if (place[bin] != nullptr) place[bin]->push_back(x[i]);
  });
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

EvenBins even_bins(Extremes ends, Index count) {
  const auto bins = static_cast<double>(count);
  const double per_unit =
      ends.high > ends.low ? bins / (ends.high - ends.low) : 0.0;
  return {ends.low, ends.high, per_unit, bins};
}

// Each run is summed about the mean so far, which keeps the digits.
void Moments::add(const double* x, const double* weights, Index size) {
  constexpr Index kRun = 1024;
  for (Index first = 0; first < size; first += kRun) {
    const auto about = [&](double center) {
      return simd().weighted_sums(x + first, center, weights + first,
                                  std::min(kRun, size - first));
    };
    double center = mean_;
    WeightedSums run = about(center);
    if (run.weight == 0) continue;
    // A run that outweighs all before it may lie far from their mean.
    if (run.weight > weight_) {
      center += run.first / run.weight;
      run = about(center);
    }
    const double behind = mean_ - center;
    const double total = weight_ + run.weight;
    const double shift = (run.first + weight_ * behind) / total;
    squares_ += weight_ * behind * behind + run.second - total * shift * shift;
    mean_ = center + shift;
    weight_ = total;
  }
}

}  // namespace transportpred
