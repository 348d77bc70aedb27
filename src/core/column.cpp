#include "column.h"

#include <algorithm>

namespace transportpred {

const double* Column::read(Index first, Index count, double* spare) const {
  if (values_ != nullptr) return values_ + first;
  if (codes_ != nullptr) {
    simd().indicate(codes_ + first, level_, count, spare);
  } else {
    std::fill_n(spare, count, 1.0);
  }
  return spare;
}

const double* Column::read_block(Index first, Index count, double filler,
                                 double* spare) const {
  const double* values = read(first, count, spare);
  if (count == kBlockRows) return values;
  if (values != spare) std::copy_n(values, count, spare);
  std::fill(spare + count, spare + kBlockRows, filler);
  return spare;
}

void Column::gather(const Index* rows, Index count, double* out) const {
  if (values_ != nullptr) {
    for (Index i = 0; i < count; ++i) out[i] = values_[rows[i]];
  } else if (codes_ != nullptr) {
    for (Index i = 0; i < count; ++i) {
      out[i] = static_cast<int>(codes_[rows[i]] == level_);
    }
  } else {
    std::fill_n(out, count, 1.0);
  }
}

void Column::gather_block(const Index* rows, Index count, GatheredCodes& last,
                          double* out) const {
  if (codes_ == nullptr) {
    gather(rows, count, out);
    return;
  }
  if (last.of != codes_) {
    for (Index i = 0; i < count; ++i) last.codes[i] = codes_[rows[i]];
    last.of = codes_;
  }
  simd().indicate(last.codes.data(), level_, count, out);
}

}  // namespace transportpred
