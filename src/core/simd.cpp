#include "simd.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

// Everything here uses the vector extensions of GCC and Clang, and is inlined
// into one set of entry points for each instruction set. No vector is passed by
// value, since that depends on the instruction set too.
#define TRANSPORTPRED_INLINE [[gnu::always_inline]] static inline
#define TRANSPORTPRED_UNROLL _Pragma("GCC unroll 16")

namespace transportpred {
namespace {

// `Cells` are doubles in memory, at any address.
struct TwoLanes {
  using Real [[gnu::vector_size(16)]] = double;
  using Bits [[gnu::vector_size(16)]] = std::int64_t;
  struct [[gnu::packed, gnu::may_alias]] Cells {
    Real value;
  };
};

struct FourLanes {
  using Real [[gnu::vector_size(32)]] = double;
  using Bits [[gnu::vector_size(32)]] = std::int64_t;
  struct [[gnu::packed, gnu::may_alias]] Cells {
    Real value;
  };
};

template <class Lanes>
struct Loops {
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

  TRANSPORTPRED_INLINE double total(const Real& x) {
    double sum = 0;
    TRANSPORTPRED_UNROLL
    for (Index lane = 0; lane < kLanes; ++lane) sum += x[lane];
    return sum;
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

  TRANSPORTPRED_INLINE double center(const double* x, double center,
                                     Index count, double* out) {
    Real low{};
    Real high{};
    Index i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      Real value;
      load(x + i, value);
      value -= center;
      store(value, out + i);
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    double size = 0;
    for (Index lane = 0; lane < kLanes; ++lane) {
      size = std::max(size, std::max<double>(-low[lane], high[lane]));
    }
    for (; i < count; ++i) {
      out[i] = x[i] - center;
      size = std::max(size, std::abs(out[i]));
    }
    return size;
  }

  TRANSPORTPRED_INLINE void add_centered(const double* x, double center,
                                         double slope, Index count,
                                         double* out) {
    Index i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      Real value;
      Real sum;
      load(x + i, value);
      load(out + i, sum);
      store(sum + (value - center) * slope, out + i);
    }
    for (; i < count; ++i) out[i] += (x[i] - center) * slope;
  }

  TRANSPORTPRED_INLINE void product(const double* block, Index columns,
                                    const double* coefficients, double* out) {
    constexpr Index kChains = 8;
    for (Index i = 0; i < kBlockRows; i += kChains * kLanes) {
      Real sums[kChains];
      TRANSPORTPRED_UNROLL
      for (Index c = 0; c < kChains; ++c) load(out + i + c * kLanes, sums[c]);
      for (Index j = 0; j < columns; ++j) {
        TRANSPORTPRED_UNROLL
        for (Index c = 0; c < kChains; ++c) {
          Real x;
          load(block + j * kBlockRows + i + c * kLanes, x);
          sums[c] += x * coefficients[j];
        }
      }
      TRANSPORTPRED_UNROLL
      for (Index c = 0; c < kChains; ++c) store(sums[c], out + i + c * kLanes);
    }
  }

  template <bool kLogistic>
  TRANSPORTPRED_INLINE void row_terms(const double* y, const double* eta,
                                      const double* weight, double* score,
                                      double* curvature) {
    for (Index i = 0; i < kBlockRows; i += kLanes) {
      Real mean;
      Real outcome;
      Real share;
      load(eta + i, mean);
      load(y + i, outcome);
      load(weight + i, share);
      exponentiate(mean);
      const Real complement = kLogistic ? 1 / (1 + mean) : Real{} + 1;
      mean *= complement;
      store(share * (outcome - mean), score + i);
      store(share * mean * complement, curvature + i);
    }
  }

