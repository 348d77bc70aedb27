#ifndef TRANSPORTPRED_CORE_SIMD_DISTANCES_H_
#define TRANSPORTPRED_CORE_SIMD_DISTANCES_H_

#include <cmath>

#include "simd-vectors.h"

namespace transportpred {

// The loops of a search among points; see Simd.
template <class Lanes>
struct DistanceLoops : Vectors<Lanes> {
  using V = Vectors<Lanes>;
  using Real = typename V::Real;
  using V::kLanes, V::load, V::store, V::total, V::minimum, V::exponentiate;

  TRANSPORTPRED_INLINE void box_distances(const double* box, Index dimensions,
                                          const double* queries, double* out) {
    Real sums[kQueries] = {};
    for (Index j = 0; j < dimensions; j += kLanes) {
      Real low;
      Real high;
      load(box + j, low);
      load(box + dimensions + j, high);
      TRANSPORTPRED_UNROLL
      for (Index q = 0; q < kQueries; ++q) {
        Real x;
        load(queries + q * dimensions + j, x);
        Real inside = x < low ? low : x;
        inside = inside > high ? high : inside;
        sums[q] += (x - inside) * (x - inside);
      }
    }
    // Summed in another order, a point's own distance may be a little less.
    TRANSPORTPRED_UNROLL
    for (Index q = 0; q < kQueries; ++q) out[q] = total(sums[q]) * (1 - 1e-12);
  }

  TRANSPORTPRED_INLINE void point_distances(const double* points, Index count,
                                            Index dimensions,
                                            const double* queries, Index stride,
                                            double* out, double* least) {
    Real lowest[kQueries];
    TRANSPORTPRED_UNROLL
    for (Real& x : lowest) x = Real{} + HUGE_VAL;
    for (Index i = 0; i < count; i += 2 * kLanes) {
      Real sums[kQueries][2] = {};
      for (Index j = 0; j < dimensions; ++j) {
        Real x[2];
        load(points + j * count + i, x[0]);
        load(points + j * count + i + kLanes, x[1]);
        TRANSPORTPRED_UNROLL
        for (Index q = 0; q < kQueries; ++q) {
          const double at = queries[q * stride + j];
          sums[q][0] += (x[0] - at) * (x[0] - at);
          sums[q][1] += (x[1] - at) * (x[1] - at);
        }
      }
      TRANSPORTPRED_UNROLL
      for (Index q = 0; q < kQueries; ++q) {
        TRANSPORTPRED_UNROLL
        for (Index c = 0; c < 2; ++c) {
          store(sums[q][c], out + q * count + i + c * kLanes);
          lowest[q] = sums[q][c] < lowest[q] ? sums[q][c] : lowest[q];
        }
      }
    }
    TRANSPORTPRED_UNROLL
    for (Index q = 0; q < kQueries; ++q) least[q] = minimum(lowest[q]);
  }

  TRANSPORTPRED_INLINE double gaussian(const double* squares, Index count,
                                       double nearest, double rate,
                                       const double* mass, double* out) {
    Real sum{};
    for (Index i = 0; i < count; i += kLanes) {
      Real x;
      Real weight;
      load(squares + i, x);
      load(mass + i, weight);
      x = (nearest - x) * rate;
      weight = x < -kNegligibleExponent ? Real{} : weight;
      exponentiate(x);
      store(x * weight, out + i);
      sum += x * weight;
    }
    return total(sum);
  }
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_SIMD_DISTANCES_H_
