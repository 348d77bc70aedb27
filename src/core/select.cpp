#include "select.h"

#include <algorithm>

#include "kernels.h"

namespace transportpred {
namespace {

// A term with less than this share of its variance left adds nothing.
constexpr double kLeastLeft = 1e-6;
// Statistics this close differ by rounding alone, and the first is taken.
constexpr double kTie = 1e-8;

// Takes from every term what term `j` explains of it.
void admit(Index j, TermSums& sums) {
  const Index size = sums.products.rows();
  const Vector own(sums.products.col(j), sums.products.col(j) + size);
  add_scaled(-sums.totals[j] / own[j], own.data(), sums.totals.data(), size);
  for (Index k = 0; k < size; ++k) {
    add_scaled(-own[k] / own[j], own.data(), sums.products.col(k), size);
  }
}

}  // namespace

std::vector<Index> select_terms(TermSums sums, Index given, double threshold,
                                Index room) {
  const Index size = sums.products.rows();
  Vector least(size);
  for (Index j = 0; j < size; ++j) least[j] = kLeastLeft * sums.products(j, j);
  const auto is_new = [&](Index j) { return sums.products(j, j) > least[j]; };
  for (Index j = 0; j < given; ++j) {
    if (is_new(j)) admit(j, sums);
  }
  std::vector<Index> chosen;
  while (static_cast<Index>(chosen.size()) < room) {
    Vector statistic(size);
    double best = 0;
    for (Index j = given; j < size; ++j) {
      if (!is_new(j)) continue;
      statistic[j] = sums.totals[j] * sums.totals[j] / sums.products(j, j);
      best = std::max(best, statistic[j]);
    }
    if (best <= threshold) break;
    const auto ties = [best](double x) { return x >= best * (1 - kTie); };
    const Index j = std::find_if(statistic.begin(), statistic.end(), ties) -
                    statistic.begin();
    admit(j, sums);
    chosen.push_back(j - given);
  }
  return chosen;
}

}  // namespace transportpred
