#ifndef TRANSPORTPRED_CORE_COLUMN_H_
#define TRANSPORTPRED_CORE_COLUMN_H_

#include <array>

#include "simd.h"

namespace transportpred {

// The codes of the factor that a block of rows was last gathered from.
struct GatheredCodes {
  const int* of = nullptr;
  std::array<int, kBlockRows> codes{};
};

// A borrowed column of a design. An indicator is read from its factor's codes,
// so a factor takes the room of half a column however many levels it has.
class Column {
 public:
  Column() = default;  // the constant 1
  explicit Column(const double* values) : values_(values) {}
  Column(const int* codes, int level) : codes_(codes), level_(level) {}

  bool is_constant() const { return values_ == nullptr && codes_ == nullptr; }

  double at(Index row) const {
    if (values_ != nullptr) return values_[row];
    return codes_ == nullptr || codes_[row] == level_ ? 1 : 0;
  }

  // The `count` values from row `first`: where they lie, or else in `spare`.
  const double* read(Index first, Index count, double* spare) const;

  // The same, filled out to kBlockRows with `filler`.
  const double* read_block(Index first, Index count, double filler,
                           double* spare) const;

  // Writes the values of `count` listed rows.
  void gather(const Index* rows, Index count, double* out) const;

  // The same, for up to kBlockRows. A factor's levels share one gathering.
  void gather_block(const Index* rows, Index count, GatheredCodes& last,
                    double* out) const;

 private:
  const double* values_ = nullptr;
  const int* codes_ = nullptr;
  int level_ = 0;
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_COLUMN_H_