  // The products of kWidth columns with four of the block's, all in registers.
  template <Index kWidth>
  TRANSPORTPRED_INLINE void tile(const double* left, const double* block,
                                 double* out, Index stride) {
    Real sums[kWidth][kBlockColumns] = {};
    for (Index i = 0; i < kBlockRows; i += kLanes) {
      Real a[kWidth];
      TRANSPORTPRED_UNROLL
      for (Index j = 0; j < kWidth; ++j) load(left + j * kBlockRows + i, a[j]);
      TRANSPORTPRED_UNROLL
      for (Index k = 0; k < kBlockColumns; ++k) {
        Real b;
        load(block + k * kBlockRows + i, b);
        TRANSPORTPRED_UNROLL
        for (Index j = 0; j < kWidth; ++j) sums[j][k] += a[j] * b;
      }
    }
    TRANSPORTPRED_UNROLL
    for (Index j = 0; j < kWidth; ++j) {
      TRANSPORTPRED_UNROLL
      for (Index k = 0; k < kBlockColumns; ++k) {
        out[j * stride + k] += total(sums[j][k]);
      }
    }
  }

  // Columns `first` to `first + kWidth` of the information.
  template <Index kWidth>
  TRANSPORTPRED_INLINE void strip(const double* block, Index first,
                                  const double* curvature, double* information,
                                  Index side) {
    alignas(32) double scaled[kWidth * kBlockRows];
    for (Index i = 0; i < kBlockRows; i += kLanes) {
      Real weight;
      load(curvature + i, weight);
      TRANSPORTPRED_UNROLL
      for (Index j = 0; j < kWidth; ++j) {
        Real x;
        load(block + (first + j) * kBlockRows + i, x);
        store(x * weight, scaled + j * kBlockRows + i);
      }
    }
    for (Index k = 0; k < first + kWidth; k += kBlockColumns) {
      tile<kWidth>(scaled, block + k * kBlockRows,
                   information + first * side + k, side);
    }
  }

  TRANSPORTPRED_INLINE void accumulate(const double* block, Index columns,
                                       const double* score,
                                       const double* curvature,
                                       double* gradient, double* information) {
    const Index side = padded_columns(columns);
    for (Index k = 0; k < columns; k += kBlockColumns) {
      tile<1>(score, block + k * kBlockRows, gradient + k, 0);
    }
    // The narrow strips go first, where they are shortest.
    Index j = 0;
    for (; j < columns % 3; ++j) {
      strip<1>(block, j, curvature, information, side);
    }
    for (; j < columns; j += 3) {
      strip<3>(block, j, curvature, information, side);
    }
  }
};

// An entry point: `kLoop`, compiled for one instruction set.
template <auto kLoop, class... Arguments>
auto portable(Arguments... arguments) {
  return kLoop(arguments...);
}

using Narrow = Loops<TwoLanes>;
const Simd kPortable = {"portable",
                        portable<Narrow::center>,
                        portable<Narrow::add_centered>,
                        portable<Narrow::product>,
                        portable<Narrow::row_terms<true>>,
                        portable<Narrow::row_terms<false>>,
                        portable<Narrow::accumulate>};

// GCC on Windows misaligns the AVX registers that it spills to the stack.
#if defined(__x86_64__) && !defined(_WIN32)

template <auto kLoop, class... Arguments>
[[gnu::target("avx2,fma")]] auto avx2(Arguments... arguments) {
  return kLoop(arguments...);
}

using Wide = Loops<FourLanes>;
const Simd kAvx2 = {"avx2",
                    avx2<Wide::center>,
                    avx2<Wide::add_centered>,
                    avx2<Wide::product>,
                    avx2<Wide::row_terms<true>>,
                    avx2<Wide::row_terms<false>>,
                    avx2<Wide::accumulate>};

const Simd& widest() {
  const bool wide =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return wide ? kAvx2 : kPortable;
}

#else

const Simd& widest() { return kPortable; }

#endif

bool portable_only = false;

}  // namespace

const Simd& simd() { return portable_only ? kPortable : widest(); }

void use_portable_simd(bool portable) { portable_only = portable; }

}  // namespace transportpred
