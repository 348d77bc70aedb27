#ifndef TRANSPORTPRED_CORE_FOLDS_H_
#define TRANSPORTPRED_CORE_FOLDS_H_

#include "glm.h"

namespace transportpred {

// Each has `size` elements. Flags are 0 or 1.
struct FoldRows {
  Index size;
  const int* unit;  // from 1 to `units`
  const int* in_source;
  const int* event;
  Index units;
};

// Deals the units into folds, so that each gets its share of each sample and of
// the events. Like units go in the order of their `draws`. Writes each row's
// fold: from 1 to `folds`, or to the source's number of units if that is less.
void deal_folds(const FoldRows& rows, const double* draws, int folds,
                int* fold);

// Writes each row's linear predictor from a fit without its fold: NaN if that
// failed, or if the fold is 0.
void predict_held_out(const GlmProblem& problem, const double* weights,
                      const int* fold, int threads, const Poll& poll,
                      double* eta);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_FOLDS_H_
