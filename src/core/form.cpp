#include "form.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels.h"
#include "parallel.h"
#include "simd.h"

namespace transportpred {

// The columns of the basis that are not 0 in some rows.
class Form::Block {
 public:
  explicit Block(const std::vector<BasisTerm>& terms)
      : terms_(terms), storage_(most_columns(terms)) {}

  void load(const Index* rows, Index count) {
    rows_ = rows;
    count_ = count;
    in_order_ = std::is_sorted(rows, rows + count) &&
                rows[count - 1] - rows[0] == count - 1;
    places_.clear();
    Index first = 0;
    for (const BasisTerm& term : terms_) {
      if (load_scale(term)) {
        term.bin ? load_bins(term, first) : load_columns(term, first);
      }
      first += term.width;
    }
  }

  Index count() const { return count_; }
  Index row(Index i) const { return rows_[i]; }
  Index size() const { return static_cast<Index>(places_.size()); }
  Index place(Index j) const { return places_[j]; }
  const double* data() { return storage_.col(0); }

  // Rows from `limit` on, and those that fill out the block, are 0.
  void gather(const double* x, Index limit, double* out) const {
    Index i = 0;
    if (in_order_) {
      i = std::clamp<Index>(limit - rows_[0], 0, count_);
      if (i > 0) std::copy_n(x + rows_[0], i, out);
    } else {
      for (; i < count_; ++i) out[i] = rows_[i] < limit ? x[rows_[i]] : 0.0;
    }
    std::fill(out + i, out + kBlockRows, 0.0);
  }

  // Calls use(j, values) for each column of basis * coefficients that may not
  // be 0 here. `coefficients` has `width` rows.
  template <class Use>
  void multiply(const double* coefficients, Index width, Index count, Use use) {
    for (Index first = 0; first < count; first += kBlockColumns) {
      const Index tile = std::min(kBlockColumns, count - first);
      if (!choose(coefficients + first * width, width, tile)) continue;
      simd_.combine(chosen_.data(), static_cast<Index>(chosen_.size()),
                    slopes_.data(), product_.col(0));
      for (Index k = 0; k < tile; ++k) use(first + k, product_.col(k));
    }
  }

 private:
  static Index most_columns(const std::vector<BasisTerm>& terms) {
    Index columns = 0;
    for (const BasisTerm& term : terms) {
      columns += term.bin ? std::min(term.width, kBlockRows) : term.width;
    }
    return columns;
  }

  // False if the term is 0 throughout.
  bool load_scale(const BasisTerm& term) {
    for (Index i = 0; i < count_; ++i) scale_[i] = rows_[i] < term.rows;
    std::fill(scale_.begin() + count_, scale_.end(), 0.0);
    const auto is_zero = [this] {
      return std::all_of(scale_.begin(), scale_.end(),
                         [](double x) { return x == 0; });
    };
    for (const double* factor : term.scales) {
      if (is_zero()) return false;
      gather(factor, term.rows, spare_.data());
      transportpred::multiply(scale_.data(), spare_.data(), scale_.data(),
                              kBlockRows);
    }
    return !is_zero();
  }

  void load_columns(const BasisTerm& term, Index first) {
    const bool whole =
        in_order_ && count_ == kBlockRows && rows_[count_ - 1] < term.rows;
    for (Index j = 0; j < term.width; ++j) {
      double* out = storage_.col(size());
      places_.push_back(first + j);
      const double* x = term.columns[j];
      if (x == nullptr) {
        std::copy(scale_.begin(), scale_.end(), out);
        continue;
      }
      if (!whole) gather(x, term.rows, out);
      simd_.scale(whole ? x + rows_[0] : out,
                  term.center ? term.center[j] : 0.0, scale_.data(), out);
    }
  }

