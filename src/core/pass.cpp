#include "pass.h"

#include <algorithm>
#include <cmath>

#include "kernels.h"
#include "parallel.h"
#include "simd.h"

namespace transportpred {
namespace {

// A combination of columns that the fit dropped is 0 to within this.
constexpr double kNullTolerance = 1e-8;

// One thread's working storage.
class Sweep {
 public:
  Sweep(const GlmProblem& problem, const double* weights, const GlmFit& fit)
      : problem_(problem),
        weights_(weights),
        fit_(fit),
        columns_(problem.design.cols()),
        sources_(columns_),
        storage_(columns_),
        block_(storage_.col(0)) {
    ones_.fill(1);
  }

  Sums run(Index begin, Index end, Wanted wanted, const Poll& poll) {
    const Index side = padded_columns(columns_);
    Sums sums{Vector(side), Matrix(side, wanted.information ? side : 0), 0,
              Vector(columns_)};
    for (Index first = begin; first < end; first += kBlockRows) {
      poll();
      load(first, std::min(kBlockRows, end - first));
      if (wanted.columns) describe_columns(sums);
      sums.curvature += row_terms();
      simd_.add_gradient(block_, columns_, score_.data(), sums.gradient.data());
      if (wanted.information) {
        simd_.add_information(block_, columns_, curvature_.data(),
                              sums.information.col(0));
      }
    }
    return sums;
  }

 private:
  // A short block is filled out with rows that have no weight.
  static const double* whole(const double* from, Index count, double filler,
                             double* spare) {
    if (count == kBlockRows) return from;
    std::fill(std::copy_n(from, count, spare), spare + kBlockRows, filler);
    return spare;
  }

  void load(Index first, Index count) {
    for (Index j = 0; j < columns_; ++j) {
      const double* x = problem_.design.column(j);
      sources_[j] = x == nullptr ? ones_.data()
                                 : whole(x + first, count, fit_.center[j],
                                         block_ + j * kBlockRows);
    }
    weight_ = whole(weights_ + first, count, 0, spare_weight_.data());
    y_ = problem_.y == nullptr
             ? spare_y_.data()
             : whole(problem_.y + first, count, 0, spare_y_.data());
    eta_.fill(0);
    if (problem_.offset != nullptr) {
      std::copy_n(problem_.offset + first, count, eta_.begin());
    }
    simd_.load(sources_.data(), columns_, fit_.center.data(),
               fit_.coefficients.data(), block_, eta_.data());
  }

  void describe_columns(Sums& sums) const {
    for (Index j = 0; j < columns_; ++j) {
      sums.reach[j] =
          std::max(sums.reach[j], simd_.largest(block_ + j * kBlockRows));
    }
    for (Index k = 0; k < fit_.null_space.cols(); ++k) {
      BlockColumn distance{};
      simd_.product(block_, columns_, fit_.null_space.col(k), distance.data());
      for (Index i = 0; i < kBlockRows; ++i) {
        if (weight_[i] > 0 && std::abs(distance[i]) > kNullTolerance) {
          sums.same_rank = false;
        }
      }
    }
  }

  double row_terms() {
    const Canonical kind = problem_.family.canonical();
    if (kind == Canonical::kLinear) {
      for (Index i = 0; i < kBlockRows; ++i) {
        curvature_[i] = weight_[i];
        score_[i] = weight_[i] * (y_[i] - eta_[i]);
      }
      return total(weight_, kBlockRows);
    }
    const auto terms =
        kind == Canonical::kLogistic ? simd_.logistic : simd_.poisson;
    return terms(y_, eta_.data(), weight_, score_.data(), curvature_.data());
  }

  alignas(64) BlockColumn ones_, eta_, score_, curvature_;
  BlockColumn spare_y_{}, spare_weight_;
  const Simd& simd_ = simd();
  const GlmProblem& problem_;
  const double* weights_;
  const GlmFit& fit_;
  Index columns_;
  std::vector<const double*> sources_;
  BlockStorage storage_;
  double* block_;
  const double* y_ = nullptr;
  const double* weight_ = nullptr;
};

void add(const Sums& part, Sums& sums) {
  const Index side = sums.information.rows();
  add_scaled(1, part.gradient.data(), sums.gradient.data(), side);
  add_scaled(1, part.information.col(0), sums.information.col(0),
             side * sums.information.cols());
  sums.curvature += part.curvature;
  std::transform(part.reach.begin(), part.reach.end(), sums.reach.begin(),
                 sums.reach.begin(),
                 [](double a, double b) { return std::max(a, b); });
  sums.same_rank = sums.same_rank && part.same_rank;
}

}  // namespace

Sums sum_rows(const GlmProblem& problem, const double* weights,
              const GlmFit& fit, Wanted wanted, int threads, const Poll& poll) {
  // Rows without weight at either end may be missing.
  Index first = 0;
  Index last = problem.design.rows();
  while (first < last && weights[first] == 0) ++first;
  while (first < last && weights[last - 1] == 0) --last;

  const Segments segments(first, last);
  std::vector<Sums> parts(segments.size());
  for_each_column(
      segments.size(), threads, poll, [&](Index i, const Poll& own_poll) {
        parts[i] =
            Sweep(problem, weights, fit)
                .run(segments.begin(i), segments.end(i), wanted, own_poll);
      });
  for (Index i = 1; i < segments.size(); ++i) add(parts[i], parts[0]);
  return std::move(parts[0]);
}

}  // namespace transportpred
