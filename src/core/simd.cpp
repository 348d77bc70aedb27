#include "simd.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "simd-distances.h"
#include "simd-vectors.h"

namespace transportpred {
namespace {

template <class Lanes>
struct Loops : Vectors<Lanes> {
  using V = Vectors<Lanes>;
  using Real = typename V::Real;
  using V::kLanes, V::load, V::store, V::total, V::exponentiate,
      V::prefetch_next_block;
  using Bits = typename V::Bits;
  // Sums kept side by side, so that none waits for the last addition.
  static constexpr Index kChains = 8;
  static constexpr Index kCacheLine = 8;
  // Eight lanes come with twice as many registers, and so take larger tiles.
  static constexpr Index kStrip = kLanes == 8 ? 4 : 3;
  static constexpr Index kDepth = kLanes == 8 ? 4 : 2;

  // exp(-x), or the logistic function of x.
  template <bool kLogistic>
  TRANSPORTPRED_INLINE void from_log_odds(const double* x, Index count,
                                          double* out) {
    Index i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      Real value;
      load(x + i, value);
      value = -value;
      exponentiate(value);
      store(kLogistic ? 1 / (1 + value) : value, out + i);
    }
    // The same arithmetic, so that equal rows get equal values.
    for (; i < count; ++i) {
      Real value = Real{} - x[i];
      exponentiate(value);
      out[i] = kLogistic ? 1 / (1 + value[0]) : value[0];
    }
  }

  TRANSPORTPRED_INLINE void indicate(const int* codes, int level, Index count,
                                     double* out) {
    Index i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      typename Lanes::Codes own;
      std::memcpy(&own, codes + i, sizeof(own));
      const Real code = __builtin_convertvector(own, Real);
      store(code == static_cast<double>(level) ? Real{} + 1 : Real{}, out + i);
    }
    for (; i < count; ++i) out[i] = codes[i] == level ? 1 : 0;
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
                                        const double* slopes, Index rows,
                                        double* out) {
    const auto [from, middle, slope] = Terms<kWidth>(columns, center, slopes);
    Index i = 0;
    for (; i + kLanes <= rows; i += kLanes) {
      Real sum;
      load(out + i, sum);
      TRANSPORTPRED_UNROLL
      for (Index j = 0; j < kWidth; ++j) {
        Real x;
        prefetch_next_block(from[j] + i);
        load(from[j] + i, x);
        sum += (x - middle[j]) * slope[j];
      }
      store(sum, out + i);
    }
    for (; i < rows; ++i) {
      for (Index j = 0; j < kWidth; ++j) {
        out[i] += (columns[j][i] - center[j]) * slopes[j];
      }
    }
  }

  TRANSPORTPRED_INLINE void add_centered(const double* const* columns,
                                         Index count, const double* center,
                                         const double* slopes, Index rows,
                                         double* out) {
    Index j = 0;
    for (; j + kBlockColumns <= count; j += kBlockColumns) {
      add_columns<kBlockColumns>(columns + j, center + j, slopes + j, rows,
                                 out);
    }
    for (; j < count; ++j) {
      add_columns<1>(columns + j, center + j, slopes + j, rows, out);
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
                                  double center, double* out) {
    for (Index i = 0; i < kBlockRows; i += kLanes) {
      Real value;
      prefetch_next_block(x + i);
      load(x + i, value);
      value = value < low ? Real{} + low : value;
      value = value > high ? Real{} + high : value;
      store(value - center, out + i);
    }
  }

  TRANSPORTPRED_INLINE double dot(const double* x, const double* y,
                                  Index count) {
    Real sums[kDepth] = {};
    Index i = 0;
    for (; i + kDepth * kLanes <= count; i += kDepth * kLanes) {
      TRANSPORTPRED_UNROLL
      for (Index c = 0; c < kDepth; ++c) {
        Real a;
        Real b;
        load(x + i + c * kLanes, a);
        load(y + i + c * kLanes, b);
        sums[c] += a * b;
      }
    }
    TRANSPORTPRED_UNROLL
    for (Index c = 1; c < kDepth; ++c) sums[0] += sums[c];
    double sum = total(sums[0]);
    for (; i < count; ++i) sum += x[i] * y[i];
    return sum;
  }

  TRANSPORTPRED_INLINE WeightedSums weighted_sums(const double* x,
                                                  double center,
                                                  const double* weights,
                                                  Index count) {
    Real sums[3][2] = {};
    Index i = 0;
    for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
      TRANSPORTPRED_UNROLL
      for (Index c = 0; c < 2; ++c) {
        Real value;
        Real weight;
        load(x + i + c * kLanes, value);
        load(weights + i + c * kLanes, weight);
        value -= center;
        sums[0][c] += weight;
        sums[1][c] += weight * value;
        sums[2][c] += weight * value * value;
      }
    }
    WeightedSums all{total(sums[0][0] + sums[0][1]),
                     total(sums[1][0] + sums[1][1]),
                     total(sums[2][0] + sums[2][1])};
    for (; i < count; ++i) {
      all.weight += weights[i];
      all.first += weights[i] * (x[i] - center);
      all.second += weights[i] * (x[i] - center) * (x[i] - center);
    }
    return all;
  }

  TRANSPORTPRED_INLINE void place(const double* x, const EvenBins* bins,
                                  int* out) {
    const auto [low, high, per_unit, count] = *bins;
    for (Index i = 0; i < kBlockRows; i += kLanes) {
      Real value;
      prefetch_next_block(x + i);
      load(x + i, value);
      Real bin = (value - low) * per_unit + 1;
      bin = bin < count ? bin : Real{} + count;
      bin = value < low ? Real{} : bin;
      bin = value > high ? Real{} + count + 1 : bin;
      const auto whole = __builtin_convertvector(bin, typename Lanes::Codes);
      std::memcpy(out + i, &whole, sizeof(whole));
    }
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

  TRANSPORTPRED_INLINE void add_products(const double* left, Index count,
                                         const double* block, Index columns,
                                         double* products) {
    const Index side = padded_columns(columns);
    for (Index k = 0; k < columns; k += kBlockColumns) {
      const double* right = block + k * kBlockRows;
      Index j = 0;
      for (; j + kStrip <= count; j += kStrip) {
        tile<kStrip>(left + j * kBlockRows, right, products + j * side + k,
                     side);
      }
      for (; j < count; ++j) {
        tile<1>(left + j * kBlockRows, right, products + j * side + k, side);
      }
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
  using D = DistanceLoops<Lanes>;
  return {name,
          Target::template run<L::load_block>,
          Target::template run<L::indicate>,
          Target::template run<L::largest>,
          Target::template run<L::add_centered>,
          Target::template run<L::product>,
          Target::template run<L::combine>,
          Target::template run<L::scale>,
          Target::template run<L::clamp>,
          Target::template run<L::dot>,
          Target::template run<L::weighted_sums>,
          Target::template run<L::place>,
          Target::template run<L::add_powers>,
          Target::template run<D::box_distances>,
          Target::template run<D::point_distances>,
          Target::template run<D::gaussian>,
          Target::template run<L::template from_log_odds<false>>,
          Target::template run<L::template from_log_odds<true>>,
          Target::template run<L::template row_terms<true>>,
          Target::template run<L::template row_terms<false>>,
          Target::template run<L::add_products>,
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
