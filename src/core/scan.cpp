#include "scan.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "matrix.h"
#include "order.h"

namespace transportpred {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// A distinct value, with the totals of its rows.
struct Site {
  double value;
  double weighted = 0;
  double target = 0;
  double sources = 0;
  double people = 0;
};

using Sites = std::vector<Site>;

Sites sorted_sites(const Covariate& covariate, const double* people) {
  std::vector<int> rows(covariate.size);
  rank_rows(covariate.x, covariate.size, rows.data());
  Sites sites;
  sites.reserve(rows.size());
  for (const int ranked : rows) {
    const Index i = std::abs(ranked) - 1;
    const double value = covariate.x[i];
    if (sites.empty() || sites.back().value != value) sites.push_back({value});
    sites.back().weighted += covariate.weighted[i];
    sites.back().target += covariate.target[i];
    sites.back().sources += i < covariate.source_rows ? 1 : 0;
    sites.back().people += people[i];
  }
  return sites;
}

Vector values_with(const Sites& sites, double Site::*total) {
  Vector values;
  values.reserve(sites.size());
  for (const Site& site : sites) {
    if (site.*total > 0) values.push_back(site.value);
  }
  return values;
}

// It is taken midway between the values of whichever side is rounded more
// coarsely, so that rounding alone makes no difference.
double largest_distance(const Sites& sites) {
  const Vector source = values_with(sites, &Site::weighted);
  const Vector target = values_with(sites, &Site::target);
  const Vector& grid = source.size() <= target.size() ? source : target;
  if (grid.empty()) return 1;
  const double step = grid.size() > 1 ? grid[1] - grid[0] : 0.0;
  const double half = std::max({step / 2, 1e-6 * std::abs(grid[0]), 1e-60});
  double difference = 0;
  double largest = 0;
  auto site = sites.begin();
  for (std::size_t i = 0; i <= grid.size(); ++i) {
    double cut = i == 0 ? grid[0] - half : grid.back() + half;
    if (i > 0 && i < grid.size()) cut = (grid[i - 1] + grid[i]) / 2;
    for (; site != sites.end() && site->value <= cut; ++site) {
      difference += site->weighted - site->target;
    }
    largest = std::max(largest, std::abs(difference));
  }
  return largest;
}

// What lies before one of the source's values, since the one before.
struct Interval {
  Stretch stretch;
  double people;
  double weighted_below;  // the source's totals, up to stretch.from
  double sources_below;
};

std::vector<Interval> source_intervals(const Sites& sites) {
  std::vector<Interval> intervals{{{-kInfinity, kInfinity, 0}, 0, 0, 0}};
  intervals.reserve(sites.size() + 1);
  for (const Site& site : sites) {
    Interval& last = intervals.back();
    if (site.sources == 0) {
      last.stretch.share += site.target;
      last.people += site.people;
      continue;
    }
    last.stretch.to = site.value;
    intervals.push_back({{site.value, kInfinity, 0},
                         0,
                         last.weighted_below + site.weighted,
                         last.sources_below + site.sources});
  }
  return intervals;
}

// For a tail, the mean weight of about the five outermost source rows. For a
// hole, the mean weight of the source's values, three on each side, so that a
// source rounded more coarsely than the target shows no holes.
double nearby_weight(const std::vector<Interval>& intervals, Index i) {
  const Index last = static_cast<Index>(intervals.size()) - 1;
  Index low = std::max<Index>(i - 3, 0);
  Index high = std::min(i + 3, last);
  const auto rows = [&] {
    return intervals[high].sources_below - intervals[low].sources_below;
  };
  const bool tail = i == 0 || i == last;
  if (tail) low = high = i;
  while (i == 0 && high < last && rows() < 5) ++high;
  while (i == last && low > 0 && rows() < 5) --low;
  const double local =
      (intervals[high].weighted_below - intervals[low].weighted_below) /
      (tail ? rows() : static_cast<double>(high - low));
  // A few small weights side by side are common by chance.
  return std::max(local, 1 / intervals[last].sources_below);
}

double median_step(const Vector& values) {
  if (values.size() < 2) return 0;
  Vector steps(values.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    steps[i] = values[i + 1] - values[i];
  }
  std::sort(steps.begin(), steps.end());
  return (steps[(steps.size() - 1) / 2] + steps[steps.size() / 2]) / 2;
}

// A target that is rounded has heaps between neighbouring source values. A
// stretch counts only if it is wider than that rounding, and not trivial.
void drop_narrow(const Sites& sites, double source_range,
                 std::vector<Stretch>& gaps) {
  if (gaps.empty()) return;
  const Vector target = values_with(sites, &Site::people);
  const double least =
      std::max(median_step(target) * 1.001, source_range / 200);
  const auto narrow = [&](const Stretch& gap) {
    if (gap.from == -kInfinity) return 2 * (gap.to - target.front()) <= least;
    if (gap.to == kInfinity) return 2 * (target.back() - gap.from) <= least;
    return gap.to - gap.from <= least;
  };
  gaps.erase(std::remove_if(gaps.begin(), gaps.end(), narrow), gaps.end());
}

// If the weights were right, the target rows between two neighbouring source
// values would number about as many as a geometric variable whose mean is set
// by the weights nearby. A stretch is reported when its count is too improbable
// for the number of stretches searched.
std::vector<Stretch> improbable(const std::vector<Interval>& intervals,
                                const GapRules& rules) {
  const Index last = static_cast<Index>(intervals.size()) - 1;
  const double tail_limit = std::log(2 / rules.chance);
  const double hole_limit = std::log(static_cast<double>(last) / rules.chance);
  std::vector<Stretch> gaps;
  for (Index i = 0; i <= last; ++i) {
    const Stretch& stretch = intervals[i].stretch;
    if (stretch.share <= rules.share) continue;
    const double count =
        std::min(intervals[i].people, stretch.share * rules.target_rows);
    const double expected = rules.target_rows * nearby_weight(intervals, i);
    if (count * std::log1p(1 / expected) * rules.independence >
        (i == 0 || i == last ? tail_limit : hole_limit)) {
      gaps.push_back(stretch);
    }
  }
  return gaps;
}

}  // namespace

Scan scan(const Covariate& covariate, const double* people,
          const GapRules& rules) {
  const Sites sites = sorted_sites(covariate, people);
  const std::vector<Interval> intervals = source_intervals(sites);
  const Stretch& below = intervals.front().stretch;
  const Stretch& above = intervals.back().stretch;
  const double range = above.from - below.to;
  std::vector<Stretch> gaps = improbable(intervals, rules);
  drop_narrow(sites, range, gaps);
  if (gaps.empty()) {
    // So far outside the source, one row is enough.
    const double reach = rules.remote * range;
    if (sites.front().value < below.to - reach) gaps.push_back(below);
    if (sites.back().value > above.from + reach) gaps.push_back(above);
  }
  return {largest_distance(sites), gaps};
}

}  // namespace transportpred
