#include "bindings.h"
#include "core/smoothing.h"

namespace tp = transportpred;

namespace {

// Borrows the `x` and `mass` of sites made by occupied_sites() in R.
tp::Points as_points(const Rcpp::List& sites) {
  SEXP x = sites["x"];
  SEXP mass = sites["mass"];
  if (TYPEOF(x) != REALSXP || TYPEOF(mass) != REALSXP ||
      Rf_nrows(x) != Rf_xlength(mass)) {
    Rcpp::stop("sites must have double coordinates and a mass each");
  }
  return {Rf_nrows(x), Rf_ncols(x), REAL(x), REAL(mass)};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_spread_by_kernel(const Rcpp::List& source,
                                         const Rcpp::List& target,
                                         double bandwidth, int threads) {
  const tp::Points to = as_points(source);
  const tp::Points from = as_points(target);
  if (to.size == 0 || to.dimensions != from.dimensions) {
    Rcpp::stop("there must be source sites, in the target's space");
  }
  const tp::Vector received =
      tp::spread_by_kernel(to, from, bandwidth, threads, interrupt_poll());
  return {received.begin(), received.end()};
}
