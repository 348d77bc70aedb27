#ifndef TRANSPORTPRED_CORE_FORM_H_
#define TRANSPORTPRED_CORE_FORM_H_

#include <vector>

#include "form-block.h"
#include "matrix.h"

namespace transportpred {

// A tall matrix held as a basis times a small matrix of coefficients. Its rows
// are computed a block at a time, so sums over them need no room for the whole.
// An indicator costs only in the rows that have it.
class Form {
 public:
  Form(std::vector<BasisTerm> terms, int threads, Poll poll);

  // The basis's columns, over all terms.
  Index width() const { return width_; }

  // The rows that come before any zeros at the end.
  Index rows() const { return rows_; }

  // basis' * basis
  Matrix gram() const;

  // left's basis' * basis
  Matrix cross(const Form& left) const;

  // Writes basis * coefficients over zeros: `count` columns, `height` apart.
  void values(const double* coefficients, Index count, Index height,
              double* out) const;

  // Adds each row's sum of the squares of those values to `out`.
  void add_row_squares(const double* coefficients, Index count,
                       double* out) const;

  // For each column u of those values, sum(u^2) and sum(weights * u^4).
  Matrix powers(const double* coefficients, Index count,
                const double* weights) const;

 private:
  using Visit = std::function<void(Index segment, FormBlock& block)>;

  void sweep(const Visit& visit) const;

  Index rows_ = 0;
  Index width_ = 0;
  std::vector<BasisTerm> terms_;
  int threads_;
  Poll poll_;
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_FORM_H_
