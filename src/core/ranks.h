#ifndef TRANSPORTPRED_CORE_RANKS_H_
#define TRANSPORTPRED_CORE_RANKS_H_

#include "types.h"

namespace transportpred {

// For each row, the mass of the later rows with a lower score, plus half the
// mass of the later rows with an equal one. Masses may be negative.
// `rank` numbers the scores from 1 to at most `size`, and `order` lists the
// rows by decreasing time, counting from 1.
void later_mass_below(Index size, const double* time, const int* order,
                      const int* rank, const double* mass, double* below);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_RANKS_H_
