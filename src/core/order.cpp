#include "order.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

namespace transportpred {
namespace {

// An entry has a row in its low half, and in its high half a key that never
// falls as the row's value rises. Rows are sorted by key first, and then the
// few that share one are sorted by value.
using Entry = std::uint64_t;
constexpr int kHalf = 32;
constexpr int kPasses = 3;

Index row_of(Entry entry) { return static_cast<Index>(entry & UINT32_MAX); }

// Whole numbers in the order of the doubles. Adding 0 makes -0 into 0.
std::uint64_t ordered_bits(double x) {
  if (std::isnan(x)) return UINT64_MAX;
  x += 0.0;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &x, sizeof(x));
  return bits >> 63 != 0 ? ~bits : bits | (std::uint64_t{1} << 63);
}

// A radix sort, whose digits are shorter where rows are few.
std::vector<Entry> sort_by_key(const double* x, Index size) {
  const int digit = size < 10000 ? 8 : 10;
  std::vector<Entry> entries(size), spare(size);
  std::uint64_t low = UINT64_MAX;
  std::uint64_t high = 0;
  for (Index i = 0; i < size; ++i) {
    entries[i] = ordered_bits(x[i]);
    low = std::min(low, entries[i]);
    high = std::max(high, entries[i]);
  }
  int shift = 0;
  while (((high - low) >> shift) >> (kPasses * digit) != 0) ++shift;
  const auto slot = [digit](Entry entry, int pass) {
    const Entry mask = (Entry{1} << digit) - 1;
    return (Entry(pass) << digit) + ((entry >> (kHalf + pass * digit)) & mask);
  };
  std::vector<std::uint32_t> next(kPasses << digit);
  for (Index i = 0; i < size; ++i) {
    entries[i] = (entries[i] - low) >> shift << kHalf | i;
    for (int pass = 0; pass < kPasses; ++pass) ++next[slot(entries[i], pass)];
  }
  for (int pass = 0; pass < kPasses; ++pass) {
    std::uint32_t* own = &next[pass << digit];
    std::exclusive_scan(own, own + (1 << digit), own, 0U);
    for (const Entry entry : entries) spare[next[slot(entry, pass)]++] = entry;
    std::swap(entries, spare);
  }
  return entries;
}

// Calls join(row, before) for each row whose value is within round-off of the
// next lower one, in increasing order.
template <class Join>
void for_each_near(const double* x, Index size, Join join) {
  constexpr double kOfValue = 1e-12;
  constexpr double kOfRange = 1e-9;
  if (size < 2) return;
  std::vector<int> ranking(size);
  rank_rows(x, size, ranking.data());
  const auto row = [&](Index rank) { return std::abs(ranking[rank]) - 1; };
  const double low = x[row(0)];
  const double high = x[row(size - 1)];
  // Risks near 1 differ in their complements.
  const bool risks = low >= 0 && high <= 1;
  double before = low;
  for (Index rank = 1; rank < size; ++rank) {
    const double value = x[row(rank)];
    const double scale = risks ? std::min(value, 1 - value) : std::abs(value);
    if (value - before <= std::min(kOfValue * scale, kOfRange * (high - low))) {
      join(row(rank), row(rank - 1));
    }
    before = value;
  }
}

}  // namespace

bool has_ties(const double* x, Index size) {
  constexpr Index kSample = 4096;
  std::vector<double> sample(std::min(size, kSample));
  const auto count = static_cast<Index>(sample.size());
  for (Index i = 0; i < count; ++i) sample[i] = x[i * size / count];
  bool found = false;
  for_each_near(sample.data(), count, [&](Index, Index) { found = true; });
  return found;
}

void join_ties(double* x, Index size) {
  for_each_near(x, size, [x](Index row, Index before) { x[row] = x[before]; });
}

void rank_rows(const double* x, Index size, int* ranking) {
  if (size == 0) return;
  std::vector<Entry> entries = sort_by_key(x, size);
  const auto less = [x](Entry a, Entry b) {
    return ordered_bits(x[row_of(a)]) < ordered_bits(x[row_of(b)]);
  };
  for (auto first = entries.begin(); first != entries.end();) {
    const auto end = std::find_if(first + 1, entries.end(), [&](Entry entry) {
      return entry >> kHalf != *first >> kHalf;
    });
    if (!std::is_sorted(first, end, less)) std::stable_sort(first, end, less);
    for (; first != end; ++first) {
      const bool tied = first + 1 != end && !less(first[0], first[1]);
      *ranking++ = static_cast<int>(row_of(*first) + 1) * (tied ? -1 : 1);
    }
  }
}

}  // namespace transportpred
