#ifndef TRANSPORTPRED_CORE_DESIGN_H_
#define TRANSPORTPRED_CORE_DESIGN_H_

#include <vector>

#include "simd.h"
#include "types.h"

namespace transportpred {

// A design matrix held as borrowed columns, so that a table's numeric columns
// are never copied. An intercept is column 0 and has no storage.
class Design {
 public:
  Design(Index rows, bool intercept);

  // `values` has rows() elements and outlives the design.
  void add_column(const double* values) { columns_.push_back(values); }

  Index rows() const { return rows_; }
  Index cols() const { return static_cast<Index>(columns_.size()); }
  bool has_intercept() const { return intercept_; }

  // Writes (x[row, column] - center) * scale for `count` listed rows.
  void gather(Index column, const Index* rows, Index count, double center,
              double scale, double* out) const;

  // Null for the intercept.
  const double* column(Index j) const { return columns_[j]; }

  // out = (X - center) * coefficients, in the rows from `begin` to before
  // `end`. Centring first keeps the digits of a column that lies far from zero.
  void multiply(const double* center, const double* coefficients, Index begin,
                Index end, double* out) const;

  // out += rowSums(((X - center) * directions)^2), in the first `rows`, for a
  // matrix of `count` directions.
  void add_squared_products(const double* center, const double* directions,
                            Index count, Index rows, double* out) const;

  // out = (X - center)' * values. A row whose value is 0 is not read, so it
  // may be missing.
  void multiply_transposed(const double* center, const double* values,
                           double* out) const;

 private:
  Index rows_;
  bool intercept_;
  std::vector<const double*> columns_;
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
