#include "simd.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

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
  using Half = TwoLanes;
  using Real [[gnu::vector_size(32)]] = double;
  using Bits [[gnu::vector_size(32)]] = std::int64_t;
  struct [[gnu::packed, gnu::may_alias]] Cells {
    Real value;
  };
};

struct EightLanes {
  using Half = FourLanes;
  using Real [[gnu::vector_size(64)]] = double;
  using Bits [[gnu::vector_size(64)]] = std::int64_t;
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
  // Sums kept side by side, so that none waits for the last addition.
  static constexpr Index kChains = 8;
  static constexpr Index kCacheLine = 8;
  // Eight lanes come with twice as many registers, and so take larger tiles.
  static constexpr Index kStrip = kLanes == 8 ? 4 : 3;
  static constexpr Index kDepth = kLanes == 8 ? 4 : 2;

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
      using Half = Loops<typename Lanes::Half>;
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
      using Half = Loops<typename Lanes::Half>;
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

  TRANSPORTPRED_INLINE void exp_negative(const double* x, Index count,
                                         double* out) {
    Index i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      Real value;
      load(x + i, value);
      value = -value;
      exponentiate(value);
      store(value, out + i);
    }
    // The same arithmetic, so that equal rows get equal values.
    for (; i < count; ++i) {
      Real value = Real{} - x[i];
      exponentiate(value);
      out[i] = value[0];
    }
  }

  // A few columns, with their centres and slopes held in registers.
  template <Index kWidth>
  struct Terms {
    const double* from[kWidth];
    Real middle[kWidth];
    Real slope[kWidth];

    [[gnu::always_inline]] Terms(const double* const* columns,
                                 const double* center, const double* slopes) {
      TRANSPORTPRED_UNROLL
      for (Index j = 0; j < kWidth; ++j) {
        from[j] = columns[j];
        middle[j] = Real{} + center[j];
        slope[j] = Real{} + slopes[j];
      }
    }
  };

  template <Index kWidth>
  TRANSPORTPRED_INLINE void load_columns(const double* const* columns,
                                         const double* center,
                                         const double* coefficients,
                                         double* block, double* eta) {
    const auto [from, middle, slope] =
        Terms<kWidth>(columns, center, coefficients);
    for (Index line = 0; line < kBlockRows; line += kCacheLine) {
      TRANSPORTPRED_UNROLL
      for (const double* column : from) prefetch_next_block(column + line);
      TRANSPORTPRED_UNROLL
      for (Index i = line; i < line + kCacheLine; i += kLanes) {
        Real sum;
        load(eta + i, sum);
        TRANSPORTPRED_UNROLL
        for (Index j = 0; j < kWidth; ++j) {
          Real x;
          load(from[j] + i, x);
          x -= middle[j];
          store(x, block + j * kBlockRows + i);
          sum += x * slope[j];
        }
        store(sum, eta + i);
      }
    }
  }

  TRANSPORTPRED_INLINE void load_block(const double* const* columns,
                                       Index count, const double* center,
                                       const double* coefficients,
                                       double* block, double* eta) {
    Index j = 0;
    for (; j + kBlockColumns <= count; j += kBlockColumns) {
      load_columns<kBlockColumns>(columns + j, center + j, coefficients + j,
                                  block + j * kBlockRows, eta);
    }
    for (; j < count; ++j) {
      load_columns<1>(columns + j, center + j, coefficients + j,
                      block + j * kBlockRows, eta);
    }
  }

  TRANSPORTPRED_INLINE double largest(const double* column) {
    Real sizes[kChains] = {};
    for (Index i = 0; i < kBlockRows; i += kChains * kLanes) {
      TRANSPORTPRED_UNROLL
      for (Index c = 0; c < kChains; ++c) {
        Real x;
        load(column + i + c * kLanes, x);
        x = reinterpret_cast<Real>(reinterpret_cast<Bits>(x) & INT64_MAX);
        sizes[c] = x > sizes[c] ? x : sizes[c];
      }
    }
    TRANSPORTPRED_UNROLL
    for (const Real& x : sizes) sizes[0] = x > sizes[0] ? x : sizes[0];
    double size = 0;
    for (Index lane = 0; lane < kLanes; ++lane) {
      size = std::max<double>(size, sizes[0][lane]);
    }
    return size;
  }

  // Every row gets the same arithmetic, so that equal rows tie exactly.
  template <Index kWidth>
  TRANSPORTPRED_INLINE void add_columns(const double* const* columns,
                                        const double* center,
                                        const double* slopes, Index begin,
                                        Index end, double* out) {
    const auto [from, middle, slope] = Terms<kWidth>(columns, center, slopes);
    for (; begin + kLanes <= end; begin += kLanes) {
      Real sum;
      load(out + begin, sum);
      TRANSPORTPRED_UNROLL
      for (Index j = 0; j < kWidth; ++j) {
        Real x;
        load(from[j] + begin, x);
        sum += (x - middle[j]) * slope[j];
      }
      store(sum, out + begin);
    }
    for (; begin < end; ++begin) {
      for (Index j = 0; j < kWidth; ++j) {
        out[begin] += (columns[j][begin] - center[j]) * slopes[j];
      }
    }
  }

  TRANSPORTPRED_INLINE void add_centered(const double* const* columns,
                                         Index count, const double* center,
                                         const double* slopes, Index begin,
                                         Index end, double* out) {
    Index j = 0;
    for (; j + kBlockColumns <= count; j += kBlockColumns) {
      add_columns<kBlockColumns>(columns + j, center + j, slopes + j, begin,
                                 end, out);
    }
    for (; j < count; ++j) {
      add_columns<1>(columns + j, center + j, slopes + j, begin, end, out);
    }
  }

  TRANSPORTPRED_INLINE void product(const double* block, Index columns,
                                    const double* coefficients, double* out) {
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

  TRANSPORTPRED_INLINE void combine(const double* const* columns, Index count,
                                    const double* slopes, double* out) {
    for (Index i = 0; i < kBlockRows; i += kDepth * kLanes) {
      Real sums[kBlockColumns][kDepth] = {};
      for (Index j = 0; j < count; ++j) {
        Real x[kDepth];
        TRANSPORTPRED_UNROLL
        for (Index c = 0; c < kDepth; ++c) {
          load(columns[j] + i + c * kLanes, x[c]);
        }
        TRANSPORTPRED_UNROLL
        for (Index k = 0; k < kBlockColumns; ++k) {
          const double slope = slopes[j * kBlockColumns + k];
          TRANSPORTPRED_UNROLL
          for (Index c = 0; c < kDepth; ++c) sums[k][c] += x[c] * slope;
        }
      }
      TRANSPORTPRED_UNROLL
      for (Index k = 0; k < kBlockColumns; ++k) {
        TRANSPORTPRED_UNROLL
        for (Index c = 0; c < kDepth; ++c) {
          store(sums[k][c], out + k * kBlockRows + i + c * kLanes);
        }
      }
    }
  }

  TRANSPORTPRED_INLINE void scale(const double* x, double center,
                                  const double* by, double* out) {
    for (Index i = 0; i < kBlockRows; i += kLanes) {
      Real value;
      Real factor;
      if (i % kCacheLine == 0) prefetch_next_block(x + i);
      load(x + i, value);
      load(by + i, factor);
      store((value - center) * factor, out + i);
    }
  }

  TRANSPORTPRED_INLINE void clamp(const double* x, double low, double high,
                                  double center, double* out, Index count) {
    Index i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      Real value;
      prefetch_next_block(x + i);
      load(x + i, value);
      value = value < low ? Real{} + low : value;
      value = value > high ? Real{} + high : value;
      store(value - center, out + i);
    }
    for (; i < count; ++i) out[i] = std::clamp(x[i], low, high) - center;
  }

  TRANSPORTPRED_INLINE void add_powers(const double* x, const double* weights,
                                       double* sums) {
    Real second[kDepth] = {};
    Real fourth[kDepth] = {};
    for (Index i = 0; i < kBlockRows; i += kDepth * kLanes) {
      TRANSPORTPRED_UNROLL
      for (Index c = 0; c < kDepth; ++c) {
        Real square;
        Real weight;
        load(x + i + c * kLanes, square);
        load(weights + i + c * kLanes, weight);
        square *= square;
        second[c] += square;
        fourth[c] += weight * square * square;
      }
    }
    TRANSPORTPRED_UNROLL
    for (Index c = 1; c < kDepth; ++c) {
      second[0] += second[c];
      fourth[0] += fourth[c];
    }
    sums[0] += total(second[0]);
    sums[1] += total(fourth[0]);
  }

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

  template <bool kLogistic>
  TRANSPORTPRED_INLINE double row_terms(const double* y, const double* eta,
                                        const double* weight, double* score,
                                        double* curvature) {
    // Two short loops overlap their rows better than one long one.
    for (Index i = 0; i < kBlockRows; i += kLanes) {
      Real mean;
      load(eta + i, mean);
      exponentiate(mean);
      store(mean, score + i);
    }
    Real sum{};
    for (Index i = 0; i < kBlockRows; i += kLanes) {
      Real mean;
      Real outcome;
      Real share;
      load(score + i, mean);
      load(y + i, outcome);
      load(weight + i, share);
      const Real complement = kLogistic ? 1 / (1 + mean) : Real{} + 1;
      mean *= complement;
      store(share * (outcome - mean), score + i);
      const Real weighted = share * mean * complement;
      store(weighted, curvature + i);
      sum += weighted;
    }
    return total(sum);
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
    alignas(64) double scaled[kWidth * kBlockRows];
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

  TRANSPORTPRED_INLINE void add_gradient(const double* block, Index columns,
                                         const double* score,
                                         double* gradient) {
    for (Index k = 0; k < columns; k += kBlockColumns) {
      tile<1>(score, block + k * kBlockRows, gradient + k, 0);
    }
  }

  TRANSPORTPRED_INLINE void add_information(const double* block, Index columns,
                                            const double* curvature,
                                            double* information) {
    const Index side = padded_columns(columns);
    // A narrow strip goes first, where it is shortest.
    Index j = columns % kStrip;
    if (j == 1) strip<1>(block, 0, curvature, information, side);
    if (j == 2) strip<2>(block, 0, curvature, information, side);
    if (j == 3) strip<3>(block, 0, curvature, information, side);
    for (; j < columns; j += kStrip) {
      strip<kStrip>(block, j, curvature, information, side);
    }
  }
};

