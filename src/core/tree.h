#ifndef TRANSPORTPRED_CORE_TREE_H_
#define TRANSPORTPRED_CORE_TREE_H_

#include <array>
#include <vector>

#include "matrix.h"
#include "simd.h"

namespace transportpred {

// Points with positive masses. Coordinates are borrowed, by column.
struct Points {
  Index size;
  Index dimensions;
  const double* coordinates;
  const double* mass;
};

// A few points that are searched for together, so that each leaf is read once
// for all of them. The last is repeated if they are too few.
struct Queries {
  Index count;
  std::array<Index, kQueries> point;
  Vector coordinates;  // each point's in turn, padded as a box is
  std::array<double, kQueries> reach;  // squared; nothing further is wanted
};

// A k-d tree whose leaves are wide enough for vector arithmetic, which keeps it
// quick in many dimensions, where little can be pruned.
class Tree {
 public:
  static constexpr Index kLeafSize = 64;

  // Its points have `slots` from `first` on, padded to a multiple of kPointRun.
  struct Leaf {
    Index first;
    Index slots;
  };

  // Gets a query's position, a leaf, and their squared distances, of which at
  // least one is within reach. It may lower that reach.
  using Visit = std::function<void(Index, const Leaf&, const double*)>;

  // There must be a point, and with no dimensions only one.
  explicit Tree(const Points& points);

  // By slot: the point, or -1 for padding, and its mass.
  const std::vector<Index>& points() const { return points_; }
  const Vector& masses() const { return masses_; }

  // Calls task(share, queries) for all of `points`, with near ones together.
  // The shares are fixed, whatever the number of threads.
  static constexpr Index kShares = 16;
  void for_each_group(const Points& points, int threads, const Poll& poll,
                      const std::function<void(Index, Queries&)>& task) const;

  // Visits the first query's own leaf first.
  void search(const Queries& queries, const Visit& visit) const;

 private:
  struct Node {
    Index dimension = 0;
    double cut = 0;
    Index low = -1;  // both are -1 in a leaf
    Index high = -1;
    Leaf leaf{};
  };

  Index grow(const Points& points, Index* begin, Index* end);
  Leaf add_leaf(const Points& points, const Index* begin, const Index* end);
  Index home(const Points& points, Index point) const;
  void search_from(Index node, const Queries& queries,
                   const Visit& visit) const;

  Index dimensions_;
  Index padded_;  // the dimensions of a box
  std::vector<Node> nodes_;
  Vector boxes_;        // each node's lower corner, then its upper one
  Vector coordinates_;  // each leaf's, by column
  std::vector<Index> points_;
  Vector masses_;
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_TREE_H_
