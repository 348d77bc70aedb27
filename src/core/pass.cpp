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
constexpr Index kCutRows = 2048;

// One thread's working storage.
class Sweep {
 public:
  Sweep(const GlmProblem& problem, const std::vector<PassJob>& jobs)
      : problem_(problem),
        jobs_(jobs),
        shared_(*jobs[0].fit),
        columns_(problem.design.cols()),
        sources_(columns_),
        storage_(columns_),
        block_(storage_.col(0)) {
    ones_.fill(1);
  }

  std::vector<Sums> run(Index begin, Index end, const Poll& poll) {
    const Index side = padded_columns(columns_);
    std::vector<Sums> sums;
    sums.reserve(jobs_.size());
    for (const PassJob& job : jobs_) {
      sums.push_back({Vector(side),
                      Matrix(side, job.wanted.information ? side : 0),
                      0,
                      {}});
    }
    Vector reach(columns_);
    const bool measures =
        std::any_of(jobs_.begin(), jobs_.end(),
                    [](const PassJob& job) { return job.wanted.columns; });
    for (first_ = begin; first_ < end; first_ += kBlockRows) {
      poll();
      count_ = std::min(kBlockRows, end - first_);
      load();
      for (Index j = 0; measures && j < columns_; ++j) {
        reach[j] = std::max(reach[j], simd_.largest(block_ + j * kBlockRows));
      }
      for (std::size_t k = 0; k < jobs_.size(); ++k) {
        if (k > 0) predict(*jobs_[k].fit);
        add_block(jobs_[k], sums[k]);
      }
    }
    for (Sums& own : sums) own.reach = reach;
    return sums;
  }

 private:
  // A short block is filled out with rows that have no weight.
  const double* read(const double* x, BlockColumn& spare) const {
    return Column(x).read_block(first_, count_, 0, spare.data());
  }

  void start_at_offset() {
    eta_.fill(0);
    if (problem_.offset != nullptr) {
      std::copy_n(problem_.offset + first_, count_, eta_.begin());
    }
  }

  // It leaves the first job's linear predictors.
  void load() {
    for (Index j = 0; j < columns_; ++j) {
      const Column& x = problem_.design.column(j);
      sources_[j] = x.is_constant()
                        ? ones_.data()
                        : x.read_block(first_, count_, shared_.center[j],
                                       block_ + j * kBlockRows);
    }
    y_ = problem_.y == nullptr ? spare_y_.data() : read(problem_.y, spare_y_);
    start_at_offset();
    simd_.load(sources_.data(), columns_, shared_.center.data(),
               shared_.coefficients.data(), block_, eta_.data());
  }

  void predict(const GlmFit& fit) {
    start_at_offset();
    simd_.product(block_, columns_, fit.coefficients.data(), eta_.data());
  }

  void add_block(const PassJob& job, Sums& sums) {
    weight_ = read(job.weights, spare_weight_);
    if (job.wanted.columns && !keeps_null_space()) sums.same_rank = false;
    sums.curvature += row_terms();
    simd_.add_products(score_.data(), 1, block_, columns_,
                       sums.gradient.data());
    if (job.wanted.information) {
      simd_.add_information(block_, columns_, curvature_.data(),
                            sums.information.col(0));
    }
  }

  bool keeps_null_space() const {
    for (Index k = 0; k < shared_.null_space.cols(); ++k) {
      BlockColumn distance{};
      simd_.product(block_, columns_, shared_.null_space.col(k),
                    distance.data());
      for (Index i = 0; i < kBlockRows; ++i) {
        if (weight_[i] > 0 && std::abs(distance[i]) > kNullTolerance)
          return false;
      }
    }
    return true;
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
  const std::vector<PassJob>& jobs_;
  const GlmFit& shared_;
  Index columns_;
  std::vector<const double*> sources_;
  BlockStorage storage_;
  double* block_;
  Index first_ = 0;
  Index count_ = 0;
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

std::vector<Sums> sum_rows(const GlmProblem& problem,
                           const std::vector<PassJob>& jobs, int threads,
                           const Poll& poll) {
  // Rows without weight at the end may be missing.
  Index last = 0;
  for (const PassJob& job : jobs) {
    last += extent(job.weights + last, problem.design.rows() - last);
  }
  // The cuts ignore the last few rows, so that a job's company does not move
  // them.
  const Segments segments(0, (last + kCutRows - 1) / kCutRows * kCutRows);
  std::vector<std::vector<Sums>> parts(segments.size());
  for_each_column(
      segments.size(), threads, poll, [&](Index i, const Poll& own_poll) {
        parts[i] = Sweep(problem, jobs)
                       .run(segments.begin(i), std::min(segments.end(i), last),
                            own_poll);
      });
  for (Index i = 1; i < segments.size(); ++i) {
    for (std::size_t k = 0; k < jobs.size(); ++k) add(parts[i][k], parts[0][k]);
  }
  return std::move(parts[0]);
}

}  // namespace transportpred
