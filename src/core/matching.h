#ifndef TRANSPORTPRED_CORE_MATCHING_H_
#define TRANSPORTPRED_CORE_MATCHING_H_

#include <vector>

#include "tree.h"

namespace transportpred {

// Memory is linear in the points, and results are the same for any number of
// threads. There must be a source point, and with no dimensions only one.

// A link from a target point to a source point, both counted from 0.
struct Link {
  Index from;
  Index to;
};

struct Neighbours {
  std::vector<Link> links;
  Vector nearest;   // by target point: the distance to its first neighbour,
  Vector farthest;  // and to its last
};

// Links each target point to the nearest source points whose masses reach `k`,
// and to any that tie with the last of those.
Neighbours find_neighbours(const Points& source, const Points& target, double k,
                           int threads, const Poll& check_interrupt);

// Spreads each target point's mass over the source points, in proportion to
// their mass times a Gaussian kernel of the distance, and gives what each
// receives.
Vector spread_by_kernel(const Points& source, const Points& target,
                        double bandwidth, int threads,
                        const Poll& check_interrupt);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_MATCHING_H_
