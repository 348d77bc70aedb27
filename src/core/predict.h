#ifndef TRANSPORTPRED_CORE_PREDICT_H_
#define TRANSPORTPRED_CORE_PREDICT_H_

#include <vector>

#include "design.h"

namespace transportpred {

// Borrowed from a GlmFit. `coefficients` is null if the fit failed.
struct LinearRule {
  const double* center;
  const double* coefficients;
};

// Each of these writes a column of design.rows() for each rule: NaN if its fit
// failed.

// `offset` may be null.
void predict_links(const Design& design, const std::vector<LinearRule>& rules,
                   const double* offset, int threads, const Poll& poll,
                   double* eta);

// The logistic function of those.
void predict_risks(const Design& design, const std::vector<LinearRule>& rules,
                   const double* offset, int threads, const Poll& poll,
                   double* risks);

// own + exp(-eta) in the first `rows`, and 0 in the rest.
void predict_odds(const Design& design, const std::vector<LinearRule>& rules,
                  Index rows, double own, int threads, const Poll& poll,
                  double* odds);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_PREDICT_H_
