#include "estimator.h"

#include "kernels.h"

namespace transportpred {
namespace {

double at(const double* values, Index i) { return values ? values[i] : 0.0; }

// One of the mass's three terms: a weighted sum of some values, over a total.
class Term {
 public:
  // The total is the weights' own if `per_total` is 0.
  Term(const EstimatorRows& rows, const double* weight, const double* values,
       double per_total)
      : rows_(rows),
        weight_(values ? weight : nullptr),
        values_(values),
        per_total_(per_total == 0 && weight_ != nullptr
                       ? 1 / dot(rows.row_weight, weight, rows.size)
                       : per_total) {}

  double share(Index i) const { return at(weight_, i) * per_total_; }

  double sum(const double* k) const {
    if (weight_ == nullptr) return 0;
    return per_total_ *
           sum_of_products(rows_.row_weight, weight_, values_, k, rows_.size);
  }

 private:
  const EstimatorRows& rows_;
  const double* weight_;
  const double* values_;
  double per_total_;
};

struct Terms {
  explicit Terms(const EstimatorRows& rows)
      : per_target(1 / dot(rows.row_weight, rows.in_target, rows.size)),
        modelled(rows, rows.in_target, rows.fitted, per_target),
        observed(rows, rows.weight, rows.response,
                 rows.normalize ? 0.0 : per_target),
        expected(rows, rows.model_weight, rows.fitted,
                 rows.normalize ? 0.0 : per_target) {}

  double per_target;
  Term modelled;  // t * m / T
  Term observed;  // w * R / W
  Term expected;  // v * m / V
};

}  // namespace

double estimator_total(const EstimatorRows& rows, const double* k) {
  const Terms terms(rows);
  return terms.modelled.sum(k) +
         (terms.observed.sum(k) - terms.expected.sum(k));
}

void estimator_mass(const EstimatorRows& rows, double* mass) {
  const Terms terms(rows);
  for (Index i = 0; i < rows.size; ++i) {
    const double m = at(rows.fitted, i);
    mass[i] =
        rows.row_weight[i] * (terms.modelled.share(i) * m +
                              (terms.observed.share(i) * rows.response[i] -
                               terms.expected.share(i) * m));
  }
}

}  // namespace transportpred
