#include "pieces.h"

#include <algorithm>
#include <cmath>

#include "kernels.h"
#include "parallel.h"
#include "simd.h"

namespace transportpred {
namespace {

void load(const Piece& piece, Index first, Index count, double* out) {
  if (piece.column == nullptr) {
    std::fill_n(out, count, 1.0);
  } else {
    simd().clamp(piece.column + first, piece.low, piece.high, piece.center, out,
                 count);
  }
}

// A short block is filled out with zeros.
BlockColumn padded(const double* values, Index count) {
  BlockColumn column{};
  std::copy_n(values, count, column.begin());
  return column;
}

}  // namespace

void term_values(const PieceProduct& term, Index first, Index count,
                 double* out) {
  load(term.first, first, count, out);
  if (term.second.column == nullptr) return;
  BlockColumn second;
  for (Index i = 0; i < count; i += kBlockRows) {
    const Index size = std::min(kBlockRows, count - i);
    load(term.second, first + i, size, second.data());
    multiply(out + i, second.data(), out + i, size);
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

TermSums sum_terms(const std::vector<PieceProduct>& terms, const double* by,
                   const double* weights, Index rows, int threads,
                   const Poll& poll) {
  const auto size = static_cast<Index>(terms.size());
  const Index side = padded_columns(size);
  const Segments segments(0, rows);
  std::vector<TermSums> parts(segments.size(),
                              {Vector(side), Matrix(side, side)});
  const auto sum_segment = [&](Index segment, const Poll& own_poll) {
    BlockStorage block(size);
    const Index end = segments.end(segment);
    for (Index i = segments.begin(segment); i < end; i += kBlockRows) {
      own_poll();
      const Index count = std::min(kBlockRows, end - i);
      for (Index j = 0; j < size; ++j) {
        term_values(terms[j], i, count, block.col(j));
      }
      simd().add_gradient(block.col(0), size, padded(by + i, count).data(),
                          parts[segment].totals.data());
      simd().add_information(block.col(0), size,
                             padded(weights + i, count).data(),
                             parts[segment].products.col(0));
    }
  };
  for_each_column(segments.size(), threads, poll, sum_segment);

  TermSums sums{Vector(size), Matrix(size, size)};
  for (const TermSums& part : parts) {
    for (Index j = 0; j < size; ++j) {
      sums.totals[j] += part.totals[j];
      for (Index k = 0; k <= j; ++k) {
        sums.products(j, k) = sums.products(k, j) += part.products(k, j);
      }
    }
  }
  return sums;
}

}  // namespace transportpred
