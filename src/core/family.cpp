#include "family.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <stdexcept>

#include "simd.h"

namespace transportpred {
namespace {

constexpr double kPi = 3.14159265358979323846;
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// Beyond this, squares of exp(eta) leave the range of a double.
constexpr double kEtaLimit = 300;

int position(const std::string& name,
             std::initializer_list<const char*> names) {
  const auto* found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::invalid_argument("unknown: " + name);
  return static_cast<int>(found - names.begin());
}

double x_log_y(double x, double y) { return x == 0 ? 0.0 : x * std::log(y); }

RowTerms entropy_terms(double y, double eta) {
  const double weight = y == 0 ? 0.0 : y * std::exp(-eta);
  return {weight + (1 - y) * eta, weight - (1 - y), weight, weight};
}

}  // namespace

// The names are in the order of the enumerators.
Family::Family(const std::string& distribution, const std::string& link)
    : distribution_(static_cast<Distribution>(
          position(distribution,
                   {"gaussian", "binomial", "poisson", "Gamma", "entropy"}))),
      link_(static_cast<Link>(
          position(link, {"identity", "inverse", "sqrt", "log", "logit",
                          "probit", "cloglog", "cauchit"}))) {}

Family::Mean Family::mean_at(double eta) const {
  switch (link_) {
    case Link::kIdentity:
      return {eta, 1 - eta, 1, 0};
    case Link::kInverse: {
      const double mu = 1 / eta;
      return {mu, 1 - mu, -mu * mu, 2 * mu * mu * mu};
    }
    case Link::kSqrt:
      return {eta > 0 ? eta * eta : kNaN, 1 - eta * eta, 2 * eta, 2};
    case Link::kLog: {
      const double mu = std::exp(std::max(eta, -kEtaLimit));
      return {mu, 1 - mu, mu, mu};
    }
    case Link::kLogit: {
      const double odds = std::exp(std::clamp(eta, -kEtaLimit, kEtaLimit));
      const double q = 1 / (1 + odds);
      const double p = odds * q;
      return {p, q, p * q, p * q * (q - p)};
    }
    case Link::kProbit: {
      const double z = std::clamp(eta, -24.0, 24.0);
      const double density = std::exp(-z * z / 2) / std::sqrt(2 * kPi);
      return {std::erfc(-z / std::sqrt(2.0)) / 2,
              std::erfc(z / std::sqrt(2.0)) / 2, density, -z * density};
    }
    case Link::kCloglog: {
      const double rate = std::exp(std::clamp(eta, -kEtaLimit, 5.7));
      const double q = std::exp(-rate);
      return {-std::expm1(-rate), q, rate * q, rate * q * (1 - rate)};
    }
    case Link::kCauchit: {
      const double density = 1 / (kPi * (1 + eta * eta));
      return {std::atan2(1, -eta) / kPi, std::atan2(1, eta) / kPi, density,
              -2 * kPi * eta * density * density};
    }
  }
  return {kNaN, kNaN, kNaN, kNaN};
}

RowTerms Family::evaluate(double y, double eta) const {
  const Mean mu = mean_at(eta);
  double residual = y - mu.value;
  double loss = residual * residual / 2;
  double variance = 1;
  double variance_slope = 0;
  switch (distribution_) {
    case Distribution::kEntropy:
      return entropy_terms(y, eta);
    case Distribution::kGaussian:
      break;
    case Distribution::kBinomial:
      residual = y * mu.complement - (1 - y) * mu.value;
      loss = -x_log_y(y, mu.value) - x_log_y(1 - y, mu.complement);
      variance = mu.value * mu.complement;
      variance_slope = mu.complement - mu.value;
      break;
    case Distribution::kPoisson:
      loss = x_log_y(y, y / mu.value) - residual;
      // Beside a vast outcome, the best fit to the others can lie past the
      // limit, and the loss must go on rising there as its score says.
      if (link_ == Link::kLog && eta < -kEtaLimit) {
        loss += y * (-kEtaLimit - eta);
      }
      variance = mu.value;
      variance_slope = 1;
      break;
    case Distribution::kGamma:
      loss = residual / mu.value - std::log(y / mu.value);
      variance = mu.value * mu.value;
      variance_slope = 2 * mu.value;
      break;
  }
  if (!(variance > 0)) return {kNaN, kNaN, kNaN, kNaN};
  const double ratio = mu.slope / variance;
  const double ratio_slope =
      mu.curvature / variance - ratio * ratio * variance_slope;
  const double expected = mu.slope * ratio;
  return {loss, residual * ratio, expected - residual * ratio_slope, expected};
}

void Family::scores(const double* y, const double* eta, Index size,
                    double* out) const {
  if (canonical() == Canonical::kLinear) {
    for (Index i = 0; i < size; ++i) out[i] = y[i] - eta[i];
    return;
  }
  if (canonical() != Canonical::kLogistic) {
    for (Index i = 0; i < size; ++i) out[i] = evaluate(y[i], eta[i]).score;
    return;
  }
  simd().exp_negative(eta, size, out);
  for (Index i = 0; i < size; ++i) {
    out[i] = (y[i] * out[i] - (1 - y[i])) / (1 + out[i]);
  }
}

Canonical Family::canonical() const {
  const auto is = [&](Distribution distribution, Link link) {
    return distribution_ == distribution && link_ == link;
  };
  if (is(Distribution::kGaussian, Link::kIdentity)) return Canonical::kLinear;
  if (is(Distribution::kBinomial, Link::kLogit)) return Canonical::kLogistic;
  if (is(Distribution::kPoisson, Link::kLog)) return Canonical::kPoisson;
  return Canonical::kNone;
}

double Family::start(double mean) const {
  switch (link_) {
    case Link::kIdentity:
      return mean;
    case Link::kInverse:
      return 1 / mean;
    case Link::kSqrt:
      return std::sqrt(mean);
    case Link::kLog:
      return std::log(mean);
    case Link::kLogit:
      return std::log(mean / (1 - mean));
    case Link::kProbit:
      return std::asinh(std::log(mean / (1 - mean)) / 4) * 2.4;
    case Link::kCloglog:
      return std::log(-std::log1p(-mean));
    case Link::kCauchit:
      return std::tan(kPi * (mean - 0.5));
  }
  return kNaN;
}

bool Family::starts_from_outcomes() const {
  return distribution_ != Distribution::kEntropy;
}

double Family::interior(double mean) const {
  constexpr double kMargin = 1e-8;
  if (distribution_ == Distribution::kBinomial) {
    return std::clamp(mean, kMargin, 1 - kMargin);
  }
  return distribution_ == Distribution::kPoisson && mean == 0 ? kMargin : mean;
}

double Family::loss_unit(double mean, double variance) const {
  switch (distribution_) {
    case Distribution::kGaussian:
      return variance > 0 ? variance : mean * mean;
    case Distribution::kBinomial:
    case Distribution::kEntropy:
      return mean * (1 - mean);
    case Distribution::kPoisson:
      return mean;
    case Distribution::kGamma:
      return 1;
  }
  return kNaN;
}

bool Family::is_unitless() const { return link_ >= Link::kLog; }

}  // namespace transportpred
