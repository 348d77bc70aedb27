#ifndef TRANSPORTPRED_CORE_HISTOGRAM_H_
#define TRANSPORTPRED_CORE_HISTOGRAM_H_

#include <limits>
#include <vector>

#include "types.h"

namespace transportpred {

// One covariate in the two populations. The source's rows come first.
struct Covariate {
  Index size;
  Index source_rows;       // at least 1
  const double* x;         // finite
  const double* weighted;  // each row's share of the weighted source
  const double* target;    // and of the target
};

struct Bin {
  double weighted = 0;
  double target = 0;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  bool has_source = false;
};

// `count` bins of one width over the source's range, after one for what lies
// below it and before one for what lies above.
std::vector<Bin> histogram(const Covariate& covariate, Index count);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_HISTOGRAM_H_
