#include "glm.h"

#include <algorithm>

#include "basis.h"
#include "newton.h"
#include "parallel.h"
#include "refine.h"

namespace transportpred {
namespace {

// A guide for a large fit takes runs of rows, which cost no more to read than
// single ones, and enough of them to be within a few Newton steps of the rest.
constexpr Index kRun = 16;
constexpr Index kLeastGuideRows = 1024;
constexpr Index kAmpleGuideRows = 8192;
constexpr Index kGuideRowsPerColumn = 64;
constexpr Index kLeastThinning = 4;
// The most fits that share their passes over the rows.
constexpr Index kGroup = 8;

// The intercept alone, as a guide; one that did not converge, unless the
// columns are well conditioned.
GlmFit fit_intercept(const GlmProblem& problem, const double* weights,
                     const Poll& poll) {
  const ActiveRows active(weights, problem.design.rows(), poll);
  if (active.size() == 0 || !problem.design.has_intercept()) return {};
  const Basis basis(problem.design, active);
  double mean = 0;
  for (Index i = 0; i < active.size(); ++i) {
    mean += active.weight(i) * problem.y[active.row(i)];
  }
  GlmFit fit;
  fit.converged = basis.is_plain();
  fit.center = basis.center();
  fit.coefficients.resize(problem.design.cols());
  fit.coefficients[0] = problem.family.start(problem.family.interior(mean));
  fit.kept = basis.kept();
  fit.null_space = basis.null_space();
  fit.root = basis.root();
  fit.curvature = 1;
  return fit;
}

// The fit to evenly spread rows; nothing, if the problem is too small to gain
// from that.
std::optional<GlmFit> fit_to_sample(const GlmProblem& problem,
                                    const double* weights, const Poll& poll) {
  const Design& design = problem.design;
  const Index active = std::count_if(weights, weights + design.rows(),
                                     [](double weight) { return weight > 0; });
  const Index thinning =
      active /
      std::max(std::clamp(active / 16, kLeastGuideRows, kAmpleGuideRows),
               kGuideRowsPerColumn * design.cols());
  if (thinning < kLeastThinning) return std::nullopt;
  std::vector<Index> rows;
  for (Index first = 0; first + kRun <= design.rows();
       first += kRun * thinning) {
    for (Index i = first; i < first + kRun; ++i) {
      if (weights[i] > 0) rows.push_back(i);
    }
  }
  const auto size = static_cast<Index>(rows.size());
  Matrix columns(size, design.cols());
  Design sample(size, design.has_intercept());
  for (Index j = design.has_intercept() ? 1 : 0; j < design.cols(); ++j) {
    design.column(j).gather(rows.data(), size, columns.col(j));
    sample.add_column(Column(columns.col(j)));
  }
  const auto pick = [&](const double* values) {
    Vector picked(size);
    for (Index i = 0; values != nullptr && i < size; ++i) {
      picked[i] = values[rows[i]];
    }
    return picked;
  };
  const Vector y = pick(problem.y);
  const Vector offset = pick(problem.offset);
  return solve_damped({sample, problem.family, y.data(), offset.data()},
                      pick(weights).data(), poll);
}

GlmFit fit_alone(const GlmProblem& problem, const double* weights,
                 Precision precision, int threads, const Poll& poll) {
  if (problem.family.canonical() != Canonical::kNone) {
    auto guide = fit_to_sample(problem, weights, poll);
    if (!guide) guide = fit_intercept(problem, weights, poll);
    auto fit = std::move(
        refine(problem, weights, 1, *guide, precision, threads, poll)[0]);
    if (fit) return *std::move(fit);
  }
  return solve_damped(problem, weights, poll);
}

}  // namespace

std::vector<GlmFit> fit_glms(const GlmProblem& problem, const double* weights,
                             Index fits, int threads,
                             const Poll& check_interrupt) {
  std::vector<GlmFit> results(fits);
  if (fits == 0) return results;
  results[0] = fit_alone(problem, weights, Precision::kWithRoot, threads,
                         check_interrupt);

  // Replicates and folds lie near one another, so the first guides the rest.
  const Index rows = problem.design.rows();
  // The groups are even in number, so that two threads finish together.
  const Index groups =
      fits > 2 ? 2 * ((fits - 2) / (2 * kGroup) + 1) : fits - 1;
  const auto fit_group = [&](Index group, const Poll& poll) {
    constexpr Precision kEnough = Precision::kCoefficients;
    const Index first = 1 + (fits - 1) * group / groups;
    const Index count = 1 + (fits - 1) * (group + 1) / groups - first;
    const double* own = weights + first * rows;
    auto found = refine(problem, own, count, results[0], kEnough, 1, poll);
    for (Index k = 0; k < count; ++k) {
      std::optional<GlmFit>& fit = found[k];
      results[first + k] =
          fit ? *std::move(fit)
              : fit_alone(problem, own + k * rows, kEnough, 1, poll);
    }
  };
  for_each_column(groups, worth_threads(threads, fits * rows), check_interrupt,
                  fit_group);
  return results;
}

}  // namespace transportpred
