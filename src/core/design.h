#ifndef TRANSPORTPRED_CORE_DESIGN_H_
#define TRANSPORTPRED_CORE_DESIGN_H_

#include <vector>

#include "column.h"
#include "matrix.h"
#include "simd.h"

namespace transportpred {

// A design matrix held as borrowed columns, so that a table's numeric columns
// are never copied. An intercept is column 0 and has no storage.
class Design {
 public:
  Design(Index rows, bool intercept);

  // What `column` borrows has rows() elements and outlives the design.
  void add_column(Column column) { columns_.push_back(column); }

  Index rows() const { return rows_; }
  Index cols() const { return static_cast<Index>(columns_.size()); }
  bool has_intercept() const { return intercept_; }
  const Column& column(Index j) const { return columns_[j]; }
  const std::vector<Column>& columns() const { return columns_; }

  // out = (X - center) * coefficients, in the rows from `begin` to before
  // `end`. Centring first keeps the digits of a column that lies far from zero.
  void multiply(const double* center, const double* coefficients, Index begin,
                Index end, double* out) const;

  // X' * values
  Vector multiply_transposed(const double* values) const;

 private:
  Index rows_;
  bool intercept_;
  std::vector<Column> columns_;
};

// The rows with positive weight, visited in blocks that fit the cache.
class ActiveRows {
 public:
  ActiveRows(const double* weights, Index rows, Poll poll);

  Index size() const { return static_cast<Index>(rows_.size()); }
  Index row(Index position) const { return rows_[position]; }
  const Index* from(Index position) const { return &rows_[position]; }

  // Weights are scaled to sum to 1, which makes every tolerance relative.
  double weight(Index position) const { return weights_[position]; }
  const double* weights_from(Index position) const {
    return &weights_[position];
  }
  double total() const { return total_; }

  void for_each_block(
      const std::function<void(Index first, Index count)>& visit) const;

 private:
  std::vector<Index> rows_;
  std::vector<double> weights_;
  double total_ = 0;
  Poll poll_;
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_DESIGN_H_
