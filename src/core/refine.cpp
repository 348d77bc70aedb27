#include "refine.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels.h"
#include "simd.h"
#include "triangular.h"

namespace transportpred {
namespace {

constexpr int kMaxSteps = 8;
// The last step moves no linear predictor further than this. The error that is
// left is about its square, and that of the information about itself.
constexpr double kLastStep = 1e-4;
constexpr double kLastStepForRoot = 1e-7;
// Normal equations lose the digits of a column's variance inflation.
constexpr double kMaxInflation = 1e6;
// Less than this share of the guide's information, in some direction, is a
// level that is running out of rows or of one kind of outcome.
constexpr double kLeastInformation = 0.05;
// A combination of columns that the guide dropped is 0 to within this.
constexpr double kNullTolerance = 1e-8;

using Column = std::array<double, kBlockRows>;

// The sums of one pass. `information` is padded; see Simd::accumulate.
struct Sums {
  Vector gradient;
  Matrix information;
  Vector reach;  // the largest size of each centred column
  bool same_rank = true;
};

class Pass {
 public:
  Pass(const GlmProblem& problem, const double* weights, const GlmFit& guide)
      : problem_(problem),
        weights_(weights),
        guide_(guide),
        columns_(problem.design.cols()),
        block_(kBlockRows, padded_columns(columns_)),
        last_(problem.design.rows()) {
    // Rows without weight at either end may be missing.
    while (first_ < last_ && !(weights[first_] > 0)) ++first_;
    while (first_ < last_ && !(weights[last_ - 1] > 0)) --last_;
  }

  Sums run(const Vector& coefficients, bool check_rank, const Poll& poll) {
    const Index side = padded_columns(columns_);
    Sums sums{Vector(side), Matrix(side, side), Vector(columns_)};
    for (Index first = first_; first < last_; first += kBlockRows) {
      poll();
      load(first, std::min(kBlockRows, last_ - first), sums.reach);
      if (check_rank && !in_null_space()) sums.same_rank = false;
      simd_.product(block_.col(0), columns_, coefficients.data(), eta_.data());
      row_terms();
      simd_.accumulate(block_.col(0), columns_, score_.data(),
                       curvature_.data(), sums.gradient.data(),
                       sums.information.col(0));
    }
    return sums;
  }

 private:
  static void copy(const double* from, Index first, Index count, Column& to) {
    if (from != nullptr) std::copy_n(from + first, count, to.begin());
    std::fill(to.begin() + (from != nullptr ? count : 0), to.end(), 0.0);
  }

  // A short block keeps earlier rows at its end, with no weight.
  void load(Index first, Index count, Vector& reach) {
    for (Index j = 0; j < columns_; ++j) {
      const double size = problem_.design.copy_centered(
          j, first, count, guide_.center[j], block_.col(j));
      reach[j] = std::max(reach[j], size);
    }
    copy(weights_, first, count, weight_);
    copy(problem_.y, first, count, y_);
    copy(problem_.offset, first, count, eta_);
  }

  bool in_null_space() const {
    for (Index k = 0; k < guide_.null_space.cols(); ++k) {
      Column distance{};
      simd_.product(block_.col(0), columns_, guide_.null_space.col(k),
                    distance.data());
      for (Index i = 0; i < kBlockRows; ++i) {
        if (weight_[i] > 0 && std::abs(distance[i]) > kNullTolerance) {
          return false;
        }
      }
    }
    return true;
  }

  void row_terms() {
    const Canonical kind = problem_.family.canonical();
    if (kind == Canonical::kLinear) {
      curvature_ = weight_;
      for (Index i = 0; i < kBlockRows; ++i) {
        score_[i] = weight_[i] * (y_[i] - eta_[i]);
      }
      return;
    }
    const auto terms =
        kind == Canonical::kLogistic ? simd_.logistic : simd_.poisson;
    terms(y_.data(), eta_.data(), weight_.data(), score_.data(),
          curvature_.data());
  }

