#include <vector>

#include "bindings.h"
#include "core/folds.h"
#include "core/glm.h"
#include "core/kernels.h"
#include "core/masses.h"
#include "core/parallel.h"
#include "core/predict.h"
#include "core/simd.h"

namespace tp = transportpred;

namespace {

// Null if it has none.
const double* offset_of(const Rcpp::List& design) {
  SEXP offset = design["offset"];
  if (Rf_isNull(offset)) return nullptr;
  return doubles(offset, Rcpp::as<tp::Index>(design["rows"]));
}

tp::Family as_family(const Rcpp::List& family) {
  return {family["distribution"], family["link"]};
}

// Borrows from what cpp_fit_glm() gave.
std::vector<tp::LinearRule> as_rules(const Rcpp::List& fits,
                                     const tp::Design& x) {
  std::vector<tp::LinearRule> rules(fits.size());
  for (tp::Index j = 0; j < fits.size(); ++j) {
    const Rcpp::List fit = fits[j];
    if (Rcpp::as<bool>(fit["converged"])) {
      rules[j] = {doubles(fit["center"], x.cols()),
                  doubles(fit["centered"], x.cols())};
    }
  }
  return rules;
}

Rcpp::NumericMatrix column_for_each(const Rcpp::List& fits,
                                    const tp::Design& x) {
  return new_matrix(x.rows(), fits.size());
}

Rcpp::NumericVector one_based(const std::vector<tp::Index>& positions) {
  Rcpp::NumericVector result(positions.begin(), positions.end());
  for (double& position : result) ++position;
  return result;
}

Rcpp::List as_list(const tp::GlmFit& fit) {
  return Rcpp::List::create(
      Rcpp::Named("converged") = fit.converged,
      Rcpp::Named("center") = fit.center,
      Rcpp::Named("centered") = fit.coefficients,
      Rcpp::Named("kept") = one_based(fit.kept),
      Rcpp::Named("null_space") = as_matrix(fit.null_space),
      Rcpp::Named("root") = as_matrix(fit.root),
      Rcpp::Named("separated") = one_based(fit.separated),
      Rcpp::Named("drift") = fit.drift);
}

}  // namespace

// One fit per column of `weights`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_glm(const Rcpp::List& design, const Rcpp::NumericVector& y,
                       const Rcpp::NumericMatrix& weights,
                       const Rcpp::List& family, int threads) {
  const tp::Design x = as_design(design);
  const tp::Index rows = x.rows();
  if (y.size() != rows || weights.nrow() != rows) {
    Rcpp::stop("outcome and weights must match the design's rows");
  }
  const tp::Family likelihood = as_family(family);
  const tp::GlmProblem problem{x, likelihood, y.begin(), offset_of(design)};
  const std::vector<tp::GlmFit> fits = tp::fit_glms(
      problem, weights.begin(), weights.ncol(), threads, interrupt_poll());
  Rcpp::List columns(weights.ncol());
  for (int i = 0; i < weights.ncol(); ++i) columns[i] = as_list(fits[i]);
  return columns;
}

// See tp::predict_held_out().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_glm_held_out(const Rcpp::List& design,
                                     const Rcpp::NumericVector& y,
                                     const Rcpp::NumericVector& weights,
                                     const Rcpp::IntegerVector& fold,
                                     const Rcpp::List& family, int threads) {
  const tp::Design x = as_design(design);
  const tp::Index rows = x.rows();
  if (y.size() != rows || weights.size() != rows || fold.size() != rows) {
    Rcpp::stop("outcome, weights and folds must match the design's rows");
  }
  const tp::Family likelihood = as_family(family);
  Rcpp::NumericMatrix eta = Rcpp::no_init(static_cast<int>(rows), 1);
  tp::predict_held_out({x, likelihood, y.begin(), offset_of(design)},
                       weights.begin(), fold.begin(), threads, interrupt_poll(),
                       eta.begin());
  return eta;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_glm_links(const Rcpp::List& design,
                                  const Rcpp::List& fits, int threads) {
  const tp::Design x = as_design(design);
  Rcpp::NumericMatrix eta = column_for_each(fits, x);
  tp::predict_links(x, as_rules(fits, x), offset_of(design), threads,
                    interrupt_poll(), eta.begin());
  return eta;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_glm_risks(const Rcpp::List& design,
                                  const Rcpp::List& fits, int threads) {
  const tp::Design x = as_design(design);
  Rcpp::NumericMatrix risks = column_for_each(fits, x);
  tp::predict_risks(x, as_rules(fits, x), offset_of(design), threads,
                    interrupt_poll(), risks.begin());
  return risks;
}

// plogis(), in the shape of `eta`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_risks(const Rcpp::NumericMatrix& eta) {
  Rcpp::NumericMatrix risks = new_matrix(eta.nrow(), eta.ncol());
  tp::simd().risks(eta.begin(), eta.size(), risks.begin());
  return risks;
}

// See tp::predict_odds(). A row that is separated has odds of 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_glm_odds(const Rcpp::List& design,
                                 const Rcpp::List& fits, int rows, double own,
                                 int threads) {
  const tp::Design x = as_design(design);
  if (rows < 0 || rows > x.rows()) Rcpp::stop("the design lacks those rows");
  Rcpp::NumericMatrix odds = column_for_each(fits, x);
  tp::predict_odds(x, as_rules(fits, x), rows, own, threads, interrupt_poll(),
                   odds.begin());
  for (int j = 0; j < odds.ncol(); ++j) {
    const Rcpp::NumericVector separated = Rcpp::List(fits[j])["separated"];
    for (const double row : separated) {
      if (row <= rows) odds(static_cast<int>(row) - 1, j) = own;
    }
  }
  return odds;
}

