#ifndef TRANSPORTPRED_CORE_SMOOTHING_H_
#define TRANSPORTPRED_CORE_SMOOTHING_H_

#include "matrix.h"

namespace transportpred {

// Points with positive masses. Coordinates are borrowed, by column.
struct Points {
  Index size;
  Index dimensions;
  const double* coordinates;
  const double* mass;
};

// Spreads each target point's mass over the source points, in proportion to
// their mass times a Gaussian kernel of the distance, and gives what each
// receives. Memory is linear in the points, and the result is the same for any
// number of threads. There must be a source point.
Vector spread_by_kernel(const Points& source, const Points& target,
                        double bandwidth, int threads,
                        const Poll& check_interrupt);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_SMOOTHING_H_
