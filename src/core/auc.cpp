#include "auc.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "kernels.h"

namespace transportpred {
namespace {

struct Mass {
  double events = 0;
  double others = 0;
};

Index row_at(const RankedMasses& masses, Index rank) {
  return std::abs(masses.ranking[rank]) - 1;
}

// Rows are met in no order, so each is asked for well before it is needed.
Index row_ahead(const RankedMasses& masses, Index rank) {
  return row_at(masses, std::min(rank + 48, masses.size - 1));
}

// Calls visit(first, end, tied, lower) for each run of tied ranks, with its
// mass and that of the ranks before it. Returns the mass of all.
template <class Visit>
Mass for_each_tie(const RankedMasses& masses, Visit visit) {
  Mass lower;
  for (Index first = 0, end = 0; first < masses.size; first = end) {
    Mass tied;
    do {
      const Index row = row_at(masses, end);
      __builtin_prefetch(masses.events + row_ahead(masses, end));
      __builtin_prefetch(masses.total + row_ahead(masses, end));
      tied.events += masses.events[row];
      tied.others += masses.total[row] - masses.events[row];
    } while (masses.ranking[end++] < 0);
    visit(first, end, tied, lower);
    lower = {lower.events + tied.events, lower.others + tied.others};
  }
  return lower;
}

}  // namespace

double auc(const RankedMasses& masses) {
  double pairs = 0;
  const Mass all =
      for_each_tie(masses, [&](Index, Index, Mass tied, Mass lower) {
        pairs += tied.events * (lower.others + tied.others / 2);
      });
  return all.events > 0 && all.others > 0
             ? pairs / (all.events * all.others)
             : std::numeric_limits<double>::quiet_NaN();
}

void auc_slopes(const RankedMasses& masses, double value, double* in_events,
                double* in_total) {
  const double events = total(masses.events, masses.size);
  const double per_event = 1 / events;
  const double per_other = 1 / (total(masses.total, masses.size) - events);
  for_each_tie(masses, [&](Index first, Index end, Mass tied, Mass lower) {
    const double beaten = (lower.others + tied.others / 2) * per_other;
    const double beating = 1 - (lower.events + tied.events / 2) * per_event;
    const double otherwise = (beating - value) * per_other;
    for (; first < end; ++first) {
      const Index row = row_at(masses, first);
      __builtin_prefetch(in_total + row_ahead(masses, first), 1);
      __builtin_prefetch(in_events + row_ahead(masses, first), 1);
      in_total[row] = otherwise;
      in_events[row] = (beaten - value) * per_event - otherwise;
    }
  });
}

}  // namespace transportpred
