// Designs, and the storage of what is computed from their rows.
#include <algorithm>
#include <cstdint>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "bindings.h"

namespace tp = transportpred;

namespace {

// Linux takes longer to hand out a long vector in small pages than most
// results take to compute, so large pages are asked for.
void ask_for_large_pages([[maybe_unused]] double* values,
                         [[maybe_unused]] tp::Index size) {
#ifdef MADV_HUGEPAGE
  constexpr std::uintptr_t kPage = 1 << 21;
  const auto bytes = static_cast<std::uintptr_t>(size) * sizeof(double);
  const auto skipped = -reinterpret_cast<std::uintptr_t>(values) % kPage;
  if (bytes >= skipped + kPage) {
    madvise(reinterpret_cast<char*>(values) + skipped,
            (bytes - skipped) / kPage * kPage, MADV_HUGEPAGE);
  }
#endif
}

void add_block(SEXP block, tp::Design& design) {
  const tp::Index rows = design.rows();
  if (TYPEOF(block) == VECSXP) {
    const Rcpp::List factor(block);
    const int* codes = integers(factor["codes"], rows);
    for (const int level : Rcpp::IntegerVector(factor["levels"])) {
      design.add_column({codes, level});
    }
    return;
  }
  if (TYPEOF(block) != REALSXP || Rf_nrows(block) != rows) {
    Rcpp::stop("a design block must be double, with one row per design row");
  }
  for (tp::Index first = 0; first < Rf_xlength(block); first += rows) {
    design.add_column(tp::Column(REAL_RO(block) + first));
  }
}

}  // namespace

Rcpp::NumericVector new_vector(tp::Index size) {
  Rcpp::NumericVector values = Rcpp::no_init(size);
  ask_for_large_pages(values.begin(), size);
  return values;
}

Rcpp::NumericMatrix new_matrix(tp::Index rows, tp::Index columns) {
  Rcpp::NumericMatrix values =
      Rcpp::no_init(static_cast<int>(rows), static_cast<int>(columns));
  ask_for_large_pages(values.begin(), rows * columns);
  return values;
}

tp::Design as_design(const Rcpp::List& design) {
  tp::Design view(Rcpp::as<tp::Index>(design["rows"]),
                  Rcpp::as<bool>(design["intercept"]));
  const Rcpp::List blocks = design["blocks"];
  for (SEXP block : blocks) add_block(block, view);
  return view;
}

// Some rows, counted from 1, without the intercept.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_design_rows(const Rcpp::List& design,
                                    const Rcpp::IntegerVector& rows) {
  const tp::Design x = as_design(design);
  std::vector<tp::Index> places(rows.begin(), rows.end());
  for (tp::Index& place : places) {
    if (place < 1 || place-- > x.rows()) Rcpp::stop("no such row");
  }
  const tp::Index skip = x.has_intercept() ? 1 : 0;
  Rcpp::NumericMatrix values = new_matrix(rows.size(), x.cols() - skip);
  for (tp::Index j = 0; j < values.ncol(); ++j) {
    x.column(j + skip).gather(places.data(), rows.size(),
                              values.begin() + j * rows.size());
  }
  return values;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_design_product(
    const Rcpp::List& design, const Rcpp::NumericVector& center,
    const Rcpp::NumericVector& coefficients) {
  const tp::Design x = as_design(design);
  Rcpp::NumericVector product = new_vector(x.rows());
  x.multiply(doubles(center, x.cols()), doubles(coefficients, x.cols()), 0,
             x.rows(), product.begin());
  return product;
}
