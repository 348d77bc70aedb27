#include <algorithm>
#include <utility>
#include <vector>

#include "bindings.h"
#include "core/kernels.h"
#include "core/pieces.h"
#include "core/select.h"
#include "core/summary.h"

namespace tp = transportpred;

namespace {

// From column_pieces() in R, for a design with an intercept.
std::vector<tp::PieceProduct> as_terms(const tp::Design& design,
                                       const Rcpp::List& pieces,
                                       const Rcpp::IntegerMatrix& terms) {
  const Rcpp::IntegerVector column = pieces["column"];
  const double* low = doubles(pieces["low"], column.size());
  const double* high = doubles(pieces["high"], column.size());
  const double* center = doubles(pieces["center"], column.size());
  const auto piece = [&](int position) -> tp::Piece {
    const int j = position - 1;
    if (j < 0 || j >= column.size() || column[j] >= design.cols()) {
      Rcpp::stop("no such piece");
    }
    return {design.column(column[j]), low[j], high[j], center[j]};
  };
  std::vector<tp::PieceProduct> products(terms.nrow());
  for (int i = 0; i < terms.nrow(); ++i) {
    products[i] = {piece(terms(i, 0)), piece(terms(i, 1))};
  }
  return products;
}

}  // namespace

// Describes the first `rows` of each column but the intercept.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_design_quantiles(const Rcpp::List& design, int rows,
                                const Rcpp::NumericVector& shares) {
  const tp::Design x = as_design(design);
  if (rows < 1 || rows > x.rows() || !x.has_intercept()) {
    Rcpp::stop("the design lacks those rows");
  }
  const auto columns = static_cast<int>(x.cols() - 1);
  Rcpp::NumericMatrix quantiles(static_cast<int>(shares.size()), columns);
  Rcpp::NumericVector means(columns);
  tp::Vector spare(rows);
  for (int j = 0; j < columns; ++j) {
    const double* column = x.column(j + 1).read(0, rows, spare.data());
    means[j] = tp::total(column, rows) / rows;
    tp::quantiles(column, rows, shares.begin(), shares.size(),
                  &quantiles(0, j));
  }
  return Rcpp::List::create(Rcpp::Named("quantiles") = quantiles,
                            Rcpp::Named("means") = means);
}

// See tp::sum_terms().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_term_sums(const Rcpp::List& design, const Rcpp::List& pieces,
                         const Rcpp::IntegerMatrix& terms, int leading,
                         const Rcpp::NumericVector& by,
                         const Rcpp::NumericVector& weights, int threads) {
  const tp::Design x = as_design(design);
  if (leading < 1 || leading > terms.nrow()) Rcpp::stop("no such terms");
  const tp::TermSums sums = tp::sum_terms(
      as_terms(x, pieces, terms), leading, doubles(by, x.rows()),
      doubles(weights, x.rows()), x.rows(), threads, interrupt_poll());
  return Rcpp::List::create(Rcpp::Named("totals") = sums.totals,
                            Rcpp::Named("products") = as_matrix(sums.products));
}

// See tp::select_terms(). Positions count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_select_terms(const Rcpp::List& sums, int given,
                                     double threshold, int room) {
  const Rcpp::NumericVector totals = sums["totals"];
  const tp::Index size = totals.size();
  if (given > size || !(threshold > 0)) Rcpp::stop("no such test");
  tp::TermSums own{{totals.begin(), totals.end()}, tp::Matrix(size, size)};
  std::copy_n(doubles(sums["products"], size * size), size * size,
              own.products.col(0));
  const auto chosen = tp::select_terms(std::move(own), given, threshold, room);
  Rcpp::IntegerVector positions(chosen.begin(), chosen.end());
  for (int& position : positions) ++position;
  return positions;
}

// The values of the first term.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_term_values(const Rcpp::List& design,
                                    const Rcpp::List& pieces,
                                    const Rcpp::IntegerMatrix& terms) {
  const tp::Design x = as_design(design);
  Rcpp::NumericVector values = new_vector(x.rows());
  tp::term_values(as_terms(x, pieces, terms).at(0), x.rows(), values.begin());
  return values;
}

// The columns of spline_bends() in R, for three or more increasing knots.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_spline_bends(const Rcpp::NumericVector& x,
                                     const Rcpp::NumericVector& knots) {
  if (knots.size() < 3) Rcpp::stop("a spline needs three knots");
  Rcpp::NumericMatrix bends = new_matrix(x.size(), knots.size() - 2);
  tp::spline_bends(x.begin(), x.size(), {knots.begin(), knots.end()},
                   bends.begin());
  return bends;
}
