#ifndef TRANSPORTPRED_CORE_MATRIX_H_
#define TRANSPORTPRED_CORE_MATRIX_H_

#include <vector>

#include "types.h"

namespace transportpred {

using Vector = std::vector<double>;

// Column-major storage, zero at first. Arithmetic on it is in kernels.h.
class Matrix {
 public:
  Matrix() = default;
  Matrix(Index rows, Index cols)
      : rows_(rows), cols_(cols), values_(rows * cols) {}

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  const Vector& values() const { return values_; }

  double* col(Index j) { return values_.data() + j * rows_; }
  const double* col(Index j) const { return values_.data() + j * rows_; }
  double& operator()(Index i, Index j) { return col(j)[i]; }
  double operator()(Index i, Index j) const { return col(j)[i]; }

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  Vector values_;
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_MATRIX_H_
