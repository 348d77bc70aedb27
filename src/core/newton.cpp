#include "newton.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "basis.h"
#include "kernels.h"
#include "simd.h"
#include "triangular.h"

namespace transportpred {
namespace {

constexpr int kMaxIterations = 100;
constexpr int kMaxHalvings = 50;

// Newton's error after a step is about the square of that step.
constexpr double kStepTolerance = 1e-7;
// A rise in the loss of this relative size is rounding error.
constexpr double kLossSlack = 1e-11;
// Separation: for several steps in a row the loss has no more to gain, yet some
// linear predictors still move this far.
constexpr double kNegligibleGain = 1e-10;
constexpr int kStalledSteps = 4;
constexpr double kDrift = 0.01;

// The loss and its derivatives at one value of the coefficients.
struct Point {
  Vector coordinates;
  Vector eta;  // by active row
  double loss = 0;
  double curvature = 0;
  Vector score;
  Matrix information;  // upper triangle
};

// A row's contribution, given its position and its linear predictor.
using RowRule = std::function<RowTerms(Index position, double eta)>;

double largest(const Vector& values) {
  double size = 0;
  for (const double value : values) size = std::max(size, std::abs(value));
  return size;
}

class Newton {
 public:
  Newton(const GlmProblem& problem, const ActiveRows& active)
      : problem_(problem), active_(active), basis_(problem.design, active) {
    summarize_outcome();
  }

  GlmFit run() {
    GlmFit fit;
    fit.center = basis_.center();
    fit.kept = basis_.kept();
    fit.null_space = basis_.null_space();
    const bool started =
        (problem_.family.starts_from_outcomes() && start_at(0.5)) ||
        start_at(0);
    fit.converged = started && iterate(fit) && factorize_current();
    if (fit.converged) describe_solution(fit);
    return fit;
  }

 private:
  double y(Index position) const { return problem_.y[active_.row(position)]; }

  double offset(Index position) const {
    return problem_.offset ? problem_.offset[active_.row(position)] : 0.0;
  }

  void summarize_outcome() {
    double variance = 0;
    for (Index i = 0; i < active_.size(); ++i) {
      mean_ += active_.weight(i) * y(i);
    }
    for (Index i = 0; i < active_.size(); ++i) {
      variance += active_.weight(i) * (y(i) - mean_) * (y(i) - mean_);
    }
    mean_ = problem_.family.interior(mean_);
    unit_ = problem_.family.loss_unit(mean_, variance);
  }

  // One pass over the rows.
  Point accumulate(const Vector& coordinates, const RowRule& rule) const {
    const Index rank = basis_.rank();
    const Index side = padded_columns(rank);
    Point point{coordinates, Vector(active_.size()), 0, 0, Vector(side), {}};
    Matrix information(side, side);
    Matrix block = basis_.new_block();
    active_.for_each_block([&](Index first, Index count) {
      BlockColumn eta{}, score{}, curvature{};
      basis_.load(first, count, block);
      simd().product(block.col(0), rank, coordinates.data(), eta.data());
      for (Index i = 0; i < count; ++i) {
        point.eta[first + i] = eta[i] + offset(first + i);
        const RowTerms terms = rule(first + i, point.eta[first + i]);
        const double weight = active_.weight(first + i);
        point.loss += weight * terms.loss;
        score[i] = weight * terms.score;
        curvature[i] = weight * terms.observed_information;
        point.curvature += curvature[i];
      }
      simd().add_products(score.data(), 1, block.col(0), rank,
                          point.score.data());
      simd().add_information(block.col(0), rank, curvature.data(),
                             information.col(0));
    });
    point.score.resize(rank);
    point.information = upper_corner(information, rank);
    return point;
  }

  Point evaluate(const Vector& coordinates, bool expected = false) const {
    return accumulate(coordinates, [&](Index position, double eta) {
      RowTerms terms = problem_.family.evaluate(y(position), eta);
      if (expected) terms.observed_information = terms.expected_information;
      return terms;
    });
  }

  // Sets root_ from the information, with a small ridge if rounding has made
  // it singular. False if it is indefinite.
  bool factorize(const Point& point) {
    Matrix factor;
    if (!cholesky(point.information, 0, factor) &&
        !cholesky(point.information, 1e-12 * frobenius_norm(point.information),
                  factor)) {
      return false;
    }
    root_ = invert_upper(factor);
    return true;
  }

