#include "bindings.h"
#include "core/histogram.h"
#include "core/scan.h"

namespace tp = transportpred;

namespace {

// `shares` is from population_shares() in R.
tp::Covariate as_covariate(const Rcpp::NumericVector& x, int source_rows,
                           const Rcpp::List& shares) {
  if (source_rows < 1 || source_rows > x.size()) Rcpp::stop("no source rows");
  return {x.size(), source_rows, x.begin(),
          doubles(shares["weighted"], x.size()),
          doubles(shares["target"], x.size())};
}

}  // namespace

// The `distance`, and the `gaps`: a column of from, to and share for each.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_scan(const Rcpp::NumericVector& x, int source_rows,
                    const Rcpp::List& shares, const Rcpp::NumericVector& people,
                    const Rcpp::List& rules) {
  if (people.size() != x.size()) Rcpp::stop("each value needs a count");
  const tp::Scan scan =
      tp::scan(as_covariate(x, source_rows, shares), people.begin(),
               {rules["chance"], rules["share"], rules["remote"],
                rules["target_rows"], rules["independence"]});
  Rcpp::NumericMatrix gaps(3, static_cast<int>(scan.gaps.size()));
  double* out = gaps.begin();
  for (const tp::Stretch& gap : scan.gaps) {
    for (const double value : {gap.from, gap.to, gap.share}) *out++ = value;
  }
  return Rcpp::List::create(Rcpp::Named("distance") = scan.distance,
                            Rcpp::Named("gaps") = gaps);
}

// A column for each bin: the fields of tp::Bin, in order.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_histogram(const Rcpp::NumericVector& x, int source_rows,
                                  const Rcpp::List& shares, int count) {
  if (count < 1) Rcpp::stop("a histogram needs a bin");
  Rcpp::NumericMatrix table(5, count + 2);
  double* out = table.begin();
  for (const tp::Bin& bin :
       tp::histogram(as_covariate(x, source_rows, shares), count)) {
    for (const double value : {bin.weighted, bin.target, bin.low, bin.high,
                               bin.has_source ? 1.0 : 0.0}) {
      *out++ = value;
    }
  }
  return table;
}
