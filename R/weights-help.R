#' Weighting methods
#'
#' Every function takes one of these as `method`. The first six can also be
#' named by a string, such as `method = "entropy"`, which gives their defaults.
#' `vignette("choosing")` compares them and says which suits what.
#'
#' All use the terms of `adjust`, with categories as indicator columns, and all
#' allow for sampling weights and counts. In a nested design a source row stands
#' for itself and for its share of the cohort's other rows.
#'
#' @section Smooth weights:
#' * `weights_logistic()`: the inverse odds from a logistic model of being in
#'   the source.
#' * `weights_entropy()`: the weights nearest to equal, in entropy, that give
#'   every term its target mean exactly. Add `I(age^2)` to balance a variance.
#'   Means that no weights can reach are an error.
#' * `weights_discrete()`: the target's count of a covariate pattern over the
#'   source's. Every pattern in the target must occur in the source.
#'
#' Intervals allow for the estimated weights. Discrete weights give none if
#' patterns with very few source rows would hide over a fifth of the variance.
#'
#' @section Matching:
#' Distances are Mahalanobis, from the covariance of both tables pooled.
#'
#' * `weights_nearest()`: each target row shares itself among its `k` nearest
#'   source rows and any tied with the last, in proportion to their sampling
#'   weights. On discrete data this equals `weights_discrete()`.
#' * `weights_genetic()`: the same, with a weight for each whitened column.
#'   rgenoud searches for those that minimise the largest standardised
#'   difference or Kolmogorov-Smirnov distance. It is random, and slow.
#' * `weights_kernel()`: each target row spreads itself over all source rows by
#'   a Gaussian kernel. With the automatic bandwidth, the median target row's
#'   fifth neighbour gets \eqn{1/e} of what its first does. A row that would get
#'   under 1e-13 of that gets nothing. Time grows with the product of the
#'   tables' distinct rows, which can be 20 billion at most.
#'
#' With more than one or two continuous covariates, matches are distant and
#' weighting alone is biased. It gets an interval only if the imbalance left in
#' the whitened columns and their squares is under half a standard error. The
#' doubly robust estimator corrects the bias through its outcome model, and
#' keeps its interval. Standard errors take a row's expected loss from its 20
#' nearest source rows. The bootstrap is not valid, and is refused.
#'
#' @section Classifiers and your own weights:
#' * `weights_learner()`: the inverse odds from any [learner][learners]. Each
#'   row is scored by a fit that did not see it, with the two tables given equal
#'   total weight; a row that is in both tables is held out of both at once.
#'   The scores are calibrated by a logistic regression, and give equal weights
#'   if they tell the tables apart no better than chance. Only
#'   the doubly robust estimator gets an interval, which needs both this model
#'   and the outcome model to be near the truth. The folds are random.
#' * `weights_given()`: a column of the source, in any scale. It multiplies the
#'   sampling weights, if there are any. Intervals take it as known, which
#'   leaves out the error of whatever estimated it. `adjust` is still needed,
#'   for the overlap check and the outcome model.
#'
#' A tailored model's coefficients have standard errors wherever the weighting
#' estimator has an interval.
#'
#' @param k Whole number: the source rows that each target row is matched to.
#' @param exact A one-sided formula or `NULL`: columns of `adjust` in which a
#'   match must agree. [transport_accuracy()] adds the disease, where the target
#'   has it.
#' @param population,generations Whole numbers: the size of the genetic search,
#'   and the most generations.
#' @param bandwidth Number or `NULL`: the kernel's standard deviation, in
#'   whitened units.
#' @param learner A [learner][learners].
#' @param folds Whole number: the folds for cross-fitting.
#' @param column String: the source's column of weights.
#' @return An object of class `transport_method`.
#' @references Yuan Y (2012). Prediction error estimation with a changing
#'   covariates distribution. Statistical Society of Canada meeting, Guelph.
#' @examples
#' source <- data.frame(z = rep(0:1, c(20, 10)))
#' target <- data.frame(z = rep(0:1, c(10, 15)))
#' unique(weights(transport_weights(source, target, ~z, method = "discrete")))
#'
#' set.seed(1)
#' draw <- function(n, age) {
#'   data.frame(age = rnorm(n, age, 10), smoker = runif(n) < 0.3)
#' }
#' transport_weights(draw(500, 58), draw(800, 62), ~ age + smoker,
#'   method = weights_nearest(k = 3, exact = ~smoker)
#' )
#' @name weights_methods
NULL
