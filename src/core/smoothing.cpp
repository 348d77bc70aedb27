#include "smoothing.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels.h"
#include "parallel.h"

namespace transportpred {
namespace {

// Fixed, so that sums are formed in one order whatever the threads.
constexpr Index kShares = 16;
// Source points whose distances stay in the fastest cache.
constexpr Index kBlock = 1024;
// exp(-40) of the nearest point's kernel is below rounding error.
constexpr double kNegligible = 40;

void squared_distances(const Points& source, const Points& target, Index point,
                       Vector& distances) {
  std::fill(distances.begin(), distances.end(), 0.0);
  for (Index first = 0; first < source.size; first += kBlock) {
    const Index count = std::min(kBlock, source.size - first);
    for (Index j = 0; j < source.dimensions; ++j) {
      add_squared_difference(source.coordinates + j * source.size + first,
                             target.coordinates[j * target.size + point],
                             &distances[first], count);
    }
  }
}

// Kernels are relative to the nearest point's, so they cannot all underflow.
void spread_point(const Points& source, double mass, double rate,
                  Vector& distances, double* received) {
  const double nearest = smallest(distances.data(), source.size);
  double total = 0;
  for (Index i = 0; i < source.size; ++i) {
    const double exponent = rate * (distances[i] - nearest);
    distances[i] =
        exponent < kNegligible ? source.mass[i] * std::exp(-exponent) : 0.0;
    total += distances[i];
  }
  add_scaled(mass / total, distances.data(), received, source.size);
}

}  // namespace

Vector spread_by_kernel(const Points& source, const Points& target,
                        double bandwidth, int threads,
                        const Poll& check_interrupt) {
  const double rate = 0.5 / (bandwidth * bandwidth);
  Matrix shares(source.size, kShares);
  for_each_column(
      kShares, threads, check_interrupt, [&](Index share, const Poll& poll) {
        Vector distances(source.size);
        for (Index point = share; point < target.size; point += kShares) {
          poll();
          squared_distances(source, target, point, distances);
          spread_point(source, target.mass[point], rate, distances,
                       shares.col(share));
        }
      });
  Vector received(source.size);
  for (Index share = 0; share < kShares; ++share) {
    add_scaled(1, shares.col(share), received.data(), source.size);
  }
  return received;
}

}  // namespace transportpred
