#include "estimator.h"

#include <algorithm>
#include <cmath>

#include "kernels.h"

namespace transportpred {
namespace {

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

  // An absent term is 0 times any weights, which spares a test in each row.
  const double* weights() const { return weight_ ? weight_ : rows_.in_target; }
  double factor() const { return weight_ ? per_total_ : 0.0; }

  // The leading rows outside which it is 0.
  Index reach() const {
    if (weight_ == nullptr) return 0;
    return std::isfinite(per_total_) ? extent(weight_, rows_.size) : rows_.size;
  }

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
  const double* d = rows.row_weight;
  const double* r = rows.response;
  const double* m = rows.fitted ? rows.fitted : r;
  const double* t = terms.modelled.weights();
  const double* w = terms.observed.weights();
  const double* v = terms.expected.weights();
  const double per_t = terms.modelled.factor();
  const double per_w = terms.observed.factor();
  const double per_v = terms.expected.factor();
  const Index weighted =
      std::max(terms.observed.reach(), terms.expected.reach());
  for (Index i = 0; i < weighted; ++i) {
    mass[i] = d[i] * (t[i] * per_t * m[i] +
                      (w[i] * per_w * r[i] - v[i] * per_v * m[i]));
  }
  if (rows.fitted == nullptr) {
    std::fill(mass + weighted, mass + rows.size, 0.0);
    return;
  }
  for (Index i = weighted; i < rows.size; ++i) {
    mass[i] = d[i] * (t[i] * per_t * m[i]);
  }
}

}  // namespace transportpred