  void load_bins(const BasisTerm& term, Index first) {
    const Index before = size();
    Index j = before;
    for (Index i = 0; i < count_; ++i) {
      if (scale_[i] == 0) continue;
      const Index place = first + term.bin[rows_[i]] - 1;
      if (j == size() || places_[j] != place) {
        j = std::find(places_.begin() + before, places_.end(), place) -
            places_.begin();
      }
      if (j == size()) {
        std::fill_n(storage_.col(j), kBlockRows, 0.0);
        places_.push_back(place);
      }
      storage_.col(j)[i] = scale_[i];
    }
  }

  // Lists the columns that any of a tile of results needs.
  bool choose(const double* coefficients, Index width, Index tile) {
    chosen_.clear();
    slopes_.clear();
    for (Index j = 0; j < size(); ++j) {
      std::array<double, kBlockColumns> slopes{};
      bool needed = false;
      for (Index k = 0; k < tile; ++k) {
        slopes[k] = coefficients[k * width + places_[j]];
        needed = needed || slopes[k] != 0;
      }
      if (!needed) continue;
      chosen_.push_back(storage_.col(j));
      for (const double slope : slopes) slopes_.push_back(slope);
    }
    return !chosen_.empty();
  }

  const Simd& simd_ = simd();
  const std::vector<BasisTerm>& terms_;
  BlockStorage storage_;
  BlockStorage product_{kBlockColumns};
  BlockColumn scale_{}, spare_{};
  std::vector<Index> places_;
  std::vector<const double*> chosen_;
  Vector slopes_;
  const Index* rows_ = nullptr;
  Index count_ = 0;
  bool in_order_ = true;
};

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

Matrix sum_of(std::vector<Matrix>& parts) {
  Matrix& sum = parts[0];
  for (std::size_t i = 1; i < parts.size(); ++i) {
    add_scaled(1, parts[i].col(0), sum.col(0), sum.rows() * sum.cols());
  }
  return std::move(sum);
}

}  // namespace

Form::Form(Index rows, std::vector<BasisTerm> terms, int threads, Poll poll)
    : rows_(rows),
      terms_(std::move(terms)),
      threads_(threads),
      poll_(std::move(poll)) {
  for (const BasisTerm& term : terms_) width_ += term.width;
}

void Form::sweep(const Visit& visit) const {
  const Segments segments(0, rows_);
  const Index run = run_length(terms_);
  const auto sweep_segment = [&](Index segment, const Poll& poll) {
    Block block(terms_);
    std::vector<Index> rows;
    const Index end = segments.end(segment);
    for (Index first = segments.begin(segment); first < end; first += run) {
      const Index size = std::min(run, end - first);
      rows.resize(size);
      std::iota(rows.begin(), rows.end(), first);
      const int* sorted_by = nullptr;
      for (const BasisTerm& term : terms_) {
        if (term.bin == nullptr || term.bin == sorted_by) continue;
        sort_by_bin(term, rows);
        sorted_by = term.bin;
      }
      for (Index i = 0; i < size; i += kBlockRows) {
        poll();
        block.load(&rows[i], std::min(kBlockRows, size - i));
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
  sweep([&](Index segment, Block& block) {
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

void Form::values(const double* coefficients, Index count, double* out) const {
  sweep([&](Index, Block& block) {
    block.multiply(coefficients, width_, count, [&](Index j, const double* u) {
      double* column = out + j * rows_;
      for (Index i = 0; i < block.count(); ++i) column[block.row(i)] = u[i];
    });
  });
}

Matrix Form::powers(const double* coefficients, Index count,
                    const double* weights) const {
  std::vector<Matrix> parts(Segments(0, rows_).size(), Matrix(2, count));
  sweep([&](Index segment, Block& block) {
    BlockColumn own;
    block.gather(weights, rows_, own.data());
    const auto add_powers = simd().add_powers;
    block.multiply(coefficients, width_, count, [&](Index j, const double* u) {
      add_powers(u, own.data(), parts[segment].col(j));
    });
  });
  return sum_of(parts);
}

}  // namespace transportpred
