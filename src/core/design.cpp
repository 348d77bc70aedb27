#include "design.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels.h"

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

void Design::multiply(const double* center, const double* coefficients,
                      Index begin, Index end, double* out) const {
  constexpr Index kCached = 2048;
  const Index skip = intercept_ ? 1 : 0;
  for (Index first = begin; first < end; first += kCached) {
    const Index last = std::min(first + kCached, end);
    std::fill(out + first, out + last, intercept_ ? coefficients[0] : 0.0);
    simd().add_centered(columns_.data() + skip, cols() - skip, center + skip,
                        coefficients + skip, first, last, out);
  }
}

void Design::add_squared_products(const double* center,
                                  const double* directions, Index count,
                                  Index rows, double* out) const {
  std::vector<double> product(rows);
  for (Index first = 0; first < rows; first += kBlockRows) {
    const Index last = std::min(first + kBlockRows, rows);
    for (Index k = 0; k < count; ++k) {
      multiply(center, directions + k * cols(), first, last, product.data());
      add_squared_difference(&product[first], 0, out + first, last - first);
    }
  }
}

void Design::multiply_transposed(const double* center, const double* values,
                                 double* out) const {
  for (Index j = 0; j < cols(); ++j) {
    const double* x = columns_[j];
    out[j] = x == nullptr ? total(values, rows_)
                          : centered_dot(x, center[j], values, rows_);
    if (x == nullptr || std::isfinite(out[j])) continue;
    out[j] = 0;
    for (Index i = 0; i < rows_; ++i) {
      if (values[i] != 0) out[j] += values[i] * (x[i] - center[j]);
    }
  }
}

ActiveRows::ActiveRows(const double* weights, Index rows, Poll poll)
    : rows_(rows), weights_(rows), poll_(std::move(poll)) {
  Index size = 0;
  for (Index i = 0; i < rows; ++i) {
    rows_[size] = i;
    weights_[size] = weights[i];
    size += weights[i] > 0 ? 1 : 0;
  }
  rows_.resize(size);
  weights_.resize(size);
  total_ = transportpred::total(weights_.data(), size);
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
