#ifndef TRANSPORTPRED_CORE_MASSES_H_
#define TRANSPORTPRED_CORE_MASSES_H_

#include "design.h"
#include "matrix.h"

namespace transportpred {

// A regression on masses solves sum(x * (response - total * mean)) = 0. A
// doubly robust mass can be negative, and can lie on a row whose total is 0, so
// this is no weighted GLM.
struct MassProblem {
  const Design& design;
  const double* offset;
  const double* total;
  const double* response;
  bool logistic;  // or else least squares
};

// Both are empty if there is no finite solution.
struct MassFit {
  Vector coefficients;
  Matrix root;  // root * root' is the inverse information
};

// It starts from any solution in `guide`, and its own root is then near right.
MassFit fit_masses(const MassProblem& problem, const MassFit& guide,
                   const Poll& poll);

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_MASSES_H_
