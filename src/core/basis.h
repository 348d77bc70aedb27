#ifndef TRANSPORTPRED_CORE_BASIS_H_
#define TRANSPORTPRED_CORE_BASIS_H_

#include <vector>

#include "design.h"
#include "matrix.h"

namespace transportpred {

// Well-conditioned coordinates for the column space of a design, over its
// active rows. Columns are centred and scaled; one that depends on those before
// it is dropped, as in glm(); and if the rest are nearly dependent they are
// made orthonormal. Normal equations in these coordinates lose few digits.
class Basis {
 public:
  // Both arguments outlive the basis.
  Basis(const Design& design, const ActiveRows& active);

  Index rank() const { return static_cast<Index>(kept_.size()); }
  const std::vector<Index>& kept() const { return kept_; }
  const Vector& center() const { return center_; }

  // A column per dropped column: a combination of centred columns that is 0 on
  // active rows. Where it is not near 0, a prediction is not identified.
  const Matrix& null_space() const { return null_space_; }

  // Whether centring and scaling alone left the columns well conditioned.
  bool is_plain() const { return !whitened_; }

  // root * root' inverts the weighted cross products of the centred columns.
  Matrix root() const;

  // Storage for load().
  Matrix new_block() const { return {kBlockRows, padded_columns(rank())}; }

  // Writes the coordinates of `count` active rows to the top of the block.
  void load(Index first, Index count, Matrix& block) const;

  // Coefficients of the centred columns; 0 for the dropped ones.
  Vector to_coefficients(const double* coordinates) const;

 private:
  void standardize();
  bool factor_by_cholesky(Matrix& factor) const;
  Matrix triangular_factor() const;
  void select_columns(Matrix factor);
  void describe_null_space(const Matrix& factor, const Matrix& inverse);
  const double* read(Index column, Index first, Index count,
                     double* spare) const;
  void gather(Index first, Index count, Matrix& block) const;

  const Design& design_;
  const ActiveRows& active_;
  std::vector<Index> kept_;
  Vector center_;
  Vector scale_;
  Matrix whitening_;  // upper triangular
  bool whitened_ = false;
  Matrix null_space_;
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_BASIS_H_
