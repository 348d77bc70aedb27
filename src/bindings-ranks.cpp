#include "bindings.h"
#include "core/auc.h"
#include "core/order.h"
#include "core/ranks.h"

namespace tp = transportpred;

namespace {

// One column of the masses. `ranking` is from cpp_ranking().
tp::RankedMasses as_ranked(const Rcpp::IntegerVector& ranking,
                           const Rcpp::NumericMatrix& events,
                           const Rcpp::NumericMatrix& total, tp::Index column) {
  const tp::Index rows = ranking.size();
  if (rows == 0 || events.nrow() != rows) Rcpp::stop("each row needs a rank");
  return {rows, ranking.begin(), events.begin() + column * rows,
          doubles(total, events.size()) + column * rows};
}

}  // namespace

// See tp::rank_rows().
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_ranking(const Rcpp::NumericVector& score) {
  Rcpp::IntegerVector ranking = Rcpp::no_init(score.size());
  tp::rank_rows(score.begin(), score.size(), ranking.begin());
  return ranking;
}

// See tp::join_ties().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_join_ties(const Rcpp::NumericVector& x) {
  if (!tp::has_ties(x.begin(), x.size())) return x;
  Rcpp::NumericVector joined = Rcpp::clone(x);
  tp::join_ties(joined.begin(), joined.size());
  return joined;
}

// One for each column of masses.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_auc(const Rcpp::IntegerVector& ranking,
                            const Rcpp::NumericMatrix& events,
                            const Rcpp::NumericMatrix& total) {
  Rcpp::NumericVector values(events.ncol());
  for (tp::Index j = 0; j < values.size(); ++j) {
    values[j] = tp::auc(as_ranked(ranking, events, total, j));
  }
  return values;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_auc_slopes(const Rcpp::IntegerVector& ranking,
                          const Rcpp::NumericMatrix& events,
                          const Rcpp::NumericMatrix& total, double auc) {
  Rcpp::NumericVector in_events = new_vector(ranking.size());
  Rcpp::NumericVector in_total = new_vector(ranking.size());
  tp::auc_slopes(as_ranked(ranking, events, total, 0), auc, in_events.begin(),
                 in_total.begin());
  return Rcpp::List::create(Rcpp::Named("one") = in_total,
                            Rcpp::Named("event") = in_events);
}

// `order` is order(-time), and `rank` numbers the scores from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_later_mass_below(const Rcpp::NumericVector& time,
                                         const Rcpp::IntegerVector& order,
                                         const Rcpp::IntegerVector& rank,
                                         const Rcpp::NumericVector& mass) {
  const tp::Index rows = mass.size();
  if (time.size() != rows || order.size() != rows || rank.size() != rows) {
    Rcpp::stop("time, order, rank and mass must have one length");
  }
  Rcpp::NumericVector below(mass.size());
  tp::later_mass_below(rows, time.begin(), order.begin(), rank.begin(),
                       mass.begin(), below.begin());
  return below;
}
