#ifndef TRANSPORTPRED_CORE_SIMD_VECTORS_H_
#define TRANSPORTPRED_CORE_SIMD_VECTORS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "simd.h"

// The loops use the vector extensions of GCC and Clang, and are inlined
// into one set of entry points for each instruction set. No vector is passed by
// value, since that depends on the instruction set too.
#define TRANSPORTPRED_INLINE [[gnu::always_inline]] static inline
#define TRANSPORTPRED_UNROLL _Pragma("GCC unroll 16")

namespace transportpred {

// `Cells` are doubles in memory, at any address.
struct TwoLanes {
  using Real [[gnu::vector_size(16)]] = double;
  using Bits [[gnu::vector_size(16)]] = std::int64_t;
  using Codes [[gnu::vector_size(8)]] = std::int32_t;
  struct [[gnu::packed, gnu::may_alias]] Cells {
    Real value;
  };
};

struct FourLanes {
  using Half = TwoLanes;
  using Real [[gnu::vector_size(32)]] = double;
  using Bits [[gnu::vector_size(32)]] = std::int64_t;
  using Codes [[gnu::vector_size(16)]] = std::int32_t;
  struct [[gnu::packed, gnu::may_alias]] Cells {
    Real value;
  };
};

struct EightLanes {
  using Half = FourLanes;
  using Real [[gnu::vector_size(64)]] = double;
  using Bits [[gnu::vector_size(64)]] = std::int64_t;
  using Codes [[gnu::vector_size(32)]] = std::int32_t;
  struct [[gnu::packed, gnu::may_alias]] Cells {
    Real value;
  };
};

// What every loop does with its vectors.
template <class Lanes>
struct Vectors {
  using Real = typename Lanes::Real;
  using Bits = typename Lanes::Bits;
  using Cells = typename Lanes::Cells;
  static constexpr Index kLanes = sizeof(Real) / sizeof(double);

  TRANSPORTPRED_INLINE void load(const double* from, Real& to) {
    to = reinterpret_cast<const Cells*>(from)->value;
  }

  TRANSPORTPRED_INLINE void store(const Real& from, double* to) {
    reinterpret_cast<Cells*>(to)->value = from;
  }

  // A processor follows only a few columns unaided. The address may lie past
  // the column's end, which a prefetch allows and a pointer does not.
  TRANSPORTPRED_INLINE void prefetch_next_block(const double* x) {
    const auto next = reinterpret_cast<std::uintptr_t>(x) + sizeof(BlockColumn);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(next), 0, 2);
  }

  TRANSPORTPRED_INLINE double total(const Real& x) {
    // By halves, which takes fewer steps than lane by lane.
    if constexpr (kLanes == 2) {
      return x[0] + x[1];
    } else {
      using Half = Vectors<typename Lanes::Half>;
      typename Half::Real halves[2];
      std::memcpy(halves, &x, sizeof(Real));
      halves[0] += halves[1];
      return Half::total(halves[0]);
    }
  }

  TRANSPORTPRED_INLINE double minimum(const Real& x) {
    if constexpr (kLanes == 2) {
      return std::min<double>(x[0], x[1]);
    } else {
      using Half = Vectors<typename Lanes::Half>;
      typename Half::Real halves[2];
      std::memcpy(halves, &x, sizeof(Real));
      halves[0] = halves[1] < halves[0] ? halves[1] : halves[0];
      return Half::minimum(halves[0]);
    }
  }

  // exp(x) = 2^n * exp(r), with the series for |r| <= log(2) / 2 taken to
  // rounding error. Arguments are cut to [-300, 300]; NaN stays NaN.
  TRANSPORTPRED_INLINE void exponentiate(Real& x) {
    constexpr double kRounder = 0x1.8p52;  // adding it leaves n in the low bits
    const Real limit = Real{} + 300;
    x = x > limit ? limit : x;
    x = x < -limit ? -limit : x;
    const Real shifted = x * 1.4426950408889634 + kRounder;
    const Real n = shifted - kRounder;
    const Real r = (x - n * 0x1.62e42fee00000p-1) - n * 0x1.a39ef35793c76p-33;
    constexpr std::array<double, 14> kFactorials = {
        1,    1,     2,      6,       24,       120,       720,
        5040, 40320, 362880, 3628800, 39916800, 479001600, 6227020800};
    // Even and odd terms apart, which halves the chain of dependent steps.
    const Real square = r * r;
    Real even{};
    Real odd{};
    TRANSPORTPRED_UNROLL
    for (int k = 12; k >= 0; k -= 2) {
      even = even * square + 1 / kFactorials[k];
      odd = odd * square + 1 / kFactorials[k + 1];
    }
    const Bits power = ((reinterpret_cast<Bits>(shifted) + 1023) & 2047) << 52;
    x = (even + odd * r) * reinterpret_cast<Real>(power);
  }
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_SIMD_VECTORS_H_
