#include "refine.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels.h"
#include "pass.h"
#include "triangular.h"

namespace transportpred {
namespace {

constexpr int kMaxSteps = 10;
// The last step moves no linear predictor further than this.
constexpr double kLastStep = 1e-4;
// The information's relative error is at most how far any row has moved since
// it was taken. That is its staleness, and a step leaves that share of itself.
constexpr double kReusableStaleness = 0.05;
constexpr double kExactStaleness = 1e-7;
// The error that may be left in any linear predictor.
constexpr double kError = 4e-9;
// Normal equations lose the digits of a column's variance inflation.
constexpr double kMaxInflation = 1e6;
// Less than this share of the guide's information, in some direction, is a
// level that is running out of rows or of one kind of outcome.
constexpr double kLeastInformation = 0.05;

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

// How far a step moves the linear predictors.
struct Movement {
  double farthest;  // a bound
  double typical;   // root mean square, by curvature
};

// `fit.root` is rescaled to the rows' total curvature, since it may be the
// guide's, whose weights are on another scale.
Movement take_step(const Sums& sums, const Vector& reach, GlmFit& fit) {
  const Index columns = fit.root.rows();
  const double scale = fit.curvature / sums.curvature;
  Vector step(columns);
  for (Index k = 0; k < fit.root.cols(); ++k) {
    const double along = dot(fit.root.col(k), sums.gradient.data(), columns);
    add_scaled(along * scale, fit.root.col(k), step.data(), columns);
  }
  double farthest = 0;
  for (Index j = 0; j < columns; ++j) {
    fit.coefficients[j] += step[j];
    farthest += std::abs(step[j]) * reach[j];
  }
  const double gain = dot(step.data(), sums.gradient.data(), columns);
  return {farthest, std::sqrt(std::abs(gain) / sums.curvature)};
}

bool is_done(Movement moved, Movement before, double staleness,
             Precision precision) {
  if (staleness <= kExactStaleness) return true;
  if (precision == Precision::kWithRoot || staleness > kReusableStaleness) {
    return false;
  }
  // Steps with old information shrink at twice the rate of the Newton step that
  // took it, which is far better than the bound where there are many columns.
  const double rate = std::min(staleness, 2 * moved.typical / before.typical);
  return moved.farthest <= kLastStep && moved.farthest * rate <= kError;
}

// An exact root is taken when the next step is expected to be the last.
bool needs_information(Movement moved, double staleness, Precision precision) {
  return staleness > kReusableStaleness ||
         (precision == Precision::kWithRoot &&
          moved.typical * staleness <= kExactStaleness);
}

// One fit, between its passes over the rows.
class Refinement {
 public:
  // One exact step solves least squares. Otherwise the first is the guide's.
  Refinement(const double* weights, const GlmFit& guide, bool linear,
             Precision precision)
      : weights_(weights),
        guide_(guide),
        fit_(guide),
        linear_(linear),
        precision_(precision),
        wanted_{linear, true} {}

  bool is_running() const { return state_ == State::kRunning; }
  PassJob job() const { return {weights_, &fit_, wanted_}; }
  void advance(const Sums& sums) { state_ = step(sums); }

  std::optional<GlmFit> take_result() {
    if (state_ != State::kDone) return std::nullopt;
    return std::move(fit_);
  }

 private:
  enum class State { kRunning, kDone, kFailed };

  State step(const Sums& sums) {
    if (!sums.same_rank) return State::kFailed;
    if (wanted_.columns) reach_ = sums.reach;
    if (wanted_.information) {
      if (!invert_information(sums.information, guide_.root, fit_.root)) {
        return State::kFailed;
      }
      fit_.curvature = sums.curvature;
      staleness_ = 0;
    }
    const Movement moved = take_step(sums, reach_, fit_);
    if (!std::isfinite(moved.farthest)) return State::kFailed;
    staleness_ += moved.farthest;
    if (linear_ || is_done(moved, before_, staleness_, precision_)) {
      return State::kDone;
    }
    before_ = moved;
    wanted_ = {needs_information(moved, staleness_, precision_), false};
    return State::kRunning;
  }

  const double* weights_;
  const GlmFit& guide_;
  GlmFit fit_;
  bool linear_;
  Precision precision_;
  Wanted wanted_;
  State state_ = State::kRunning;
  Movement before_{};
  double staleness_ = std::numeric_limits<double>::infinity();
  Vector reach_;
};

}  // namespace

std::vector<std::optional<GlmFit>> refine(const GlmProblem& problem,
                                          const double* weights, Index count,
                                          const GlmFit& guide,
                                          Precision precision, int threads,
                                          const Poll& poll) {
  std::vector<std::optional<GlmFit>> results(count);
  const Canonical kind = problem.family.canonical();
  if (kind == Canonical::kNone || !guide.converged || guide.kept.empty() ||
      !guide.separated.empty()) {
    return results;
  }
  std::vector<Refinement> fits;
  fits.reserve(count);
  for (Index j = 0; j < count; ++j) {
    fits.emplace_back(weights + j * problem.design.rows(), guide,
                      kind == Canonical::kLinear, precision);
  }
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    std::vector<PassJob> jobs;
    for (const Refinement& fit : fits) {
      if (fit.is_running()) jobs.push_back(fit.job());
    }
    if (jobs.empty()) break;
    const std::vector<Sums> sums = sum_rows(problem, jobs, threads, poll);
    auto next = sums.begin();
    for (Refinement& fit : fits) {
      if (fit.is_running()) fit.advance(*next++);
    }
  }
  for (Index j = 0; j < count; ++j) results[j] = fits[j].take_result();
  return results;
}

}  // namespace transportpred
