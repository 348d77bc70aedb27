#include "estimator.h"

#include "kernels.h"

namespace transportpred {
namespace {

double at(const double* values, Index i) { return values ? values[i] : 0.0; }

// One row's t / T and w / D.
class Shares {
 public:
  explicit Shares(const EstimatorRows& rows)
      : rows_(rows),
        by_weight_(rows.normalize && rows.weight != nullptr),
        per_target_(1 / dot(rows.row_weight, rows.in_target, rows.size)),
        per_weight_(by_weight_
                        ? 1 / dot(rows.row_weight, rows.weight, rows.size)
                        : per_target_) {}

  double target(Index i) const { return rows_.in_target[i] * per_target_; }
  double source(Index i) const { return at(rows_.weight, i) * per_weight_; }
  double per_target() const { return per_target_; }
  double per_weight() const { return per_weight_; }
  bool by_weight() const { return by_weight_; }

 private:
  const EstimatorRows& rows_;
  bool by_weight_;
  double per_target_;
  double per_weight_;
};

// The two parts of sum(k * mass): from t * m, and from w * (R - m).
struct Parts {
  double modelled;
  double correction;
};

Parts sum_parts(const EstimatorRows& rows, const Shares& shares,
                const double* k) {
  const auto sum = [&](const double* a, const double* b) {
    if (a == nullptr || b == nullptr) return 0.0;
    return sum_of_products(rows.row_weight, a, b, k, rows.size);
  };
  return {shares.per_target() * sum(rows.in_target, rows.fitted),
          shares.per_weight() * (sum(rows.weight, rows.response) -
                                 sum(rows.weight, rows.fitted))};
}

}  // namespace

double estimator_total(const EstimatorRows& rows, const double* k) {
  const Parts parts = sum_parts(rows, Shares(rows), k);
  return parts.modelled + parts.correction;
}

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
  const auto [modelled, correction] = sum_parts(rows, shares, k);
  // Each sum is centred in the rows that make up its denominator.
  const double source_center = shares.by_weight() ? correction : 0.0;
  const double target_center = modelled + correction - source_center;
  for (Index i = 0; i < rows.size; ++i) {
    const double m = at(rows.fitted, i);
    const double residual = k[i] * (rows.response[i] - m) - source_center;
    gradient.row_weight[i] += shares.target(i) * (k[i] * m - target_center) +
                              shares.source(i) * residual;
    gradient.weight[i] += rows.row_weight[i] * residual * shares.per_weight();
    if (rows.fitted == nullptr) continue;
    gradient.fitted[i] =
        rows.row_weight[i] * k[i] * (shares.target(i) - shares.source(i));
  }
}

}  // namespace transportpred
