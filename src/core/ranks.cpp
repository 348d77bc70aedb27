#include "ranks.h"

namespace transportpred {

void mass_below(Index size, const double* sorted, const int* order,
                const double* mass, double* below) {
  const auto row = [order](Index rank) { return order[rank] - 1; };
  double lower = 0;
  for (Index first = 0, end = 0; first < size; first = end) {
    double tied = 0;
    do {
      tied += mass[row(end++)];
    } while (end < size && sorted[end] == sorted[first]);
    for (Index rank = first; rank < end; ++rank) {
      below[row(rank)] = lower + tied / 2;
    }
    lower += tied;
  }
}

}  // namespace transportpred
