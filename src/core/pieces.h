#ifndef TRANSPORTPRED_CORE_PIECES_H_
#define TRANSPORTPRED_CORE_PIECES_H_

#include <vector>

#include "column.h"
#include "matrix.h"

namespace transportpred {

// A column cut to the range from `low` to `high`, less `center`.
struct Piece {
  Column column;  // the constant is left as it is
  double low;
  double high;
  double center;
};

// Terms are computed a block of rows at a time, and never stored.
struct PieceProduct {
  Piece first;
  Piece second;
};

void term_values(const PieceProduct& term, Index rows, double* out);

// The non-linear columns of a natural cubic spline, two fewer than its knots.
void spline_bends(const double* x, Index rows, const Vector& knots,
                  double* out);

struct TermSums {
  Vector totals;    // terms' * by
  Matrix products;  // terms' * diag(weights) * terms
};

// Two different terms that both follow the `leading` ones get no product.
TermSums sum_terms(const std::vector<PieceProduct>& terms, Index leading,
                   const double* by, const double* weights, Index rows,
                   int threads, const Poll& poll);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_PIECES_H_
