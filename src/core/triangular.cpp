#include "triangular.h"

#include <algorithm>
#include <cmath>

#include "kernels.h"

namespace transportpred {

Matrix invert_upper(const Matrix& r) {
  Matrix inverse(r.rows(), r.cols());
  for (Index j = 0; j < r.cols(); ++j) {
    inverse(j, j) = 1;
    for (Index i = j; i >= 0; --i) {
      inverse(i, j) /= r(i, i);
      add_scaled(-inverse(i, j), r.col(i), inverse.col(j), i);
    }
  }
  return inverse;
}

bool cholesky(const Matrix& a, double ridge, Matrix& r) {
  r = Matrix(a.rows(), a.cols());
  for (Index j = 0; j < a.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      r(i, j) = (a(i, j) - dot(r.col(i), r.col(j), i)) / r(i, i);
    }
    const double rest = a(j, j) + ridge - dot(r.col(j), r.col(j), j);
    if (!(rest > 0)) return false;
    r(j, j) = std::sqrt(rest);
  }
  return true;
}

void absorb_rows(Matrix& block, Index rows, const Vector& floor, Matrix& r) {
  for (Index j = 0; j < r.cols(); ++j) {
    const double* column = block.col(j);
    const double below = std::sqrt(dot(column, column, rows));
    if (below <= floor[j]) continue;
    const double pivot = -std::copysign(std::hypot(r(j, j), below), r(j, j));
    const double head = r(j, j) - pivot;
    for (Index k = j + 1; k < r.cols(); ++k) {
      const double share =
          (head * r(j, k) + dot(column, block.col(k), rows)) / (pivot * head);
      r(j, k) += share * head;
      add_scaled(share, column, block.col(k), rows);
    }
    r(j, j) = pivot;
  }
}

Matrix upper_corner(const Matrix& a, Index size) {
  Matrix corner(size, size);
  for (Index j = 0; j < size; ++j) std::copy_n(a.col(j), j + 1, corner.col(j));
  return corner;
}

double frobenius_norm(const Matrix& a) {
  return std::sqrt(dot(a.col(0), a.col(0), a.rows() * a.cols()));
}

}  // namespace transportpred
