#include "folds.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "predict.h"

namespace transportpred {
namespace {

struct Unit {
  bool has_source = false;
  bool has_target = false;
  Index events = 0;
  double draw = 0;
  Index number = 0;

  auto key() const {
    return std::make_tuple(!has_source, has_target, events, draw, number);
  }
};

}  // namespace

void deal_folds(const FoldRows& rows, const double* draws, int folds,
                int* fold) {
  std::vector<Unit> units(rows.units);
  for (Index i = 0; i < rows.size; ++i) {
    Unit& unit = units[rows.unit[i] - 1];
    (rows.in_source[i] != 0 ? unit.has_source : unit.has_target) = true;
    unit.events += rows.event[i];
  }
  Index in_source = 0;
  for (Index u = 0; u < rows.units; ++u) {
    units[u].draw = draws[u];
    units[u].number = u;
    in_source += units[u].has_source ? 1 : 0;
  }
  std::sort(units.begin(), units.end(),
            [](const Unit& a, const Unit& b) { return a.key() < b.key(); });
  const Index count = std::clamp<Index>(in_source, 1, folds);
  std::vector<int> dealt(rows.units);
  for (Index u = 0; u < rows.units; ++u) {
    dealt[units[u].number] = static_cast<int>(u % count) + 1;
  }
  for (Index i = 0; i < rows.size; ++i) fold[i] = dealt[rows.unit[i] - 1];
}

void predict_held_out(const GlmProblem& problem, const double* weights,
                      const int* fold, int threads, const Poll& poll,
                      double* eta) {
  const Index rows = problem.design.rows();
  if (rows == 0) return;
  const int folds = *std::max_element(fold, fold + rows);
  Matrix columns(rows, folds);
  for (int k = 0; k < folds; ++k) {
    for (Index i = 0; i < rows; ++i) {
      columns(i, k) = fold[i] == k + 1 ? 0.0 : weights[i];
    }
  }
  const std::vector<GlmFit> fits =
      fit_glms(problem, columns.col(0), folds, threads, poll);
  std::vector<LinearRule> rules(folds);
  for (int k = 0; k < folds; ++k) {
    if (fits[k].converged) {
      rules[k] = {fits[k].center.data(), fits[k].coefficients.data()};
    }
  }
  // The weights are spent, and their storage takes the predictions.
  predict_links(problem.design, rules, problem.offset, threads, poll,
                columns.col(0));
  for (Index i = 0; i < rows; ++i) {
    eta[i] = fold[i] > 0 ? columns(i, fold[i] - 1)
                         : std::numeric_limits<double>::quiet_NaN();
  }
}

}  // namespace transportpred