// by * (X - center) %*% solve(information, gradient), for the information of
// `fit`. `by` is 0 past its end, and a row where it is 0 may be missing.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_glm_leverage(const Rcpp::List& design,
                                     const Rcpp::List& fit,
                                     const Rcpp::NumericVector& gradient,
                                     const Rcpp::NumericVector& by) {
  const tp::Design x = as_design(design);
  const Rcpp::NumericMatrix root = fit["root"];
  if (root.nrow() != x.cols()) Rcpp::stop("the fit must match the design");
  const double* slope = doubles(gradient, x.cols());
  tp::Vector direction(x.cols());
  for (tp::Index k = 0; k < root.ncol(); ++k) {
    const double* column = root.begin() + k * x.cols();
    tp::add_scaled(tp::dot(column, slope, x.cols()), column, direction.data(),
                   x.cols());
  }
  if (by.size() > x.rows()) Rcpp::stop("the design lacks those rows");
  Rcpp::NumericVector change(x.rows());
  double* out = change.begin();
  x.multiply(doubles(fit["center"], x.cols()), direction.data(), 0, by.size(),
             out);
  const double* factor = by.begin();
  for (tp::Index i = 0; i < by.size(); ++i) {
    out[i] = factor[i] == 0 ? 0.0 : factor[i] * out[i];
  }
  return change;
}

// Each row's derivative of the log likelihood in its linear predictor; 0 if it
// has no weight. It ends with the last row that has.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_glm_score(const Rcpp::List& design,
                                  const Rcpp::List& fit,
                                  const Rcpp::NumericVector& y,
                                  const Rcpp::NumericVector& weights,
                                  const Rcpp::List& family) {
  const tp::Design x = as_design(design);
  const double* weight = doubles(weights, x.rows());
  const tp::Index rows = tp::extent(weight, x.rows());
  Rcpp::NumericVector score = new_vector(rows);
  double* out = score.begin();
  x.multiply(doubles(fit["center"], x.cols()),
             doubles(fit["centered"], x.cols()), 0, rows, out);
  if (const double* offset = offset_of(design))
    tp::add_scaled(1, offset, out, rows);
  as_family(family).scores(doubles(y, x.rows()), out, rows, out);
  for (tp::Index i = 0; i < rows; ++i) out[i] = weight[i] == 0 ? 0.0 : out[i];
  return score;
}

// One regression for each column of `total` and `response`; see fit_masses().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_masses(const Rcpp::List& design,
                          const Rcpp::NumericMatrix& total,
                          const Rcpp::NumericMatrix& response, bool logistic,
                          int threads) {
  const tp::Design x = as_design(design);
  const double* offset = offset_of(design);
  const int count = total.ncol();
  const double* totals = doubles(total, x.rows() * count);
  const double* responses = doubles(response, x.rows() * count);
  std::vector<tp::MassFit> fits(count);
  const auto fit = [&](tp::Index j, const tp::Poll& poll) {
    const tp::Index first = j * x.rows();
    // Replicates lie near one another, so the first guides the rest.
    fits[j] =
        tp::fit_masses({x, offset, totals + first, responses + first, logistic},
                       fits[0], poll);
  };
  if (count > 0) fit(0, interrupt_poll());
  tp::for_each_column(
      count - 1, tp::worth_threads(threads, total.size()), interrupt_poll(),
      [&](tp::Index later, const tp::Poll& poll) { fit(later + 1, poll); });
  Rcpp::List results(count);
  for (int j = 0; j < count; ++j) {
    results[j] =
        Rcpp::List::create(Rcpp::Named("coefficients") = fits[j].coefficients,
                           Rcpp::Named("root") = as_matrix(fits[j].root));
  }
  return results;
}

// The sets of inner loops that this processor runs, the widest first.
// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_simd_names() { return tp::simd_names(); }

// Lets tests run each of those.
// [[Rcpp::export(rng = false)]]
void cpp_use_simd(const std::string& name) { tp::use_simd(name); }
