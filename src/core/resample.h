#ifndef TRANSPORTPRED_CORE_RESAMPLE_H_
#define TRANSPORTPRED_CORE_RESAMPLE_H_

#include <cstdint>
#include <vector>

namespace transportpred {

// Units in strata that are resampled separately. A unit with count c stands for
// c identical units.
struct Strata {
  std::vector<std::int64_t> sizes;  // consecutive runs of units
  const double* counts;
};

// One bootstrap replicate: writes the times each unit is drawn, over its count.
// The draw depends on the seed and the replicate's number alone.
void resample(const Strata& strata, std::uint32_t seed, std::uint32_t replicate,
              double* multipliers);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_RESAMPLE_H_
