#ifndef TRANSPORTPRED_CORE_TRIANGULAR_H_
#define TRANSPORTPRED_CORE_TRIANGULAR_H_

#include "matrix.h"

namespace transportpred {

// Small factorisations that keep columns in formula order, which decides which
// of two collinear terms is dropped. Eigen's rank-revealing ones pivot by size.

// The inverse of an upper triangular matrix with no zero on its diagonal.
Matrix invert_upper(const Matrix& r);

// Sets upper triangular r with r'r = a + ridge * I, reading a's upper triangle.
// False if that matrix is not positive definite.
bool cholesky(const Matrix& a, double ridge, Matrix& r);

// Householder update of upper triangular r, so that r'r grows by b'b, where b
// is the first `rows` rows of the block. Column j gets no pivot when the
// columns before it leave at most floor[j] of it. The block is overwritten.
void absorb_rows(Matrix& block, Index rows, const Vector& floor, Matrix& r);

double frobenius_norm(const Matrix& a);

// The upper triangle of the leading `size` rows and columns.
Matrix upper_corner(const Matrix& a, Index size);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_TRIANGULAR_H_
