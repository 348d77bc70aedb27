#include "histogram.h"

#include <algorithm>

#include "kernels.h"

namespace transportpred {

std::vector<Bin> histogram(const Covariate& covariate, Index count) {
  const Extremes ends = extremes(covariate.x, covariate.source_rows);
  const double low = ends.low;
  const double high = ends.high;
  const auto last = static_cast<double>(count - 1);
  const double per_unit = high > low ? (last + 1) / (high - low) : 0.0;
  std::vector<Bin> bins(count + 2);
  const auto add = [&](Index row, Index place) -> Bin& {
    Bin& bin = bins[place];
    bin.target += covariate.target[row];
    // Few rows are a bin's lowest or highest so far.
    const double x = covariate.x[row];
    if (__builtin_expect(x < bin.low || x > bin.high, 0)) {
      bin.low = std::min(bin.low, x);
      bin.high = std::max(bin.high, x);
    }
    return bin;
  };
  const auto within = [&](double x) {
    return 1 + static_cast<Index>(std::min(last, (x - low) * per_unit));
  };
  for (Index i = 0; i < covariate.source_rows; ++i) {
    add(i, within(covariate.x[i])).weighted += covariate.weighted[i];
  }
  for (Bin& bin : bins) bin.has_source = bin.low <= bin.high;
  for (Index i = covariate.source_rows; i < covariate.size; ++i) {
    const double x = covariate.x[i];
    add(i, x < low ? 0 : x > high ? count + 1 : within(x));
  }
  return bins;
}

}  // namespace transportpred
