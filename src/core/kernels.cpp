#include "kernels.h"

#include <Eigen/Core>

namespace transportpred {
namespace {

using In = Eigen::Map<const Eigen::VectorXd>;
using Out = Eigen::Map<Eigen::VectorXd>;

}  // namespace

double dot(const double* x, const double* y, Index size) {
  return In(x, size).dot(In(y, size));
}

double total(const double* x, Index size) { return In(x, size).sum(); }

double centered_dot(const double* x, double center, const double* y,
                    Index size) {
  return ((In(x, size).array() - center) * In(y, size).array()).sum();
}

double sum_of_products(const double* a, const double* b, const double* c,
                       const double* d, Index size) {
  const auto three =
      In(a, size).array() * In(b, size).array() * In(c, size).array();
  return d == nullptr ? three.sum() : (three * In(d, size).array()).sum();
}

void add_scaled(double factor, const double* x, double* y, Index size) {
  Out(y, size) += factor * In(x, size);
}

void multiply(const double* x, const double* y, double* out, Index size) {
  Out(out, size) = In(x, size).cwiseProduct(In(y, size));
}

void add_squared_difference(const double* x, double center, double* y,
                            Index size) {
  Out(y, size).array() += (In(x, size).array() - center).square();
}

double smallest(const double* x, Index size) { return In(x, size).minCoeff(); }

double greatest(const double* x, Index size) { return In(x, size).maxCoeff(); }

double weighted_squares(const double* x, double center, const double* weights,
                        Index size) {
  return ((In(x, size).array() - center).square() * In(weights, size).array())
      .sum();
}

}  // namespace transportpred
