#include "histogram.h"

#include <algorithm>

#include "kernels.h"

namespace transportpred {

std::vector<Bin> histogram(const Covariate& covariate, Index count) {
  const double low = smallest(covariate.x, covariate.source_rows);
  const double high = greatest(covariate.x, covariate.source_rows);
  const auto last = static_cast<double>(count - 1);
  const double per_unit = high > low ? (last + 1) / (high - low) : 0.0;
  std::vector<Bin> bins(count + 2);
  for (Index i = 0; i < covariate.size; ++i) {
    const double x = covariate.x[i];
    Index place = x < low ? 0 : count + 1;
    if (x >= low && x <= high) {
      place = 1 + static_cast<Index>(std::min(last, (x - low) * per_unit));
    }
    Bin& bin = bins[place];
    bin.weighted += covariate.weighted[i];
    bin.target += covariate.target[i];
    bin.low = std::min(bin.low, x);
    bin.high = std::max(bin.high, x);
    bin.has_source = bin.has_source || i < covariate.source_rows;
  }
  return bins;
}

}  // namespace transportpred
