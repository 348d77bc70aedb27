#include "form.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "kernels.h"
#include "parallel.h"
#include "simd.h"

namespace transportpred {

namespace {

// A stable counting sort, so that a block of rows has few bins.
void sort_by_bin(const BasisTerm& term, std::vector<Index>& rows) {
  const auto bin = [&](Index row) {
    return row < term.rows ? term.bin[row] : 0;
  };
  std::vector<Index> next(term.width + 2);
  for (const Index row : rows) ++next[bin(row) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Index> sorted(rows.size());
  for (const Index row : rows) sorted[next[bin(row)]++] = row;
  rows = std::move(sorted);
}

// Rows are sorted in runs whose columns stay in the cache.
Index run_length(const std::vector<BasisTerm>& terms) {
  Index bins = 0;
  for (const BasisTerm& term : terms) {
    if (term.bin != nullptr) bins = std::max(bins, term.width);
  }
  return kBlockRows * std::clamp<Index>(bins / 2, 8, 64);
}

// False if there are no bins to sort by.
bool sort_by_bins(const std::vector<BasisTerm>& terms, Index first, Index end,
                  std::vector<Index>& rows) {
  const int* sorted_by = nullptr;
  for (const BasisTerm& term : terms) {
    if (term.bin == nullptr || term.bin == sorted_by || term.rows <= first)
      continue;
    if (sorted_by == nullptr) {
      rows.resize(end - first);
      std::iota(rows.begin(), rows.end(), first);
    }
    sort_by_bin(term, rows);
    sorted_by = term.bin;
  }
  return sorted_by != nullptr;
}

Matrix sum_of(std::vector<Matrix>& parts) {
  Matrix& sum = parts[0];
  for (std::size_t i = 1; i < parts.size(); ++i) {
    add_scaled(1, parts[i].col(0), sum.col(0), sum.rows() * sum.cols());
  }
  return std::move(sum);
}

}  // namespace

Form::Form(std::vector<BasisTerm> terms, int threads, Poll poll)
    : terms_(std::move(terms)), threads_(threads), poll_(std::move(poll)) {
  // Many terms are 0 outside the source, whose rows come first.
  std::map<std::pair<const double*, Index>, Index> extents;
  for (BasisTerm& term : terms_) {
    for (const double* scale : term.scales) {
      const auto [known, is_new] = extents.try_emplace({scale, term.rows});
      if (is_new) known->second = extent(scale, term.rows);
      term.rows = known->second;
    }
    rows_ = std::max(rows_, term.rows);
    width_ += term.width;
  }
}

void Form::sweep(const Visit& visit) const {
  const Segments segments(0, rows_);
  const Index run = run_length(terms_);
  const auto sweep_segment = [&](Index segment, const Poll& poll) {
    FormBlock block(terms_);
    std::vector<Index> rows;
    const Index last = segments.end(segment);
    for (Index first = segments.begin(segment); first < last; first += run) {
      const Index end = std::min(first + run, last);
      const bool sorted = sort_by_bins(terms_, first, end, rows);
      for (Index i = first; i < end; i += kBlockRows) {
        poll();
        const Index count = std::min(kBlockRows, end - i);
        block.load(sorted ? BlockRows{first, end, count, &rows[i - first]}
                          : BlockRows{i, i + count, count});
        if (block.size() > 0) visit(segment, block);
      }
    }
  };
  for_each_column(segments.size(), threads_, poll_, sweep_segment);
}

Matrix Form::gram() const {
  std::vector<Matrix> parts(Segments(0, rows_).size(), Matrix(width_, width_));
  BlockColumn ones;
  ones.fill(1);
  sweep([&](Index segment, FormBlock& block) {
    const Index side = padded_columns(block.size());
    Matrix own(side, side);
    simd().add_information(block.data(), block.size(), ones.data(), own.col(0));
    for (Index j = 0; j < block.size(); ++j) {
      for (Index k = 0; k <= j; ++k) {
        parts[segment](block.place(k), block.place(j)) += own(k, j);
      }
    }
  });
  // Each product is in one triangle or the other.
  Matrix gram = sum_of(parts);
  for (Index j = 0; j < width_; ++j) {
    for (Index k = 0; k < j; ++k) gram(k, j) = gram(j, k) += gram(k, j);
  }
  return gram;
}

Matrix Form::cross(const Form& left) const {
  const Index segments = Segments(0, rows_).size();
  std::vector<Matrix> parts(segments, Matrix(left.width_, width_));
  std::vector<FormBlock> lefts(segments, FormBlock(left.terms_));
  sweep([&](Index segment, FormBlock& block) {
    FormBlock& other = lefts[segment];
    other.load(block.rows());
    Matrix own(padded_columns(other.size()), block.size());
    simd().add_products(block.data(), block.size(), other.data(), other.size(),
                        own.col(0));
    for (Index j = 0; j < block.size(); ++j) {
      for (Index k = 0; k < other.size(); ++k) {
        parts[segment](other.place(k), block.place(j)) += own(k, j);
      }
    }
  });
  return sum_of(parts);
}

void Form::values(const double* coefficients, Index count, Index height,
                  double* out) const {
  const Tiles tiles(coefficients, width_, count);
  sweep([&](Index, FormBlock& block) {
    const BlockRows rows = block.rows();
    block.multiply(tiles, [&](Index j, const double* u) {
      double* column = out + j * height;
      if (rows.list == nullptr) {
        std::copy_n(u, rows.count, column + rows.first);
      } else {
        for (Index i = 0; i < rows.count; ++i) column[rows.list[i]] = u[i];
      }
    });
  });
}

void Form::add_row_squares(const double* coefficients, Index count,
                           double* out) const {
  const Tiles tiles(coefficients, width_, count);
  sweep([&](Index, FormBlock& block) {
    BlockColumn squares{};
    block.multiply(tiles, [&](Index, const double* u) {
      add_squared_difference(u, 0, squares.data(), kBlockRows);
    });
    const BlockRows rows = block.rows();
    for (Index i = 0; i < rows.count; ++i) out[rows[i]] += squares[i];
  });
}

Matrix Form::powers(const double* coefficients, Index count,
                    const double* weights) const {
  std::vector<Matrix> parts(Segments(0, rows_).size(), Matrix(2, count));
  const Tiles tiles(coefficients, width_, count);
  sweep([&](Index segment, FormBlock& block) {
    BlockColumn spare;
    const double* own = block.read(Column(weights), rows_, spare.data());
    const auto add_powers = simd().add_powers;
    block.multiply(tiles, [&](Index j, const double* u) {
      add_powers(u, own, parts[segment].col(j));
    });
  });
  return sum_of(parts);
}

}  // namespace transportpred
