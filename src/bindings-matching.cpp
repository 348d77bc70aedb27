#include "bindings.h"
#include "core/matching.h"

namespace tp = transportpred;

namespace {

// Borrows the coordinates, and the masses unless they are NULL.
tp::Points as_points(SEXP x, SEXP mass) {
  const tp::Index size = Rf_nrows(x);
  const tp::Index dimensions = Rf_ncols(x);
  return {size, dimensions, doubles(x, size * dimensions),
          Rf_isNull(mass) ? nullptr : doubles(mass, size)};
}

void check_space(const tp::Points& source, const tp::Points& target) {
  if (source.size == 0 || source.dimensions != target.dimensions ||
      (source.dimensions == 0 && source.size > 1)) {
    Rcpp::stop("there must be distinct source sites, in the target's space");
  }
}

}  // namespace

// See tp::find_neighbours(). Positions count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_neighbours(const Rcpp::NumericMatrix& sites,
                               const Rcpp::NumericVector& sizes,
                               const Rcpp::NumericMatrix& points, double k,
                               int threads) {
  const tp::Points source = as_points(sites, sizes);
  const tp::Points target = as_points(points, R_NilValue);
  check_space(source, target);
  const tp::Neighbours found =
      tp::find_neighbours(source, target, k, threads, interrupt_poll());
  const auto count = static_cast<R_xlen_t>(found.links.size());
  Rcpp::IntegerVector from = Rcpp::no_init(count);
  Rcpp::IntegerVector to = Rcpp::no_init(count);
  for (R_xlen_t i = 0; i < count; ++i) {
    from[i] = static_cast<int>(found.links[i].from) + 1;
    to[i] = static_cast<int>(found.links[i].to) + 1;
  }
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to,
                            Rcpp::Named("nearest") = found.nearest,
                            Rcpp::Named("farthest") = found.farthest);
}

// `source` and `target` are from occupied_sites() in R.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_spread_by_kernel(const Rcpp::List& source,
                                         const Rcpp::List& target,
                                         double bandwidth, int threads) {
  const tp::Points to = as_points(source["x"], source["mass"]);
  const tp::Points from = as_points(target["x"], target["mass"]);
  check_space(to, from);
  const tp::Vector received =
      tp::spread_by_kernel(to, from, bandwidth, threads, interrupt_poll());
  return {received.begin(), received.end()};
}
