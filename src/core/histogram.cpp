#include "histogram.h"

#include <algorithm>

#include "summary.h"

namespace transportpred {

std::vector<Bin> histogram(const Covariate& covariate, Index count) {
  const double* x = covariate.x;
  const EvenBins even = even_bins(extremes(x, covariate.source_rows), count);
  std::vector<Bin> bins(count + 2);
  const auto add = [&](Index row, int place) {
    Bin& bin = bins[place];
    bin.target += covariate.target[row];
    bin.low = std::min(bin.low, x[row]);
    bin.high = std::max(bin.high, x[row]);
  };
  for_each_bin(x, 0, covariate.source_rows, even, [&](Index row, int place) {
    add(row, place);
    bins[place].weighted += covariate.weighted[row];
  });
  for (Bin& bin : bins) bin.has_source = bin.low <= bin.high;
  for_each_bin(x, covariate.source_rows, covariate.size, even, add);
  return bins;
}

}  // namespace transportpred
