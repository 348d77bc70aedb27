#include "form-block.h"

namespace transportpred {
namespace {

Index most_columns(const std::vector<BasisTerm>& terms) {
  Index columns = 0;
  for (const BasisTerm& term : terms) {
    columns += term.bin ? std::min(term.width, kBlockRows) : term.width;
  }
  return columns;
}

}  // namespace

Tiles::Tiles(const double* coefficients, Index width, Index count)
    : width_(width),
      count_(count),
      rows_(padded_columns(count) / kBlockColumns * width) {
  for (Index j = 0; j < count; ++j) {
    for (Index i = 0; i < width; ++i) {
      rows_[j / kBlockColumns * width + i][j % kBlockColumns] =
          coefficients[j * width + i];
    }
  }
}

FormBlock::FormBlock(const std::vector<BasisTerm>& terms)
    : terms_(terms),
      storage_(most_columns(terms)),
      chosen_(most_columns(terms)),
      slopes_(most_columns(terms)) {}

void FormBlock::load(const BlockRows& rows) {
  rows_ = rows;
  places_.clear();
  codes_.of = nullptr;
  Index first = 0;
  for (const BasisTerm& term : terms_) {
    if (term.rows > rows.first && load_scale(term)) {
      term.bin ? load_bins(term, first) : load_columns(term, first);
    }
    first += term.width;
  }
}

const double* FormBlock::read(const Column& x, Index limit, double* spare) {
  if (rows_.list == nullptr) {
    const Index count = std::min(limit - rows_.first, rows_.count);
    return x.read_block(rows_.first, count, 0, spare);
  }
  if (rows_.end <= limit) {
    x.gather_block(rows_.list, rows_.count, codes_, spare);
  } else {
    for (Index i = 0; i < rows_.count; ++i) {
      spare[i] = rows_[i] < limit ? x.at(rows_[i]) : 0.0;
    }
  }
  std::fill(spare + rows_.count, spare + kBlockRows, 0.0);
  return spare;
}

// False if the term is 0 throughout.
bool FormBlock::load_scale(const BasisTerm& term) {
  double* scale = scale_.data();
  const Column first = term.scales.empty() ? Column() : Column(term.scales[0]);
  const double* product = read(first, term.rows, scale);
  for (std::size_t k = 1; k < term.scales.size(); ++k) {
    const double* next = read(Column(term.scales[k]), term.rows, spare_.data());
    simd_.scale(next, 0, product, scale);
    product = scale;
  }
  if (product != scale) std::copy_n(product, kBlockRows, scale);
  return std::any_of(scale, scale + rows_.count,
                     [](double x) { return x != 0; });
}

void FormBlock::load_columns(const BasisTerm& term, Index first) {
  for (Index j = 0; j < term.width; ++j) {
    double* out = storage_.col(size());
    places_.push_back(first + j);
    if (term.columns[j].is_constant()) {
      std::copy(scale_.begin(), scale_.end(), out);
    } else {
      simd_.scale(read(term.columns[j], term.rows, out),
                  term.center ? term.center[j] : 0.0, scale_.data(), out);
    }
  }
}

void FormBlock::load_bins(const BasisTerm& term, Index first) {
  const Index before = size();
  Index last = -1;
  double* out = nullptr;
  for (Index i = 0; i < rows_.count; ++i) {
    if (scale_[i] == 0) continue;
    const Index place = first + term.bin[rows_[i]] - 1;
    if (out == nullptr || place != last) {
      const Index j =
          std::find(places_.begin() + before, places_.end(), place) -
          places_.begin();
      out = storage_.col(j);
      last = place;
      if (j == size()) {
        std::fill_n(out, kBlockRows, 0.0);
        places_.push_back(place);
      }
    }
    out[i] = scale_[i];
  }
}

// False if the tile's results are all 0. It reads only the columns they need.
bool FormBlock::multiply_tile(const Tiles::Row* tile) {
  Index count = 0;
  for (Index j = 0; j < size(); ++j) {
    const Tiles::Row& row = tile[places_[j]];
    slopes_[count] = row;
    chosen_[count] = storage_.col(j);
    count +=
        std::any_of(row.begin(), row.end(), [](double x) { return x != 0; })
            ? 1
            : 0;
  }
  if (count == 0) return false;
  simd_.combine(chosen_.data(), count, slopes_[0].data(), product_.col(0));
  return true;
}

}  // namespace transportpred
