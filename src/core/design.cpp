#include "design.h"

#include <algorithm>
#include <utility>

namespace transportpred {

Design::Design(Index rows, bool intercept)
    : rows_(rows), intercept_(intercept) {
  if (intercept) columns_.push_back(nullptr);
}

void Design::gather(Index column, const Index* rows, Index count, double center,
                    double scale, double* out) const {
  const double* x = columns_[column];
  if (x == nullptr) {
    std::fill_n(out, count, scale);
    return;
  }
  for (Index i = 0; i < count; ++i) out[i] = (x[rows[i]] - center) * scale;
}

double Design::copy_centered(Index column, Index first, Index count,
                             double center, double* out) const {
  const double* x = columns_[column];
  if (x != nullptr) return simd().center(x + first, center, count, out);
  std::fill_n(out, count, 1.0);
  return 1;
}

void Design::multiply(const double* center, const double* coefficients,
                      double* out) const {
  constexpr Index kCached = 2048;
  const auto add = simd().add_centered;
  for (Index first = 0; first < rows_; first += kCached) {
    const Index count = std::min(kCached, rows_ - first);
    std::fill_n(out + first, count, intercept_ ? coefficients[0] : 0.0);
    for (Index j = intercept_ ? 1 : 0; j < cols(); ++j) {
      add(columns_[j] + first, center[j], coefficients[j], count, out + first);
    }
  }
}

void Design::multiply_transposed(const double* center, const double* values,
                                 double* out) const {
  for (Index j = 0; j < cols(); ++j) {
    const double* x = columns_[j];
    double sum = 0;
    for (Index i = 0; i < rows_; ++i) {
      if (values[i] == 0) continue;
      sum += values[i] * (x == nullptr ? 1.0 : x[i] - center[j]);
    }
    out[j] = sum;
  }
}

ActiveRows::ActiveRows(const double* weights, Index rows, Poll poll)
    : poll_(std::move(poll)) {
  for (Index i = 0; i < rows; ++i) {
    if (weights[i] > 0) {
      rows_.push_back(i);
      weights_.push_back(weights[i]);
      total_ += weights[i];
    }
  }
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
