#ifndef TRANSPORTPRED_CORE_PIECES_H_
#define TRANSPORTPRED_CORE_PIECES_H_

#include <vector>

#include "matrix.h"

namespace transportpred {

// A column cut to the range from `low` to `high`, less `center`.
struct Piece {
  const double* column;  // null for the constant 1
  double low;
  double high;
  double center;
};

// Terms are computed a block of rows at a time, and never stored.
struct PieceProduct {
  Piece first;
  Piece second;
};

// Writes `count` values, from the row `first`.
void term_values(const PieceProduct& term, Index first, Index count,
                 double* out);

// The non-linear columns of a natural cubic spline, two fewer than its knots.
void spline_bends(const double* x, Index rows, const Vector& knots,
                  double* out);

struct TermSums {
  Vector totals;    // terms' * by
  Matrix products;  // terms' * diag(weights) * terms
};

TermSums sum_terms(const std::vector<PieceProduct>& terms, const double* by,
                   const double* weights, Index rows, int threads,
                   const Poll& poll);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_PIECES_H_
