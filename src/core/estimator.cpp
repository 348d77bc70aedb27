#include "estimator.h"

namespace transportpred {
namespace {

double at(const double* values, Index i) { return values ? values[i] : 0.0; }

// One row's t / T and w / D.
class Shares {
 public:
  explicit Shares(const EstimatorRows& rows)
      : rows_(rows), by_weight_(rows.normalize && rows.weight != nullptr) {
    double target_total = 0;
    double weight_total = 0;
    for (Index i = 0; i < rows.size; ++i) {
      target_total += rows.row_weight[i] * rows.in_target[i];
      weight_total += rows.row_weight[i] * at(rows.weight, i);
    }
    per_target_ = 1 / target_total;
    per_weight_ = 1 / (by_weight_ ? weight_total : target_total);
  }

  double target(Index i) const { return rows_.in_target[i] * per_target_; }
  double source(Index i) const { return at(rows_.weight, i) * per_weight_; }
  double per_weight() const { return per_weight_; }
  bool by_weight() const { return by_weight_; }

 private:
  const EstimatorRows& rows_;
  bool by_weight_;
  double per_target_;
  double per_weight_;
};

}  // namespace

void estimator_mass(const EstimatorRows& rows, double* mass) {
  const Shares shares(rows);
  for (Index i = 0; i < rows.size; ++i) {
    const double m = at(rows.fitted, i);
    mass[i] = rows.row_weight[i] * (shares.target(i) * m +
                                    shares.source(i) * (rows.response[i] - m));
  }
}

void estimator_gradient(const EstimatorRows& rows, const double* k,
                        const EstimatorGradient& gradient) {
  const Shares shares(rows);
  double modelled = 0;
  double correction = 0;
  for (Index i = 0; i < rows.size; ++i) {
    const double m = at(rows.fitted, i);
    const double dk = rows.row_weight[i] * k[i];
    modelled += dk * shares.target(i) * m;
    correction += dk * shares.source(i) * (rows.response[i] - m);
  }
  // Each sum is centred in the rows that make up its denominator.
  const double source_center = shares.by_weight() ? correction : 0.0;
  const double target_center = modelled + correction - source_center;
  for (Index i = 0; i < rows.size; ++i) {
    const double m = at(rows.fitted, i);
    const double residual = k[i] * (rows.response[i] - m) - source_center;
    gradient.row_weight[i] = shares.target(i) * (k[i] * m - target_center) +
                             shares.source(i) * residual;
    gradient.weight[i] = rows.row_weight[i] * residual * shares.per_weight();
    gradient.fitted[i] =
        rows.row_weight[i] * k[i] * (shares.target(i) - shares.source(i));
  }
}

}  // namespace transportpred
