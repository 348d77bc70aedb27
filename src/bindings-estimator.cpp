#include <algorithm>
#include <cmath>

#include "bindings.h"
#include "core/estimator.h"
#include "core/folds.h"
#include "core/kernels.h"
#include "core/parallel.h"
#include "core/resample.h"

namespace tp = transportpred;

namespace {

// A column of a block. One vector serves every column, and NULL is absent.
const double* column_of(SEXP block, tp::Index rows, tp::Index column) {
  if (Rf_isNull(block)) return nullptr;
  const tp::Index first = Rf_xlength(block) == rows ? 0 : column * rows;
  if (TYPEOF(block) != REALSXP || first + rows > Rf_xlength(block)) {
    Rcpp::stop("an estimator's input must be double, with a value per row");
  }
  return REAL(block) + first;
}

// Borrows one column of the inputs made by estimator_inputs() in R.
tp::EstimatorRows as_rows(const Rcpp::List& inputs, tp::Index column) {
  const tp::Index size = Rf_nrows(inputs["row_weights"]);
  return {size,
          column_of(inputs["row_weights"], size, column),
          column_of(inputs["in_target"], size, column),
          column_of(inputs["weights"], size, column),
          column_of(inputs["model_weights"], size, column),
          column_of(inputs["response"], size, column),
          column_of(inputs["fitted"], size, column),
          Rcpp::as<bool>(inputs["normalize"])};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_estimator_mass(const Rcpp::List& inputs) {
  SEXP row_weights = inputs["row_weights"];
  Rcpp::NumericMatrix mass =
      new_matrix(Rf_nrows(row_weights), Rf_ncols(row_weights));
  for (tp::Index column = 0; column < mass.ncol(); ++column) {
    tp::estimator_mass(as_rows(inputs, column),
                       mass.begin() + column * mass.nrow());
  }
  return mass;
}

// colSums(k * cpp_estimator_mass(inputs)), for `k` by row or one number.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_estimator_total(const Rcpp::List& inputs,
                                        const Rcpp::NumericVector& k,
                                        int threads) {
  const int columns = Rf_ncols(inputs["row_weights"]);
  std::vector<tp::EstimatorRows> analyses(columns);
  for (int j = 0; j < columns; ++j) analyses[j] = as_rows(inputs, j);
  const tp::Index rows = Rf_nrows(inputs["row_weights"]);
  const double* by_row = k.size() == 1 ? nullptr : column_of(k, rows, 0);
  const double factor = k.size() == 1 ? k[0] : 1.0;
  Rcpp::NumericVector totals(columns);
  double* out = totals.begin();
  tp::for_each_column(columns, tp::worth_threads(threads, rows * columns / 10),
                      interrupt_poll(), [&](tp::Index j, const tp::Poll&) {
                        out[j] =
                            factor * tp::estimator_total(analyses[j], by_row);
                      });
  return totals;
}

// The weights of a tailored fit, in the shape of `weights`: those to a `power`
// in the first `sources` rows, times the row weights. Source rows unlike any
// target row keep a vanishing weight. It moves no other coefficient, and lets a
// level that only the source has be estimated.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_tailoring_weights(const Rcpp::NumericVector& weights,
                                          int sources, double power,
                                          SEXP row_weights) {
  const tp::Index rows = Rf_nrows(weights);
  if (sources < 1 || sources > rows) Rcpp::stop("no such rows");
  Rcpp::NumericVector result = Rcpp::clone(weights);
  for (tp::Index j = 0; j < weights.size() / rows; ++j) {
    double* out = result.begin() + j * rows;
    std::fill(out + sources, out + rows, 0.0);
    for (tp::Index i = 0; power != 1 && i < sources; ++i) {
      out[i] = power == 0 ? 1.0 : std::pow(out[i], power);
    }
    const double floor =
        1e-11 * tp::total(out, sources) / static_cast<double>(sources);
    std::replace(out, out + sources, 0.0, floor);
    tp::multiply(out, column_of(row_weights, rows, j), out, sources);
  }
  return result;
}

// A column of bootstrap multipliers per replicate number.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_resample(const Rcpp::IntegerVector& sizes,
                                 const Rcpp::NumericVector& counts, int seed,
                                 const Rcpp::IntegerVector& replicates,
                                 int threads = 1) {
  const tp::Strata strata{{sizes.begin(), sizes.end()}, counts.begin()};
  const int units = std::accumulate(sizes.begin(), sizes.end(), 0);
  if (counts.size() != units) Rcpp::stop("strata must cover the units");
  const auto columns = static_cast<int>(replicates.size());
  Rcpp::NumericMatrix multipliers = new_matrix(units, columns);
  const int* number = replicates.begin();
  double* out = multipliers.begin();
  tp::for_each_column(columns, tp::worth_threads(threads, multipliers.size()),
                      interrupt_poll(), [&](tp::Index j, const tp::Poll&) {
                        tp::resample(strata, seed, number[j], out + j * units);
                      });
  return multipliers;
}

// See tp::deal_folds(). `draws` may outnumber the units.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_deal_folds(const Rcpp::IntegerVector& unit,
                                   const Rcpp::LogicalVector& in_source,
                                   const Rcpp::LogicalVector& event,
                                   const Rcpp::NumericVector& draws,
                                   int folds) {
  const tp::Index size = unit.size();
  if (size == 0 || in_source.size() != size || event.size() != size) {
    Rcpp::stop("each row needs a unit and its flags");
  }
  const auto [least, most] = std::minmax_element(unit.begin(), unit.end());
  if (*least < 1 || *most > draws.size()) Rcpp::stop("each unit needs a draw");
  Rcpp::IntegerVector fold = Rcpp::no_init(size);
  tp::deal_folds({size, unit.begin(), in_source.begin(), event.begin(), *most},
                 draws.begin(), folds, fold.begin());
  return fold;
}
