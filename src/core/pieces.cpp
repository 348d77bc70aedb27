#include "pieces.h"

#include <algorithm>
#include <cmath>

#include "parallel.h"
#include "simd.h"

namespace transportpred {
namespace {

// Both write a block's column, of which `count` rows are meaningful.

void load(const Piece& piece, Index first, Index count, double* out) {
  const double* x = piece.column.read_block(first, count, 0, out);
  if (!piece.column.is_constant()) {
    simd().clamp(x, piece.low, piece.high, piece.center, out);
  }
}

void load(const PieceProduct& term, Index first, Index count, double* out) {
  load(term.first, first, count, out);
  if (term.second.column.is_constant()) return;
  alignas(64) BlockColumn second;
  load(term.second, first, count, second.data());
  simd().scale(out, 0, second.data(), out);
}

// One thread's share of sum_terms(). The later terms go a few at a time, which
// keeps them in the cache.
class TermSweep {
 public:
  TermSweep(const std::vector<PieceProduct>& terms, Index leading)
      : terms_(terms),
        leading_(leading),
        later_(static_cast<Index>(terms.size()) - leading),
        block_(leading + 1),
        totals_(padded_columns(leading)),
        among_(padded_columns(leading), padded_columns(leading)),
        across_(padded_columns(leading + 1), later_),
        squares_(later_) {}

  void add_block(Index first, Index count, const double* by,
                 const double* weights) {
    double* block = block_.col(0);
    for (Index j = 0; j < leading_; ++j)
      load(terms_[j], first, count, block_.col(j));
    simd_.add_products(by, 1, block, leading_, totals_.data());
    simd_.add_information(block, leading_, weights, among_.col(0));
    if (later_ == 0) return;
    for (Index j = 0; j < leading_; ++j)
      simd_.scale(block_.col(j), 0, weights, block_.col(j));
    std::copy_n(by, kBlockRows, block_.col(leading_));
    for (Index j = 0; j < later_; j += kBlockColumns) {
      const Index width = std::min(kBlockColumns, later_ - j);
      for (Index k = 0; k < width; ++k) {
        load(terms_[leading_ + j + k], first, count, few_.col(k));
        squares_[j + k] +=
            simd_.weighted_sums(few_.col(k), 0, weights, kBlockRows).second;
      }
      simd_.add_products(few_.col(0), width, block, leading_ + 1,
                         across_.col(j));
    }
  }

  void add_to(TermSums& sums) const {
    for (Index j = 0; j < leading_ + later_; ++j) {
      const bool leads = j < leading_;
      const double* own = leads ? among_.col(j) : across_.col(j - leading_);
      sums.totals[j] += leads ? totals_[j] : own[leading_];
      for (Index k = 0; k <= j && k < leading_; ++k) {
        sums.products(j, k) = sums.products(k, j) += own[k];
      }
      if (!leads) sums.products(j, j) += squares_[j - leading_];
    }
  }

 private:
  const Simd& simd_ = simd();
  const std::vector<PieceProduct>& terms_;
  Index leading_;
  Index later_;
  BlockStorage block_;
  BlockStorage few_{kBlockColumns};
  Vector totals_;
  Matrix among_;
  Matrix across_;  // each later term's products, then its total
  Vector squares_;
};

}  // namespace

void term_values(const PieceProduct& term, Index rows, double* out) {
  BlockColumn values;
  for (Index first = 0; first < rows; first += kBlockRows) {
    const Index count = std::min(kBlockRows, rows - first);
    load(term, first, count, values.data());
    std::copy_n(values.begin(), count, out + first);
  }
}

void spline_bends(const double* x, Index rows, const Vector& knots,
                  double* out) {
  const auto bends = static_cast<Index>(knots.size()) - 2;
  const double top = knots.back();
  const auto cube = [](double beyond) {
    const double part = (beyond + std::abs(beyond)) / 2;
    return part * part * part;
  };
  const double last = 1 / (top - knots[bends]);
  for (Index j = 0; j < bends; ++j, out += rows) {
    const double own = 1 / (top - knots[j]);
    for (Index i = 0; i < rows; ++i) {
      const double end = cube(x[i] - top);
      out[i] = (cube(x[i] - knots[j]) - end) * own -
               (cube(x[i] - knots[bends]) - end) * last;
    }
  }
}

TermSums sum_terms(const std::vector<PieceProduct>& terms, Index leading,
                   const double* by, const double* weights, Index rows,
                   int threads, const Poll& poll) {
  const auto size = static_cast<Index>(terms.size());
  const Segments segments(0, rows);
  std::vector<TermSweep> parts(segments.size(), TermSweep(terms, leading));
  const auto sum_segment = [&](Index segment, const Poll& own_poll) {
    BlockColumn spare_by, spare_weights;
    const Index end = segments.end(segment);
    for (Index i = segments.begin(segment); i < end; i += kBlockRows) {
      own_poll();
      const Index count = std::min(kBlockRows, end - i);
      parts[segment].add_block(
          i, count, Column(by).read_block(i, count, 0, spare_by.data()),
          Column(weights).read_block(i, count, 0, spare_weights.data()));
    }
  };
  for_each_column(segments.size(), threads, poll, sum_segment);
  TermSums sums{Vector(size), Matrix(size, size)};
  for (const TermSweep& part : parts) part.add_to(sums);
  return sums;
}

}  // namespace transportpred
