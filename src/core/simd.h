#ifndef TRANSPORTPRED_CORE_SIMD_H_
#define TRANSPORTPRED_CORE_SIMD_H_

#include <array>
#include <string>
#include <vector>

#include "types.h"

namespace transportpred {

// The loops that a fit spends its time in, over one block of rows. They are
// written once, and compiled for each instruction set.
//
// A block is column-major with kBlockRows to a column. Its storage has a
// multiple of kBlockColumns columns, and those past the last in use are finite.
constexpr Index kBlockRows = 256;
constexpr Index kBlockColumns = 4;

constexpr Index padded_columns(Index columns) {
  return (columns + kBlockColumns - 1) / kBlockColumns * kBlockColumns;
}

// A kernel under exp(-30), or 1e-13, of the nearest point's is taken as 0.
constexpr double kNegligibleExponent = 30;

// Points are searched for this many at a time. A leaf has a multiple of
// kPointRun points, and a box has a multiple of kBoxRun dimensions.
constexpr Index kQueries = 4;
constexpr Index kPointRun = 16;
constexpr Index kBoxRun = 8;

using BlockColumn = std::array<double, kBlockRows>;

// Zeros for a block, placed so that no vector load straddles two cache lines.
class BlockStorage {
 public:
  explicit BlockStorage(Index columns)
      : columns_(padded_columns(columns > 0 ? columns : 1)) {}

  double* col(Index j) { return columns_[j].values.data(); }

 private:
  struct alignas(64) Column {
    BlockColumn values;
  };
  std::vector<Column> columns_;
};

// Of the weights, and of the first two powers of x - center times them.
struct WeightedSums {
  double weight;
  double first;
  double second;
};

// Bins 1 to `count` run from `low` to `high`. Bin 0 lies below, and one more
// above.
struct EvenBins {
  double low;
  double high;
  double per_unit;
  double count;
};

struct Simd {
  const char* name;

  // block = columns - center, and eta += block * coefficients. Each column has
  // kBlockRows elements, and may be the block's own.
  void (*load)(const double* const* columns, Index count, const double* center,
               const double* coefficients, double* block, double* eta);

  // out = 1 where `codes` has `level`, and otherwise 0
  void (*indicate)(const int* codes, int level, Index count, double* out);

  // The largest size in one column of a block.
  double (*largest)(const double* column);

  // out += (columns - center) * slopes
  void (*add_centered)(const double* const* columns, Index count,
                       const double* center, const double* slopes, Index rows,
                       double* out);

  // out += block * coefficients
  void (*product)(const double* block, Index columns,
                  const double* coefficients, double* out);

  // Writes kBlockColumns columns of a block: each is a sum of `count` columns.
  // `slopes` has kBlockColumns elements for each of those in turn.
  void (*combine)(const double* const* columns, Index count,
                  const double* slopes, double* out);

  // out = (x - center) * by, for kBlockRows elements; `out` may be `x`.
  void (*scale)(const double* x, double center, const double* by, double* out);

  // out = x, cut to the range from `low` to `high`, less `center`; likewise.
  void (*clamp)(const double* x, double low, double high, double center,
                double* out);

  double (*dot)(const double* x, const double* y, Index count);

  WeightedSums (*weighted_sums)(const double* x, double center,
                                const double* weights, Index count);

  // The bin of each of kBlockRows elements.
  void (*place)(const double* x, const EvenBins* bins, int* out);

  // Adds sum(x^2) and sum(weights * x^4), over kBlockRows elements, to `sums`.
  void (*add_powers)(const double* x, const double* weights, double* sums);

  // The squared distance from each of kQueries points to a box. Each point, and
  // then each of the box's two corners, has `dimensions` elements in turn.
  void (*box_distances)(const double* box, Index dimensions,
                        const double* queries, double* out);

  // The squared distances from each of kQueries points, `stride` apart, to
  // `count` points that are held by column; and the least for each.
  void (*point_distances)(const double* points, Index count, Index dimensions,
                          const double* queries, Index stride, double* out,
                          double* least);

  // out = mass * exp(-rate * (squares - nearest)), or 0 where that is
  // negligible; returns its total. `count` is a multiple of kPointRun.
  double (*gaussian)(const double* squares, Index count, double nearest,
                     double rate, const double* mass, double* out);

  // out = exp(-x), for x cut to [-300, 300]
  void (*exp_negative)(const double* x, Index count, double* out);

  // out = 1 / (1 + exp(-x)), likewise; `out` may be `x`.
  void (*risks)(const double* x, Index count, double* out);

  // Each row's weighted score and curvature, under the logit or the log link.
  // All arrays have kBlockRows elements. Returns the total curvature.
  using RowTerms = double (*)(const double* y, const double* eta,
                              const double* weight, double* score,
                              double* curvature);
  RowTerms logistic;
  RowTerms poisson;

  // products += block' * left, for `count` columns on the left. It has
  // padded_columns(columns) rows.
  void (*add_products)(const double* left, Index count, const double* block,
                       Index columns, double* products);

  // The upper triangle of information += block' * diag(curvature) * block. It
  // has padded_columns(columns) to a side; only the leading part is meaningful.
  void (*add_information)(const double* block, Index columns,
                          const double* curvature, double* information);
};

// The widest that this processor runs, unless use_simd() chose another.
const Simd& simd();

// The names of those that it runs, the widest first.
std::vector<std::string> simd_names();

// For tests. Not to be called while a fit is running.
void use_simd(const std::string& name);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_SIMD_H_