  // Away from the optimum a non-canonical link may need Fisher scoring.
  bool factorize_current() {
    return factorize(current_) ||
           factorize(evaluate(current_.coordinates, true));
  }

  Vector solve(const Vector& score) const {
    Vector step(score.size());
    for (Index j = 0; j < root_.cols(); ++j) {
      const double along = dot(root_.col(j), score.data(), j + 1);
      add_scaled(along, root_.col(j), step.data(), j + 1);
    }
    return step;
  }

  // Starts from a least-squares fit to means that lie `share` of the way from
  // the overall mean to each outcome. False if that leaves the valid range.
  bool start_at(double share) {
    const Point working =
        accumulate(Vector(basis_.rank()), [&](Index position, double offset) {
          const double mean = mean_ + share * (y(position) - mean_);
          const double eta = problem_.family.start(mean);
          RowTerms terms =
              problem_.family.evaluate(share > 0 ? y(position) : mean, eta);
          terms.score += terms.expected_information * (eta - offset);
          terms.observed_information = terms.expected_information;
          return terms;
        });
    if (!factorize(working)) return false;
    current_ = evaluate(solve(working.score));
    return std::isfinite(current_.loss);
  }

  // Halves the step until the loss does not rise, and returns the share of it
  // that was taken: 0 if none helps. Sets how far each linear predictor moved.
  double advance(const Vector& step, Vector& movement) {
    const double slack = kLossSlack * (std::abs(current_.loss) + unit_);
    for (int halvings = 0; halvings <= kMaxHalvings; ++halvings) {
      const double share = std::ldexp(1.0, -halvings);
      Vector coordinates = current_.coordinates;
      add_scaled(share, step.data(), coordinates.data(), basis_.rank());
      Point next = evaluate(coordinates);
      if (std::isfinite(next.loss) && next.loss <= current_.loss + slack) {
        movement = std::move(current_.eta);
        add_scaled(-1, next.eta.data(), movement.data(), active_.size());
        current_ = std::move(next);
        return share;
      }
    }
    return 0;
  }

  bool iterate(GlmFit& fit) {
    const bool unitless = problem_.family.is_unitless();
    Vector movement;
    int stalled = 0;
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
      if (!factorize_current()) return false;
      const Vector step = solve(current_.score);
      const double gain =
          dot(step.data(), current_.score.data(), basis_.rank());
      const double share = advance(step, movement);
      if (share == 0) return false;
      if (share < 1) continue;

      const double size = unitless ? 1.0 : largest(current_.eta);
      if (largest(movement) <= kStepTolerance * size) {
        // With no solution, linear predictors can grow until a step that has
        // much to gain is lost in their rounding.
        return !unitless || gain <= unit_;
      }
      stalled = gain <= kNegligibleGain * unit_ ? stalled + 1 : 0;
      if (stalled == kStalledSteps) {
        if (unitless) record_separation(step, movement, fit);
        return true;
      }
    }
    return false;
  }

  void record_separation(const Vector& step, const Vector& movement,
                         GlmFit& fit) const {
    for (Index i = 0; i < active_.size(); ++i) {
      if (std::abs(movement[i]) > kDrift)
        fit.separated.push_back(active_.row(i));
    }
    if (!fit.separated.empty()) fit.drift = basis_.to_coefficients(step.data());
  }

  void describe_solution(GlmFit& fit) const {
    fit.coefficients = basis_.to_coefficients(current_.coordinates.data());
    fit.curvature = current_.curvature * active_.total();
    fit.root = Matrix(problem_.design.cols(), basis_.rank());
    for (Index j = 0; j < basis_.rank(); ++j) {
      const Vector column = basis_.to_coefficients(root_.col(j));
      add_scaled(1 / std::sqrt(active_.total()), column.data(), fit.root.col(j),
                 fit.root.rows());
    }
  }

  const GlmProblem& problem_;
  const ActiveRows& active_;
  const Basis basis_;
  double mean_ = 0;
  double unit_ = 0;
  Point current_;
  Matrix root_;
};

}  // namespace

GlmFit solve_damped(const GlmProblem& problem, const double* weights,
                    const Poll& poll) {
  const ActiveRows active(weights, problem.design.rows(), poll);
  return active.size() > 0 ? Newton(problem, active).run() : GlmFit();
}

}  // namespace transportpred
