#ifndef TRANSPORTPRED_CORE_AUC_H_
#define TRANSPORTPRED_CORE_AUC_H_

#include "types.h"

namespace transportpred {

// Masses may be negative.
struct RankedMasses {
  Index size;
  const int* ranking;  // from rank_rows()
  const double* events;
  const double* total;  // events and others
};

// The share of the pairs of an event and another in which the event ranks
// higher, with half credit for ties. NaN unless both have a positive mass.
double auc(const RankedMasses& masses);

// Writes its derivatives in each row's two masses, given its `value`.
void auc_slopes(const RankedMasses& masses, double value, double* in_events,
                double* in_total);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_AUC_H_
