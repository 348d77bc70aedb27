#include "basis.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels.h"
#include "summary.h"
#include "triangular.h"

namespace transportpred {
namespace {

// A column is dropped when the columns before it leave less than this share of
// its spread, or of its size (the second is glm()'s rule).
constexpr double kSpreadTolerance = 1e-9;
constexpr double kSizeTolerance = 1e-11;

// Whiten when the inverse factor, about the condition number, exceeds this.
constexpr double kConditionLimit = 100;
// Past this, cross products have too few digits left to find the rank by.
constexpr double kCholeskyLimit = 1e4;

}  // namespace

Basis::Basis(const Design& design, const ActiveRows& active)
    : design_(design),
      active_(active),
      kept_(design.cols()),
      center_(design.cols(), 0.0),
      scale_(design.cols(), 1.0) {
  std::iota(kept_.begin(), kept_.end(), 0);
  standardize();
  Matrix factor;
  select_columns(factor_by_cholesky(factor) ? factor : triangular_factor());
}

void Basis::standardize() {
  BlockColumn x{};
  const bool centered = design_.has_intercept();
  for (Index j = centered ? 1 : 0; j < design_.cols(); ++j) {
    Moments moments;
    active_.for_each_block([&](Index first, Index count) {
      moments.add(read(j, first, count, x.data()), active_.weights_from(first),
                  count);
    });
    if (centered) center_[j] = moments.mean();
    const double spread =
        std::hypot(std::sqrt(moments.variance()), moments.mean() - center_[j]);
    const double size = std::hypot(spread, center_[j]);
    // Dividing a constant column by its spread would magnify rounding error.
    if (size > 0) {
      scale_[j] = 1 / (spread > kSizeTolerance * size ? spread : size);
    }
  }
}

bool Basis::factor_by_cholesky(Matrix& factor) const {
  const Index side = padded_columns(rank());
  Matrix products(side, side);
  Matrix block = new_block();
  active_.for_each_block([&](Index first, Index count) {
    BlockColumn weight{};
    for (Index i = 0; i < count; ++i) weight[i] = active_.weight(first + i);
    gather(first, count, block);
    simd().add_information(block.col(0), rank(), weight.data(),
                           products.col(0));
  });
  return cholesky(upper_corner(products, rank()), 0, factor) &&
         frobenius_norm(invert_upper(factor)) < kCholeskyLimit;
}

Matrix Basis::triangular_factor() const {
  const Vector no_floor(rank());
  Matrix factor(rank(), rank());
  Matrix block = new_block();
  Vector root(kBlockRows);
  active_.for_each_block([&](Index first, Index count) {
    gather(first, count, block);
    for (Index i = 0; i < count; ++i) {
      root[i] = std::sqrt(active_.weight(first + i));
    }
    for (Index k = 0; k < rank(); ++k) {
      multiply(block.col(k), root.data(), block.col(k), count);
    }
    absorb_rows(block, count, no_floor, factor);
  });
  return factor;
}

void Basis::select_columns(Matrix factor) {
  const Index p = design_.cols();
  Vector floor(p);
  for (Index j = 0; j < p; ++j) {
    const double size = std::abs(center_[j]) * scale_[j];
    floor[j] = std::max(kSpreadTolerance, kSizeTolerance * size);
  }
  Matrix reduced(p, p);
  absorb_rows(factor, p, floor, reduced);

  kept_.clear();
  for (Index j = 0; j < p; ++j) {
    if (reduced(j, j) != 0) kept_.push_back(j);
  }
  Matrix kept_factor(rank(), rank());
  for (Index k = 0; k < rank(); ++k) {
    for (Index i = 0; i < rank(); ++i) {
      kept_factor(i, k) = reduced(kept_[i], kept_[k]);
    }
  }
  whitening_ = invert_upper(kept_factor);
  whitened_ = frobenius_norm(whitening_) > kConditionLimit;
  describe_null_space(reduced, whitening_);
}

void Basis::describe_null_space(const Matrix& factor, const Matrix& inverse) {
  null_space_ = Matrix(design_.cols(), design_.cols() - rank());
  Index dropped = 0;
  for (Index j = 0; j < design_.cols(); ++j) {
    if (factor(j, j) != 0) continue;
    null_space_(j, dropped) = scale_[j];
    for (Index i = 0; i < rank(); ++i) {
      for (Index k = i; k < rank(); ++k) {
        null_space_(kept_[i], dropped) -=
            scale_[kept_[i]] * inverse(i, k) * factor(kept_[k], j);
      }
    }
    ++dropped;
  }
}

const double* Basis::read(Index column, Index first, Index count,
                          double* spare) const {
  const Index* rows = active_.from(first);
  const Column& x = design_.column(column);
  if (rows[count - 1] - rows[0] < count) return x.read(rows[0], count, spare);
  x.gather(rows, count, spare);
  return spare;
}

void Basis::gather(Index first, Index count, Matrix& block) const {
  for (Index k = 0; k < rank(); ++k) {
    const Index j = kept_[k];
    transportpred::standardize(read(j, first, count, block.col(k)), center_[j],
                               scale_[j], block.col(k), count);
  }
}

void Basis::load(Index first, Index count, Matrix& block) const {
  gather(first, count, block);
  for (Index k = rank() - 1; whitened_ && k >= 0; --k) {
    for (Index i = 0; i < count; ++i) block(i, k) *= whitening_(k, k);
    simd().product(block.col(0), k, whitening_.col(k), block.col(k));
  }
}

Matrix Basis::root() const {
  Matrix root(design_.cols(), rank());
  for (Index k = 0; k < rank(); ++k) {
    for (Index i = 0; i <= k; ++i) {
      root(kept_[i], k) = whitening_(i, k) * scale_[kept_[i]];
    }
  }
  return root;
}

Vector Basis::to_coefficients(const double* coordinates) const {
  Vector coefficients(design_.cols());
  for (Index k = 0; k < rank(); ++k) {
    double scaled = whitened_ ? 0.0 : coordinates[k];
    for (Index i = k; whitened_ && i < rank(); ++i) {
      scaled += whitening_(k, i) * coordinates[i];
    }
    coefficients[kept_[k]] = scaled * scale_[kept_[k]];
  }
  return coefficients;
}

}  // namespace transportpred
