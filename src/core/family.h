#ifndef TRANSPORTPRED_CORE_FAMILY_H_
#define TRANSPORTPRED_CORE_FAMILY_H_

#include <string>

#include "types.h"

namespace transportpred {

// One row's negative log likelihood and its derivatives in the linear
// predictor.
struct RowTerms {
  double loss;  // up to a constant; not finite where the mean is impossible
  double score;
  double observed_information;
  double expected_information;
};

// The families whose row terms have a vectorised form.
enum class Canonical { kNone, kLinear, kLogistic, kPoisson };

// An exponential family with a link, named as in R.
//
// "entropy", with the logit link, is no distribution. Its loss is least where
// the rows with y = 1, weighted by exp(-eta), have the column totals of the
// rows with y = 0.
class Family {
 public:
  // Throws std::invalid_argument for an unknown name.
  Family(const std::string& distribution, const std::string& link);

  RowTerms evaluate(double y, double eta) const;

  // The `score` of evaluate(), for many rows. `out` may be `eta`.
  void scores(const double* y, const double* eta, Index size,
              double* out) const;

  Canonical canonical() const;

  // A linear predictor whose mean is near `mean`; NaN if there is none.
  double start(double mean) const;

  // Whether each row's own outcome says where its linear predictor should be.
  bool starts_from_outcomes() const;

  // Moves a mean of 0 (or 1, for the binomial) just inside its range.
  double interior(double mean) const;

  // The size of an ordinary loss, for outcomes with this mean and variance.
  double loss_unit(double mean, double variance) const;

  // Whether the linear predictor is free of the outcome's units. Only then can
  // it run off to infinity while the likelihood converges.
  bool is_unitless() const;

 private:
  enum class Distribution { kGaussian, kBinomial, kPoisson, kGamma, kEntropy };
  enum class Link {
    kIdentity,
    kInverse,
    kSqrt,
    kLog,
    kLogit,
    kProbit,
    kCloglog,
    kCauchit
  };
  struct Mean {
    double value;
    double complement;  // 1 - value, without cancellation
    double slope;
    double curvature;
  };

  Mean mean_at(double eta) const;

  Distribution distribution_;
  Link link_;
};

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_FAMILY_H_
