#include "tree.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "parallel.h"

namespace transportpred {
namespace {

// Padding lies further away than any point, yet its square is finite.
constexpr double kFar = 1e140;

Index rounded_up(Index count, Index run) {
  return (count + run - 1) / run * run;
}

}  // namespace

Tree::Tree(const Points& points)
    : dimensions_(points.dimensions),
      padded_(rounded_up(points.dimensions, kBoxRun)) {
  std::vector<Index> order(points.size);
  std::iota(order.begin(), order.end(), 0);
  grow(points, order.data(), order.data() + points.size);
}

// The cut is at the mean of the widest dimension, so it falls between the
// levels of a category.
// NOLINTNEXTLINE(misc-no-recursion)
Index Tree::grow(const Points& points, Index* begin, Index* end) {
  const auto node = static_cast<Index>(nodes_.size());
  const auto size = static_cast<double>(end - begin);
  nodes_.emplace_back();
  boxes_.resize(boxes_.size() + 2 * padded_);
  double widest = -1;
  for (Index j = 0; j < dimensions_; ++j) {
    const double* x = points.coordinates + j * points.size;
    double& low = boxes_[2 * node * padded_ + j] = x[*begin];
    double& high = boxes_[(2 * node + 1) * padded_ + j] = x[*begin];
    double sum = 0;
    double squares = 0;
    for (const Index* i = begin; i < end; ++i) {
      low = std::min(low, x[*i]);
      high = std::max(high, x[*i]);
      sum += x[*i];
      squares += x[*i] * x[*i];
    }
    if (squares - sum * sum / size > widest) {
      widest = squares - sum * sum / size;
      nodes_[node].dimension = j;
      nodes_[node].cut = sum / size;
    }
  }
  if (end - begin <= kLeafSize) {
    nodes_[node].leaf = add_leaf(points, begin, end);
    return node;
  }
  const double* x = points.coordinates + nodes_[node].dimension * points.size;
  const double cut = nodes_[node].cut;
  Index* middle =
      std::partition(begin, end, [&](Index i) { return x[i] < cut; });
  if (middle == begin || middle == end) middle = begin + (end - begin) / 2;
  const Index low = grow(points, begin, middle);
  const Index high = grow(points, middle, end);
  nodes_[node].low = low;
  nodes_[node].high = high;
  return node;
}

Tree::Leaf Tree::add_leaf(const Points& points, const Index* begin,
                          const Index* end) {
  const Leaf leaf{static_cast<Index>(points_.size()),
                  rounded_up(end - begin, kPointRun)};
  points_.resize(leaf.first + leaf.slots, -1);
  masses_.resize(leaf.first + leaf.slots);
  coordinates_.resize((leaf.first + leaf.slots) * dimensions_, kFar);
  for (Index i = 0; i < end - begin; ++i) {
    points_[leaf.first + i] = begin[i];
    masses_[leaf.first + i] = points.mass[begin[i]];
    for (Index j = 0; j < dimensions_; ++j) {
      coordinates_[leaf.first * dimensions_ + j * leaf.slots + i] =
          points.coordinates[j * points.size + begin[i]];
    }
  }
  return leaf;
}

Index Tree::home(const Points& points, Index point) const {
  Index node = 0;
  while (nodes_[node].low >= 0) {
    const Node& own = nodes_[node];
    const double x = points.coordinates[own.dimension * points.size + point];
    node = x < own.cut ? own.low : own.high;
  }
  return node;
}

void Tree::for_each_group(
    const Points& points, int threads, const Poll& poll,
    const std::function<void(Index, Queries&)>& task) const {
  std::vector<std::pair<Index, Index>> order(points.size);
  for (Index i = 0; i < points.size; ++i) order[i] = {home(points, i), i};
  std::sort(order.begin(), order.end());
  const auto do_share = [&](Index share, const Poll& own_poll) {
    Queries queries{0, {}, Vector(kQueries * padded_), {}};
    const Index end = points.size * (share + 1) / kShares;
    for (Index i = points.size * share / kShares; i < end; i += kQueries) {
      own_poll();
      queries.count = std::min(kQueries, end - i);
      queries.reach.fill(std::numeric_limits<double>::infinity());
      for (Index q = 0; q < kQueries; ++q) {
        queries.point[q] = order[std::min(i + q, end - 1)].second;
        for (Index j = 0; j < dimensions_; ++j) {
          queries.coordinates[q * padded_ + j] =
              points.coordinates[j * points.size + queries.point[q]];
        }
      }
      task(share, queries);
    }
  };
  for_each_column(kShares, worth_threads(threads, 10 * points.size), poll,
                  do_share);
}

void Tree::search(const Queries& queries, const Visit& visit) const {
  search_from(0, queries, visit);
}

// NOLINTNEXTLINE(misc-no-recursion)
void Tree::search_from(Index node, const Queries& queries,
                       const Visit& visit) const {
  const double* at = queries.coordinates.data();
  std::array<double, kQueries> least;
  simd().box_distances(boxes_.data() + 2 * node * padded_, padded_, at,
                       least.data());
  const auto reaches = [&](Index q) { return least[q] <= queries.reach[q]; };
  bool wanted = false;
  for (Index q = 0; q < queries.count; ++q) wanted = wanted || reaches(q);
  if (!wanted) return;

  const Node& own = nodes_[node];
  if (own.low >= 0) {
    const bool low_first = at[own.dimension] < own.cut;
    search_from(low_first ? own.low : own.high, queries, visit);
    search_from(low_first ? own.high : own.low, queries, visit);
    return;
  }
  alignas(64) std::array<double, kQueries * kLeafSize> distances;
  simd().point_distances(coordinates_.data() + own.leaf.first * dimensions_,
                         own.leaf.slots, dimensions_, at, padded_,
                         distances.data(), least.data());
  for (Index q = 0; q < queries.count; ++q) {
    if (reaches(q)) visit(q, own.leaf, &distances[q * own.leaf.slots]);
  }
}

}  // namespace transportpred
