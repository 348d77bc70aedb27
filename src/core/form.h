#ifndef TRANSPORTPRED_CORE_FORM_H_
#define TRANSPORTPRED_CORE_FORM_H_

#include <vector>

#include "matrix.h"

namespace transportpred {

// Some columns of a basis, each multiplied by all of `scales`. They are either
// `columns` less `center`, or the indicators of the `width` values of `bin`.
// Everything is borrowed, and is 0 from the row `rows` on.
struct BasisTerm {
  Index rows = 0;
  Index width = 0;
  std::vector<const double*> columns;  // null for the constant 1
  const double* center = nullptr;      // may be null
  const int* bin = nullptr;            // counted from 1
  std::vector<const double*> scales;
};

// A tall matrix held as a basis times a small matrix of coefficients. Its rows
// are computed a block at a time, so sums over them need no room for the whole.
// An indicator costs only in the rows that have it.
class Form {
 public:
  Form(Index rows, std::vector<BasisTerm> terms, int threads, Poll poll);

  // The basis's columns, over all terms.
  Index width() const { return width_; }

  // basis' * basis
  Matrix gram() const;

  // Writes basis * coefficients, which has `count` columns, over zeros.
  void values(const double* coefficients, Index count, double* out) const;

  // For each column u of those values, sum(u^2) and sum(weights * u^4).
  Matrix powers(const double* coefficients, Index count,
                const double* weights) const;

 private:
  class Block;
  using Visit = std::function<void(Index segment, Block& block)>;

  void sweep(const Visit& visit) const;

  Index rows_;
  Index width_ = 0;
  std::vector<BasisTerm> terms_;
  int threads_;
  Poll poll_;
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_FORM_H_
