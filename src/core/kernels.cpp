#include "kernels.h"

#include <Eigen/Core>
#include <algorithm>
#include <cstring>

#include "simd.h"

namespace transportpred {
namespace {

using In = Eigen::Map<const Eigen::VectorXd>;
using Out = Eigen::Map<Eigen::VectorXd>;

// A run of this many values is read again from the cache.
constexpr Index kCached = 1024;

}  // namespace

double dot(const double* x, const double* y, Index size) {
  // A short product is not worth the call.
  return size < kBlockRows ? In(x, size).dot(In(y, size))
                           : simd().dot(x, y, size);
}

double total(const double* x, Index size) { return In(x, size).sum(); }

Index extent(const double* x, Index size) {
  // Whole blocks go by their bytes, and any that has a -0 by its values.
  static constexpr std::array<char, sizeof(BlockColumn)> kZeros{};
  const auto ends_in_zeros = [&] {
    const void* block = x + size - kBlockRows;
    return std::memcmp(block, kZeros.data(), kZeros.size()) == 0;
  };
  while (size >= kBlockRows && ends_in_zeros()) size -= kBlockRows;
  while (size > 0 && x[size - 1] == 0) --size;
  return size;
}

double sum_of_products(const double* a, const double* b, const double* c,
                       const double* d, Index size) {
  const auto three =
      In(a, size).array() * In(b, size).array() * In(c, size).array();
  return d == nullptr ? three.sum() : (three * In(d, size).array()).sum();
}

void add_scaled(double factor, const double* x, double* y, Index size) {
  Out(y, size) += factor * In(x, size);
}

void standardize(const double* x, double center, double scale, double* out,
                 Index size) {
  Out(out, size).array() = (In(x, size).array() - center) * scale;
}

void multiply(const double* x, const double* y, double* out, Index size) {
  Out(out, size) = In(x, size).cwiseProduct(In(y, size));
}

void add_squared_difference(const double* x, double center, double* y,
                            Index size) {
  Out(y, size).array() += (In(x, size).array() - center).square();
}

bool are_within(const int* x, Index size, Index low, Index high) {
  const Eigen::Map<const Eigen::VectorXi> values(x, size);
  return size == 0 || (values.minCoeff() >= low && values.maxCoeff() <= high);
}

Extremes extremes(const double* x, Index size) {
  Extremes ends{x[0], x[0]};
  for (Index first = 0; first < size; first += kCached) {
    const In run(x + first, std::min(kCached, size - first));
    ends = {std::min(ends.low, run.minCoeff()),
            std::max(ends.high, run.maxCoeff())};
  }
  return ends;
}

}  // namespace transportpred
