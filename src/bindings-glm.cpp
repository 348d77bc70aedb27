#include <Rcpp/Lightest>

#include <vector>

#include "core/glm.h"
#include "core/simd.h"

namespace tp = transportpred;

namespace {

// Borrows the columns of a design made by new_design() in R.
tp::Design as_design(const Rcpp::List& design) {
  const auto rows = Rcpp::as<tp::Index>(design["rows"]);
  tp::Design view(rows, Rcpp::as<bool>(design["intercept"]));
  const Rcpp::List blocks = design["blocks"];
  for (SEXP block : blocks) {
    if (TYPEOF(block) != REALSXP || Rf_nrows(block) != rows) {
      Rcpp::stop("a design block must be double, with one row per design row");
    }
    for (tp::Index first = 0; first < Rf_xlength(block); first += rows) {
      view.add_column(REAL(block) + first);
    }
  }
  return view;
}

Rcpp::NumericMatrix as_matrix(const tp::Matrix& values) {
  return {static_cast<int>(values.rows()), static_cast<int>(values.cols()),
          values.values().begin()};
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

// One fit per column of `weights`. An empty `offset` is no offset.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_glm(const Rcpp::List& design, const Rcpp::NumericVector& y,
                       const Rcpp::NumericVector& offset,
                       const Rcpp::NumericMatrix& weights,
                       const std::string& distribution, const std::string& link,
                       int threads) {
  const tp::Design x = as_design(design);
  const tp::Index rows = x.rows();
  if (y.size() != rows || weights.nrow() != rows ||
      (offset.size() != 0 && offset.size() != rows)) {
    Rcpp::stop("outcome, offset and weights must match the design's rows");
  }
  const tp::Family family(distribution, link);
  const tp::GlmProblem problem{x, family, y.begin(),
                               offset.size() == 0 ? nullptr : offset.begin()};
  Rcpp::NumericMatrix eta = Rcpp::no_init(weights.nrow(), weights.ncol());
  const std::vector<tp::GlmFit> fits =
      tp::fit_glms(problem, weights.begin(), weights.ncol(), threads,
                   Rcpp::checkUserInterrupt, eta.begin());

  Rcpp::List columns(weights.ncol());
  for (int i = 0; i < weights.ncol(); ++i) columns[i] = as_list(fits[i]);
  return Rcpp::List::create(Rcpp::Named("eta") = eta,
                            Rcpp::Named("columns") = columns);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_design_product(
    const Rcpp::List& design, const Rcpp::NumericVector& center,
    const Rcpp::NumericVector& coefficients) {
  const tp::Design x = as_design(design);
  if (center.size() != x.cols() || coefficients.size() != x.cols()) {
    Rcpp::stop("centre and coefficients must match the design's columns");
  }
  Rcpp::NumericVector product(x.rows());
  x.multiply(center.begin(), coefficients.begin(), product.begin());
  return product;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_design_crossproduct(const Rcpp::List& design,
                                            const Rcpp::NumericVector& center,
                                            const Rcpp::NumericVector& values) {
  const tp::Design x = as_design(design);
  if (center.size() != x.cols() || values.size() != x.rows()) {
    Rcpp::stop("centre and values must match the design");
  }
  Rcpp::NumericVector product(x.cols());
  x.multiply_transposed(center.begin(), values.begin(), product.begin());
  return product;
}

// Each row's derivative of the log likelihood in its linear predictor.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_glm_score(const Rcpp::NumericVector& y,
                                  const Rcpp::NumericVector& eta,
                                  const std::string& distribution,
                                  const std::string& link) {
  if (y.size() != eta.size()) Rcpp::stop("y and eta must have one length");
  const tp::Family family(distribution, link);
  Rcpp::NumericVector score(y.size());
  for (tp::Index i = 0; i < y.size(); ++i) {
    score[i] = family.evaluate(y[i], eta[i]).score;
  }
  return score;
}

// Lets tests run the portable loops too. Returns the name of those now in use.
// [[Rcpp::export(rng = false)]]
std::string cpp_use_portable_simd(bool portable) {
  tp::use_portable_simd(portable);
  return tp::simd().name;
}