// `Target::run<loop>` is that loop, compiled for one instruction set.
template <class Target, class Lanes>
constexpr Simd entry_points(const char* name) {
  using L = Loops<Lanes>;
  return {name,
          Target::template run<L::load_block>,
          Target::template run<L::largest>,
          Target::template run<L::add_centered>,
          Target::template run<L::product>,
          Target::template run<L::combine>,
          Target::template run<L::scale>,
          Target::template run<L::clamp>,
          Target::template run<L::add_powers>,
          Target::template run<L::box_distances>,
          Target::template run<L::point_distances>,
          Target::template run<L::gaussian>,
          Target::template run<L::exp_negative>,
          Target::template run<L::template row_terms<true>>,
          Target::template run<L::template row_terms<false>>,
          Target::template run<L::add_gradient>,
          Target::template run<L::add_information>};
}

struct Portable {
  template <auto kLoop, class... Arguments>
  static auto run(Arguments... arguments) {
    return kLoop(arguments...);
  }
};

const Simd kPortable = entry_points<Portable, TwoLanes>("portable");

// GCC on Windows misaligns the AVX registers that it spills to the stack.
#if defined(__x86_64__) && !defined(_WIN32)

struct Avx2 {
  template <auto kLoop, class... Arguments>
  [[gnu::target("avx2,fma")]] static auto run(Arguments... arguments) {
    return kLoop(arguments...);
  }
};

struct Avx512 {
  template <auto kLoop, class... Arguments>
  [[gnu::target("avx512f,avx512dq,avx512vl,fma")]] static auto run(
      Arguments... arguments) {
    return kLoop(arguments...);
  }
};

const Simd kAvx2 = entry_points<Avx2, FourLanes>("avx2");
const Simd kAvx512 = entry_points<Avx512, EightLanes>("avx512");

std::vector<const Simd*> supported() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return {&kPortable};
  }
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    return {&kAvx512, &kAvx2, &kPortable};
  }
  return {&kAvx2, &kPortable};
}

#else

std::vector<const Simd*> supported() { return {&kPortable}; }

#endif

const Simd* chosen = supported()[0];

}  // namespace

const Simd& simd() { return *chosen; }

std::vector<std::string> simd_names() {
  std::vector<std::string> names;
  for (const Simd* loops : supported()) names.emplace_back(loops->name);
  return names;
}

void use_simd(const std::string& name) {
  for (const Simd* loops : supported()) {
    if (name == loops->name) chosen = loops;
  }
}

}  // namespace transportpred
