#include "resample.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace transportpred {
namespace {

void draw_units(std::int64_t size, std::mt19937_64& engine, double* out) {
  std::fill_n(out, size, 0.0);
  // The remainder is the same on every platform, and its bias is below 1e-10.
  for (std::int64_t draw = 0; draw < size; ++draw) {
    ++out[engine() % static_cast<std::uint64_t>(size)];
  }
}

// A multinomial draw as a chain of binomials, whose cost is free of the counts.
void draw_counts(std::int64_t size, const double* counts, double total,
                 std::mt19937_64& engine, double* out) {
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
  std::seed_seq stream{seed, replicate};
  std::mt19937_64 engine(stream);
  const double* counts = strata.counts;
  for (const std::int64_t size : strata.sizes) {
    const double total = std::accumulate(counts, counts + size, 0.0);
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
