#ifndef TRANSPORTPRED_CORE_SCAN_H_
#define TRANSPORTPRED_CORE_SCAN_H_

#include <vector>

#include "histogram.h"

namespace transportpred {

// As in `overlap_rules` and information_sizes() in R.
struct GapRules {
  double chance;  // of a false gap in this covariate
  double share;
  double remote;
  double target_rows;
  double independence;
};

// Where the target has rows and the source none: beyond either end of the
// source, or in a hole between its values.
struct Stretch {
  double from;
  double to;
  double share;  // of the target
};

struct Scan {
  double
      distance;  // Kolmogorov-Smirnov, of the weighted source from the target
  std::vector<Stretch> gaps;
};

// Everything that one sort of a covariate shows. `people` is the number of the
// target's that each row counts.
Scan scan(const Covariate& covariate, const double* people,
          const GapRules& rules);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_SCAN_H_
