#include "matching.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels.h"

namespace transportpred {
namespace {

// Distances that differ by less than this tie.
constexpr double kTie = 1e-10;

// The nearest slots so far, each after its squared distance.
class Nearest {
 public:
  using Found = std::pair<double, Index>;

  const std::vector<Found>& found() const { return found_; }
  double farthest() const { return farthest_; }
  void clear() { found_.clear(); }

  // Lowers `reach` once the masses reach `k`.
  void add(Found slot, const Vector& masses, double k, double& reach) {
    found_.insert(std::upper_bound(found_.begin(), found_.end(), slot), slot);
    double mass = 0;
    for (const Found& near : found_) {
      farthest_ = near.first;
      mass += masses[near.second];
      if (mass >= k) break;
    }
    if (mass < k) return;
    const double tied = std::sqrt(farthest_) + kTie;
    reach = std::max(tied * tied, farthest_);
    while (found_.back().first > reach) found_.pop_back();
  }

 private:
  std::vector<Found> found_;
  double farthest_ = 0;
};

// A leaf's kernels, for one query.
struct Spread {
  alignas(64) std::array<double, Tree::kLeafSize> kernels;
  Tree::Leaf leaf;
  Index query;
};

}  // namespace

Neighbours find_neighbours(const Points& source, const Points& target, double k,
                           int threads, const Poll& check_interrupt) {
  const Tree tree(source);
  Neighbours result{{}, Vector(target.size), Vector(target.size)};
  std::vector<std::vector<Link>> links(Tree::kShares);
  std::vector<std::array<Nearest, kQueries>> lists(Tree::kShares);
  const auto find = [&](Index share, Queries& queries) {
    auto& nearest = lists[share];
    tree.search(queries, [&](Index q, const Tree::Leaf& leaf, const double* d) {
      for (Index i = 0; i < leaf.slots; ++i) {
        if (d[i] <= queries.reach[q] && tree.points()[leaf.first + i] >= 0) {
          nearest[q].add({d[i], leaf.first + i}, tree.masses(), k,
                         queries.reach[q]);
        }
      }
    });
    for (Index q = 0; q < queries.count; ++q) {
      const Index point = queries.point[q];
      result.nearest[point] = std::sqrt(nearest[q].found().at(0).first);
      result.farthest[point] = std::sqrt(nearest[q].farthest());
      for (const auto& near : nearest[q].found()) {
        links[share].push_back({point, tree.points()[near.second]});
      }
      nearest[q].clear();
    }
  };
  tree.for_each_group(target, threads, check_interrupt, find);
  for (const auto& own : links) {
    result.links.insert(result.links.end(), own.begin(), own.end());
  }
  return result;
}

Vector spread_by_kernel(const Points& source, const Points& target,
                        double bandwidth, int threads,
                        const Poll& check_interrupt) {
  const Tree tree(source);
  const double rate = 0.5 / (bandwidth * bandwidth);
  const auto slots = static_cast<Index>(tree.points().size());
  Matrix shares(slots, Tree::kShares);
  std::vector<std::vector<Spread>> spreads(Tree::kShares);
  const auto spread = [&](Index share, Queries& queries) {
    // Kernels are relative to the nearest point's, so they cannot all
    // underflow.
    tree.search(queries, [&](Index q, const Tree::Leaf& leaf, const double* d) {
      queries.reach[q] =
          std::min(queries.reach[q], extremes(d, leaf.slots).low);
    });
    const auto nearest = queries.reach;
    for (double& reach : queries.reach)
      reach += kNegligibleExponent / rate + kTie;
    std::array<double, kQueries> totals{};
    std::vector<Spread>& own = spreads[share];
    std::size_t used = 0;
    tree.search(queries, [&](Index q, const Tree::Leaf& leaf, const double* d) {
      if (used == own.size()) own.emplace_back();
      Spread& part = own[used++];
      part.leaf = leaf;
      part.query = q;
      totals[q] +=
          simd().gaussian(d, leaf.slots, nearest[q], rate,
                          &tree.masses()[leaf.first], part.kernels.data());
    });
    std::array<double, kQueries> factors{};
    for (Index q = 0; q < queries.count; ++q) {
      factors[q] = target.mass[queries.point[q]] / totals[q];
    }
    for (std::size_t i = 0; i < used; ++i) {
      const Spread& part = own[i];
      const double* kernels = part.kernels.data();
      const double center = 0;
      simd().add_centered(&kernels, 1, &center, &factors[part.query],
                          part.leaf.slots, shares.col(share) + part.leaf.first);
    }
  };
  tree.for_each_group(target, threads, check_interrupt, spread);

  Vector received(source.size);
  for (Index share = 0; share < Tree::kShares; ++share) {
    for (Index slot = 0; slot < slots; ++slot) {
      const Index point = tree.points()[slot];
      if (point >= 0) received[point] += shares(slot, share);
    }
  }
  return received;
}

}  // namespace transportpred
