#include "predict.h"

#include <algorithm>
#include <limits>

#include "kernels.h"
#include "parallel.h"

namespace transportpred {
namespace {

// Changes the linear predictors of one column, from `begin` to before `end`.
using Finish = std::function<void(Index begin, Index end, double* column)>;

void predict(const Design& design, const std::vector<LinearRule>& rules,
             Index rows, int threads, const Poll& poll, double* out,
             const Finish& finish) {
  const auto columns = static_cast<Index>(rules.size());
  const Segments segments(0, rows);
  const auto task = [&](Index job, const Poll&) {
    const LinearRule& rule = rules[job / segments.size()];
    double* column = out + job / segments.size() * design.rows();
    const Index begin = segments.begin(job % segments.size());
    const Index end = segments.end(job % segments.size());
    if (rule.coefficients == nullptr) {
      std::fill(column + begin, column + end,
                std::numeric_limits<double>::quiet_NaN());
    } else {
      design.multiply(rule.center, rule.coefficients, begin, end, column);
      finish(begin, end, column);
    }
    if (end == rows) std::fill(column + rows, column + design.rows(), 0.0);
  };
  for_each_column(columns * segments.size(),
                  worth_threads(threads, columns * rows), poll, task);
}

void add_offset(const double* offset, Index begin, Index end, double* column) {
  if (offset != nullptr)
    add_scaled(1, offset + begin, column + begin, end - begin);
}

}  // namespace

void predict_links(const Design& design, const std::vector<LinearRule>& rules,
                   const double* offset, int threads, const Poll& poll,
                   double* eta) {
  predict(design, rules, design.rows(), threads, poll, eta,
          [offset](Index begin, Index end, double* column) {
            add_offset(offset, begin, end, column);
          });
}

void predict_risks(const Design& design, const std::vector<LinearRule>& rules,
                   const double* offset, int threads, const Poll& poll,
                   double* risks) {
  predict(design, rules, design.rows(), threads, poll, risks,
          [offset](Index begin, Index end, double* column) {
            add_offset(offset, begin, end, column);
            simd().risks(column + begin, end - begin, column + begin);
          });
}

void predict_odds(const Design& design, const std::vector<LinearRule>& rules,
                  Index rows, double own, int threads, const Poll& poll,
                  double* odds) {
  predict(design, rules, rows, threads, poll, odds,
          [own](Index begin, Index end, double* column) {
            simd().exp_negative(column + begin, end - begin, column + begin);
            for (Index i = begin; own != 0 && i < end; ++i) column[i] += own;
          });
}

}  // namespace transportpred
