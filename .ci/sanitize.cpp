// Drives the core through random and degenerate problems, for the sanitizers.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <utility>

#include "../src/core/auc.h"
#include "../src/core/estimator.h"
#include "../src/core/folds.h"
#include "../src/core/form.h"
#include "../src/core/glm.h"
#include "../src/core/masses.h"
#include "../src/core/matching.h"
#include "../src/core/order.h"
#include "../src/core/parallel.h"
#include "../src/core/pieces.h"
#include "../src/core/predict.h"
#include "../src/core/resample.h"
#include "../src/core/scan.h"
#include "../src/core/select.h"
#include "../src/core/summary.h"

namespace tp = transportpred;

namespace {

constexpr tp::Index kReplicates = 6;

constexpr std::pair<const char*, const char*> kFamilies[] = {
    {"gaussian", "identity"}, {"gaussian", "log"},     {"binomial", "logit"},
    {"binomial", "probit"},   {"binomial", "cloglog"}, {"binomial", "cauchit"},
    {"binomial", "log"},      {"poisson", "log"},      {"poisson", "sqrt"},
    {"Gamma", "inverse"},     {"Gamma", "identity"},   {"entropy", "logit"}};

// Columns that are ordinary, constant, collinear, badly scaled or separating.
tp::Matrix random_columns(const tp::Vector& y, std::mt19937& engine) {
  const auto rows = static_cast<tp::Index>(y.size());
  tp::Matrix x(rows, engine() % 6);
  std::normal_distribution<double> normal;
  for (tp::Index j = 0; j < x.cols(); ++j) {
    const auto kind = engine() % 8;
    for (tp::Index i = 0; i < rows; ++i) {
      const double z = normal(engine);
      const double kinds[] = {z, z, z, 0, 2 * x(i, 0), z + 1e9, z * 1e45, y[i]};
      x(i, j) = kinds[kind];
    }
  }
  return x;
}

void estimate(const double* row_weights, const tp::Vector& y,
              const double* fitted) {
  const auto size = static_cast<tp::Index>(y.size());
  const tp::Vector ones(size, 1.0);
  tp::Matrix out(size, 1);
  tp::Vector joined(fitted, fitted + size);
  if (tp::has_ties(fitted, size)) tp::join_ties(joined.data(), size);
  std::vector<int> ranking(size);
  tp::rank_rows(fitted, size, ranking.data());
  const tp::RankedMasses masses{size, ranking.data(), y.data(), row_weights};
  tp::Vector slopes(size);
  tp::auc_slopes(masses, tp::auc(masses), out.col(0), slopes.data());
  for (const double* weight :
       {ones.data(), static_cast<const double*>(nullptr)}) {
    const tp::EstimatorRows rows{size,   row_weights, ones.data(), weight,
                                 weight, y.data(),    fitted,      true};
    tp::estimator_mass(rows, out.col(0));
    tp::estimator_total(rows, nullptr);
  }
}

// The design's columns, and bins that only the leading rows have.
void sum_form(const tp::Design& design, const tp::Vector& y,
              std::mt19937& engine) {
  const tp::Index rows = design.rows();
  const tp::BasisTerm dense{rows,    design.cols(), design.columns(),
                            nullptr, nullptr,       {y.data(), y.data()}};
  const int bins = engine() % 2 == 0 ? 3 : 300;
  std::vector<int> bin(rows / 2 + 1);
  for (int& own : bin) own = static_cast<int>(engine() % bins) + 1;
  const tp::BasisTerm steps{rows / 2, bins, {}, nullptr, bin.data(), {}};
  const tp::Form form({dense, steps}, 3, [] {});
  constexpr tp::Index kColumns = 5;
  const tp::Vector coefficients(form.width() * kColumns, 0.5);
  tp::Vector values(rows * kColumns);
  form.gram();
  form.cross(tp::Form({dense}, 1, [] {}));
  form.values(coefficients.data(), kColumns, rows, values.data());
  form.add_row_squares(coefficients.data(), kColumns, values.data());
  form.powers(coefficients.data(), kColumns, y.data());
}

void sum_pieces(const tp::Design& design, const tp::Vector& y) {
  const tp::Index rows = design.rows();
  std::vector<tp::PieceProduct> terms;
  tp::Vector out(2 * rows + 3);
  for (tp::Index j = 0; j < design.cols(); ++j) {
    terms.push_back(
        {{design.column(j), -1, 1, 0}, {design.column(0), 0, 2, 1}});
    if (rows == 0) continue;
    tp::term_values(terms.back(), rows, out.data());
    tp::Vector spare(rows);
    const double* x = design.column(j).read(0, rows, spare.data());
    constexpr double kShares[] = {0, 0.4, 1};
    tp::quantiles(x, rows, kShares, 3, out.data());
    tp::spline_bends(x, rows, {-1, 0, 1, 2}, out.data());
  }
  tp::select_terms(tp::sum_terms(terms, (design.cols() + 1) / 2, y.data(),
                                 y.data(), rows, 3, [] {}),
                   design.cols() / 2, 0.1, 3);
}

void cross_validate(const tp::GlmProblem& problem, const double* weights,
                    std::mt19937& engine) {
  const tp::Index rows = problem.design.rows();
  const tp::Index units = rows / 2 + 1;
  std::vector<int> unit(rows), flag(rows), fold(rows);
  for (tp::Index i = 0; i < rows; ++i) {
    unit[i] = static_cast<int>(engine() % units) + 1;
    flag[i] = static_cast<int>(engine() % 2);
  }
  tp::Vector values(std::max(rows, units));
  for (double& draw : values) draw = engine() % 100;
  tp::deal_folds({rows, unit.data(), flag.data(), flag.data(), units},
                 values.data(), 3, fold.data());
  if (rows > 0) fold[0] = 0;
  tp::predict_held_out(
      problem, weights, fold.data(), 3, [] {}, values.data());
}

// Returns the number of replicates whose fit converged.
int run_problem(unsigned seed) {
  std::mt19937 engine(seed);
  constexpr tp::Index kSizes[] = {0, 1, 2, 3, 40, 255, 256, 257, 900};
  // A few are large enough to be fitted from a sample of their rows.
  const tp::Index rows =
      seed % 50 == 2 ? 60000 : kSizes[engine() % std::size(kSizes)];
  const auto [distribution, link] = kFamilies[seed % std::size(kFamilies)];
  tp::Vector y(rows);
  tp::Vector counts(rows);
  for (tp::Index i = 0; i < rows; ++i) {
    y[i] = engine() % 2 + (distribution[0] == 'G' ? 0.5 : 0.0);
    counts[i] = seed % 3 == 0 ? 1 + engine() % 100 : 1;
  }
  const tp::Matrix x = random_columns(y, engine);
  tp::Design design(rows, seed % 5 != 0);
  for (tp::Index j = 0; j < x.cols(); ++j)
    design.add_column(tp::Column(x.col(j)));
  std::vector<int> codes(rows);
  for (int& code : codes) code = static_cast<int>(engine() % 4);
  for (int level = 1; seed % 4 < 2 && level < 3; ++level)
    design.add_column({codes.data(), level});

  for (tp::Index j = 0; rows > 1 && j < x.cols(); ++j) {
    const tp::Covariate covariate{rows, rows / 2, x.col(j), y.data(),
                                  counts.data()};
    tp::histogram(covariate, 16);
    if (rows < 1000) tp::scan(covariate, counts.data(), {0.5, 0, 5, 100, 1});
  }
  const auto paths = tp::simd_names();
  tp::use_simd(paths[seed / std::size(kFamilies) % paths.size()]);
  if (rows > 0 && rows < 300) {
    const tp::Points points{x.cols() > 0 ? rows : 1, x.cols(), x.col(0),
                            counts.data()};
    tp::spread_by_kernel(points, points, 0.5, 3, [] {});
    tp::find_neighbours(points, points, 3, 3, [] {});
  }
  sum_form(design, y, engine);
  sum_pieces(design, y);
  if (design.cols() > 0 && rows < 1000) {
    tp::fit_masses({design, nullptr, counts.data(), y.data(), seed % 2 == 0},
                   {}, [] {});
  }

  tp::Matrix weights(rows, kReplicates);
  tp::Matrix eta(rows, kReplicates);
  for (tp::Index j = 0; j < kReplicates; ++j) {
    tp::resample({{rows / 2, rows - rows / 2}, counts.data()}, seed, j,
                 weights.col(j));
  }
  const tp::Family family(distribution, link);
  const tp::GlmProblem problem{design, family, y.data(),
                               seed % 7 == 0 ? y.data() : nullptr};
  const std::vector<tp::GlmFit> fits =
      tp::fit_glms(problem, weights.col(0), kReplicates, 3, [] {});
  std::vector<tp::LinearRule> rules;
  for (const tp::GlmFit& fit : fits) {
    rules.push_back(
        {fit.center.data(), fit.converged ? fit.coefficients.data() : nullptr});
  }
  tp::predict_odds(
      design, rules, rows / 2, 1, 3, [] {}, eta.col(0));
  tp::predict_risks(
      design, rules, problem.offset, 3, [] {}, eta.col(0));
  tp::predict_links(
      design, rules, problem.offset, 3, [] {}, eta.col(0));
  for (tp::Index j = 0; j < kReplicates; ++j) {
    estimate(weights.col(j), y, eta.col(j));
  }
  cross_validate(problem, weights.col(0), engine);
  int converged = 0;
  for (const tp::GlmFit& fit : fits) converged += fit.converged ? 1 : 0;
  return converged;
}

// Tasks that would never end must stop when the caller is interrupted.
bool stops_when_interrupted() {
  try {
    tp::for_each_column(
        4, 2, [] { throw std::runtime_error("interrupt"); },
        [](tp::Index, const tp::Poll& poll) {
          for (;;) poll();
        });
  } catch (const std::runtime_error&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  int converged = 0;
  for (unsigned seed = 0; seed < 600; ++seed) converged += run_problem(seed);
  std::printf("%d of %td fits converged\n", converged, 600 * kReplicates);
  return converged > 0 && stops_when_interrupted() ? 0 : 1;
}
