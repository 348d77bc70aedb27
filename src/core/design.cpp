#include "design.h"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels.h"

namespace transportpred {

Design::Design(Index rows, bool intercept)
    : rows_(rows), intercept_(intercept) {
  if (intercept) columns_.emplace_back();
}

void Design::multiply(const double* center, const double* coefficients,
                      Index begin, Index end, double* out) const {
  BlockStorage spare(kBlockColumns);
  std::array<const double*, kBlockColumns> values{};
  for (Index first = begin; first < end; first += kBlockRows) {
    const Index count = std::min(kBlockRows, end - first);
    std::fill_n(out + first, count, intercept_ ? coefficients[0] : 0.0);
    for (Index j = intercept_ ? 1 : 0; j < cols(); j += kBlockColumns) {
      const Index width = std::min(kBlockColumns, cols() - j);
      for (Index k = 0; k < width; ++k) {
        values[k] = columns_[j + k].read(first, count, spare.col(k));
      }
      simd().add_centered(values.data(), width, center + j, coefficients + j,
                          count, out + first);
    }
  }
}

Vector Design::multiply_transposed(const double* values) const {
  Vector products(cols());
  BlockColumn spare;
  const Index end = extent(values, rows_);
  for (Index first = 0; first < end; first += kBlockRows) {
    const Index count = std::min(kBlockRows, end - first);
    for (Index j = 0; j < cols(); ++j) {
      const double* x = columns_[j].read(first, count, spare.data());
      products[j] += dot(x, values + first, count);
    }
  }
  return products;
}

ActiveRows::ActiveRows(const double* weights, Index rows, Poll poll)
    : rows_(extent(weights, rows)),
      weights_(rows_.size()),
      poll_(std::move(poll)) {
  Index kept = 0;
  for (Index i = 0; i < size(); ++i) {
    rows_[kept] = i;
    weights_[kept] = weights[i];
    kept += weights[i] > 0 ? 1 : 0;
  }
  rows_.resize(kept);
  weights_.resize(kept);
  total_ = transportpred::total(weights_.data(), kept);
  for (double& weight : weights_) weight /= total_;
}

void ActiveRows::for_each_block(
    const std::function<void(Index, Index)>& visit) const {
  for (Index first = 0; first < size(); first += kBlockRows) {
    poll_();
    visit(first, std::min(kBlockRows, size() - first));
  }
}

}  // namespace transportpred