  const Simd& simd_ = simd();
  const GlmProblem& problem_;
  const double* weights_;
  const GlmFit& guide_;
  Index columns_;
  Matrix block_;
  Index first_ = 0;
  Index last_;
  Column y_{}, eta_{}, weight_{}, score_{}, curvature_{};
};

// basis' * information * basis, from the upper triangle of `information`.
Matrix in_basis(const Matrix& information, const Matrix& basis) {
  Matrix result(basis.cols(), basis.cols());
  for (Index k = 0; k < basis.cols(); ++k) {
    const double* direction = basis.col(k);
    Vector image(basis.rows());
    for (Index j = 0; j < basis.rows(); ++j) {
      add_scaled(direction[j], information.col(j), image.data(), j);
      image[j] += dot(information.col(j), direction, j + 1);
    }
    for (Index i = 0; i <= k; ++i) {
      result(i, k) = dot(basis.col(i), image.data(), basis.rows());
    }
  }
  return result;
}

// Sets `root`, whose outer product inverts the information. In the guide's own
// root that information is near a multiple of the identity, or else this fails.
bool invert_information(const Matrix& information, const Matrix& guide,
                        Matrix& root) {
  const Matrix whitened = in_basis(information, guide);
  Matrix factor;
  if (!cholesky(whitened, 0, factor)) return false;
  double scale = 0;
  for (Index k = 0; k < guide.cols(); ++k) scale += whitened(k, k);
  scale /= static_cast<double>(guide.cols());
  const Matrix inverse = invert_upper(factor);
  root = Matrix(guide.rows(), guide.cols());
  Vector variance(guide.rows());
  for (Index k = 0; k < guide.cols(); ++k) {
    if (factor(k, k) * factor(k, k) < kLeastInformation * scale) return false;
    for (Index i = 0; i <= k; ++i) {
      add_scaled(inverse(i, k), guide.col(i), root.col(k), guide.rows());
    }
    add_squared_difference(root.col(k), 0, variance.data(), guide.rows());
  }
  for (Index j = 0; j < guide.rows(); ++j) {
    if (!(variance[j] * information(j, j) < kMaxInflation)) return false;
  }
  return true;
}

// Takes a Newton step, and returns a bound on how far it moves any row.
double take_step(const Sums& sums, GlmFit& fit) {
  const Index columns = fit.root.rows();
  Vector step(columns);
  for (Index k = 0; k < fit.root.cols(); ++k) {
    const double along = dot(fit.root.col(k), sums.gradient.data(), columns);
    add_scaled(along, fit.root.col(k), step.data(), columns);
  }
  double movement = 0;
  for (Index j = 0; j < columns; ++j) {
    fit.coefficients[j] += step[j];
    movement += std::abs(step[j]) * sums.reach[j];
  }
  return movement;
}

}  // namespace

std::optional<GlmFit> refine(const GlmProblem& problem, const double* weights,
                             const GlmFit& guide, Precision precision,
                             const Poll& poll) {
  const Canonical kind = problem.family.canonical();
  if (kind == Canonical::kNone || !guide.converged || guide.kept.empty() ||
      !guide.separated.empty()) {
    return std::nullopt;
  }
  const double last_step =
      precision == Precision::kWithRoot ? kLastStepForRoot : kLastStep;
  Pass pass(problem, weights, guide);
  GlmFit fit = guide;
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    const Sums sums = pass.run(fit.coefficients, steps == 0, poll);
    if (!sums.same_rank ||
        !invert_information(sums.information, guide.root, fit.root)) {
      break;
    }
    const double movement = take_step(sums, fit);
    if (!std::isfinite(movement)) break;
    // One step solves least squares.
    if (movement <= last_step || kind == Canonical::kLinear) return fit;
  }
  return std::nullopt;
}

}  // namespace transportpred
