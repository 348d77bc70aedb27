#include "resample.h"

#include <algorithm>
#include <random>

#include "kernels.h"

namespace transportpred {
namespace {

// The SplitMix64 generator. The standard library's cost as much as a fit.
class Stream {
 public:
  using result_type = std::uint64_t;

  Stream(std::uint32_t seed, std::uint32_t replicate)
      : state_(mix(mix(seed) + replicate)) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  result_type operator()() { return mix(state_ += 0x9e3779b97f4a7c15); }

 private:
  static result_type mix(result_type z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  result_type state_;
};

void draw_units(std::int64_t size, Stream& engine, double* out) {
  std::fill_n(out, size, 0.0);
  // size * bits / 2^64, in halves. It is the same on every platform, and its
  // bias is below 1e-9.
  const auto units = static_cast<std::uint64_t>(size);
  for (std::int64_t draw = 0; draw < size; ++draw) {
    const std::uint64_t bits = engine();
    ++out[((bits >> 32) * units + ((bits & UINT32_MAX) * units >> 32)) >> 32];
  }
}

// A multinomial draw as a chain of binomials, whose cost is free of the counts.
void draw_counts(std::int64_t size, const double* counts, double total,
                 Stream& engine, double* out) {
  auto draws_left = static_cast<std::int64_t>(total);
  for (std::int64_t i = 0; i < size; ++i) {
    const std::int64_t drawn = std::binomial_distribution<std::int64_t>(
        draws_left, counts[i] / total)(engine);
    out[i] = static_cast<double>(drawn) / counts[i];
    draws_left -= drawn;
    total -= counts[i];
  }
}

}  // namespace

void resample(const Strata& strata, std::uint32_t seed, std::uint32_t replicate,
              double* multipliers) {
  Stream engine(seed, replicate);
  const double* counts = strata.counts;
  for (const std::int64_t size : strata.sizes) {
    const double total = transportpred::total(counts, size);
    if (total == static_cast<double>(size)) {
      draw_units(size, engine, multipliers);
    } else {
      draw_counts(size, counts, total, engine, multipliers);
    }
    counts += size;
    multipliers += size;
  }
}

}  // namespace transportpred
