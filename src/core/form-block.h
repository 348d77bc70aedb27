#ifndef TRANSPORTPRED_CORE_FORM_BLOCK_H_
#define TRANSPORTPRED_CORE_FORM_BLOCK_H_

#include <algorithm>
#include <array>
#include <vector>

#include "column.h"
#include "matrix.h"
#include "simd.h"

namespace transportpred {

// Some columns of a basis, each multiplied by all of `scales`. They are either
// `columns` less `center`, or the indicators of the `width` values of `bin`.
// Everything is borrowed, and is 0 from the row `rows` on.
struct BasisTerm {
  Index rows = 0;
  Index width = 0;
  std::vector<Column> columns;
  const double* center = nullptr;  // may be null
  const int* bin = nullptr;        // counted from 1
  std::vector<const double*> scales;
};

// Up to kBlockRows rows, which lie from `first` to before `end`.
struct BlockRows {
  Index first = 0;
  Index end = 0;
  Index count = 0;
  const Index* list = nullptr;  // null if they are the first `count` of those

  Index operator[](Index i) const { return list ? list[i] : first + i; }
};

// A matrix of coefficients, laid out kBlockColumns columns at a time.
class Tiles {
 public:
  using Row = std::array<double, kBlockColumns>;

  Tiles(const double* coefficients, Index width, Index count);

  Index count() const { return count_; }

  // The `width` rows of the tile that starts at column `first`.
  const Row* tile(Index first) const {
    return rows_.data() + first / kBlockColumns * width_;
  }

 private:
  Index width_;
  Index count_;
  std::vector<Row> rows_;
};

// The columns of a basis that are not 0 in some rows.
class FormBlock {
 public:
  // `terms` outlives the block.
  explicit FormBlock(const std::vector<BasisTerm>& terms);

  void load(const BlockRows& rows);

  const BlockRows& rows() const { return rows_; }
  Index size() const { return static_cast<Index>(places_.size()); }
  Index place(Index j) const { return places_[j]; }  // in the whole basis
  const double* data() { return storage_.col(0); }

  // As Column::read_block(), in these rows. Those from `limit` on are 0.
  const double* read(const Column& x, Index limit, double* spare);

  // Calls use(j, values) for each column of basis * coefficients that may not
  // be 0 here.
  template <class Use>
  void multiply(const Tiles& coefficients, Use use) {
    for (Index first = 0; first < coefficients.count();
         first += kBlockColumns) {
      if (!multiply_tile(coefficients.tile(first))) continue;
      const Index end = std::min(first + kBlockColumns, coefficients.count());
      for (Index j = first; j < end; ++j) use(j, product_.col(j - first));
    }
  }

 private:
  bool load_scale(const BasisTerm& term);
  void load_columns(const BasisTerm& term, Index first);
  void load_bins(const BasisTerm& term, Index first);
  bool multiply_tile(const Tiles::Row* tile);

  alignas(64) BlockColumn scale_{}, spare_{};
  const Simd& simd_ = simd();
  const std::vector<BasisTerm>& terms_;
  BlockStorage storage_;
  BlockStorage product_{kBlockColumns};
  std::vector<Index> places_;
  std::vector<const double*> chosen_;
  std::vector<Tiles::Row> slopes_;
  GatheredCodes codes_;
  BlockRows rows_;
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_FORM_BLOCK_H_
