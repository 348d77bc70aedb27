#ifndef TRANSPORTPRED_CORE_SUMMARY_H_
#define TRANSPORTPRED_CORE_SUMMARY_H_

#include <algorithm>
#include <array>

#include "column.h"
#include "kernels.h"
#include "simd.h"

namespace transportpred {

// A weighted mean and variance, from one reading of the values.
class Moments {
 public:
  void add(const double* x, const double* weights, Index size);

  double mean() const { return mean_; }
  double variance() const { return squares_ < 0 ? 0.0 : squares_ / weight_; }

 private:
  double weight_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

// R's default quantiles of `x`, at `count` `shares`.
void quantiles(const double* x, Index size, const double* shares, Index count,
               double* out);

EvenBins even_bins(Extremes ends, Index count);

// Calls visit(row, bin) for the rows from `begin` to before `end`.
template <class Visit>
void for_each_bin(const double* x, Index begin, Index end, const EvenBins& bins,
                  Visit visit) {
  BlockColumn spare;
  std::array<int, kBlockRows> places;
  for (Index first = begin; first < end; first += kBlockRows) {
    const Index count = std::min(kBlockRows, end - first);
    simd().place(Column(x).read_block(first, count, 0, spare.data()), &bins,
                 places.data());
    for (Index i = 0; i < count; ++i) visit(first + i, places[i]);
  }
}

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_SUMMARY_H_
