#include "masses.h"

#include <algorithm>
#include <cmath>

#include "kernels.h"
#include "pass.h"
#include "triangular.h"

namespace transportpred {
namespace {

constexpr int kMaxSteps = 200;
// No linear predictor moves further than this in the last step.
constexpr double kLastStep = 1e-8;
// With no need of an exact root, it is enough that this leaves its square.
constexpr double kLastGuidedStep = 1e-5;
// Below this share of the total mass, the information is rounding error.
constexpr double kLeastInformation = 1e-11;

bool is_informed(const Matrix& factor, double mass) {
  for (Index j = 0; j < factor.cols(); ++j) {
    if (!(factor(j, j) * factor(j, j) > kLeastInformation * mass)) return false;
  }
  return true;
}

}  // namespace

MassFit fit_masses(const MassProblem& problem, const MassFit& guide,
                   const Poll& poll) {
  const Design& design = problem.design;
  const Index columns = design.cols();
  const Family family(problem.logistic ? "binomial" : "gaussian",
                      problem.logistic ? "logit" : "identity");
  // With outcomes of 0, a GLM's sums are those of the expected masses.
  const GlmProblem expected{design, family, nullptr, problem.offset};
  GlmFit fit;
  fit.center = fit.coefficients = Vector(columns);
  const bool guided = !guide.coefficients.empty();
  if (guided) fit.coefficients = guide.coefficients;
  const double last_step = guided ? kLastGuidedStep : kLastStep;
  const Vector observed = design.multiply_transposed(problem.response);
  const double mass = std::abs(total(problem.total, design.rows()));
  Vector reach;
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    Sums sums = std::move(sum_rows(
        expected, {{problem.total, &fit, {true, steps == 0}}}, 1, poll)[0]);
    if (steps == 0) reach = sums.reach;
    Matrix factor;
    if (!cholesky(upper_corner(sums.information, columns), 0, factor)) break;
    const Matrix root = invert_upper(factor);
    add_scaled(1, observed.data(), sums.gradient.data(), columns);
    Vector step(columns);
    for (Index k = 0; k < columns; ++k) {
      add_scaled(dot(root.col(k), sums.gradient.data(), k + 1), root.col(k),
                 step.data(), k + 1);
    }
    double farthest = 0;
    for (Index j = 0; j < columns; ++j)
      farthest += std::abs(step[j]) * reach[j];
    if (!std::isfinite(farthest)) break;
    // A logistic likelihood is sure to rise over this share of a long step.
    const bool long_step = problem.logistic && farthest > 1;
    add_scaled(long_step ? std::log1p(farthest) / farthest : 1.0, step.data(),
               fit.coefficients.data(), columns);
    if (problem.logistic ? farthest <= last_step : steps > 0) {
      return is_informed(factor, mass) ? MassFit{fit.coefficients, root}
                                       : MassFit{};
    }
  }
  return {};
}

}  // namespace transportpred
