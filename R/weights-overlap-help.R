#' Assumptions, and the overlap check
#'
#' Every estimate in this package rests on two assumptions. Every function
#' checks the second. The first can be checked only with several sites in the
#' source, or some outcomes from the target; see [transport_data()].
#'
#' @section The assumptions:
#' **A1, the same outcome given the covariates.** People with the same values of
#' the `adjust` covariates have the same distribution of the outcome in both
#' populations. Equal means are not enough: the variance matters to the error
#' too, as `vignette("paper")` shows.
#'
#' **A2, positivity.** Every pattern of those covariates that occurs in the
#' target can occur in the source.
#'
#' @section What is printed:
#' * The *effective size* \eqn{(\sum w)^2 / \sum w^2}: how many equally weighted
#'   rows the weighted source is worth, in all and among events.
#' * The *sum of the weights* over the target's size. Far from 1 is a bad sign;
#'   near 1 proves nothing.
#' * The largest *standardised difference* that weighting leaves between source
#'   and target, in units of their pooled unweighted standard deviation.
#' * The *largest row's* share of the weighted squared error.
#'
#' `summary(transport_weights(x))` and `plot(transport_weights(x))` show more,
#' for a model or a performance estimate `x`.
#'
#' @section Errors:
#' A level or cell that only the target has, or a part of the target that the
#' participation model separates from the source, is an error. Check spelling,
#' codes and units. If those people really have no counterpart,
#' `restrict = TRUE` estimates for the rest of the target, and says who is left
#' out.
#'
#' @section Warnings:
#' Each has class `transportpred_warning_overlap`, names the variable, and is
#' printed again with the result. A judged model's predictions are checked as a
#' covariate is, under the name `(prediction)`. With `by`, each subgroup is
#' checked too.
#'
#' * **A stretch with no source rows.** Over 0.1% of the target lies beyond a
#'   covariate's range in the source, or in a hole within it that is wider than
#'   the target's rounding, and chance (at
#'   about 0.4%, over all stretches and covariates) does not explain that. One
#'   row is enough if it lies five times the source's range away.
#'   *Remedy:* check units and codes; or `restrict = TRUE`, which leaves these
#'   rows out too.
#' * **A missing-value code**, such as 999, -99 or the text `N/A`, that stands
#'   apart from the other values of a covariate or a numeric outcome.
#'   *Remedy:* set it to `NA`.
#' * **Too little information.** The effective size is under 30, and weighting
#'   has cost over half of it.
#' * **Too large a shift.** The target's density over the source's, averaged
#'   over the target, is above 4. For a normal covariate that is a shift of
#'   about 1.2 standard deviations.
#' * **A large error where the source is thin.** The same average, weighted by
#'   the outcome model's expected loss, is above 4.5. This needs an estimator
#'   with an outcome model of the loss. *Remedy for these three:* narrow the
#'   target, find more source rows, or drop from `adjust` covariates that have
#'   no bearing on the outcome or the prediction.
#' * **An error that is still rising where the source ends.** The default
#'   outcome model predicts no loss above its largest in the source. This rule
#'   fires if following its trend instead would raise the target's mean loss by
#'   over 5%, and by over \eqn{\sqrt{2 / n}} for an effective sample size
#'   \eqn{n}.
#'   *Remedy:* leave the most extreme rows out of the target, or judge the model
#'   on a scale where its errors are even, such as the log.
#' * **Imbalance after weighting.** A covariate's distribution functions in the
#'   weighted source and the target differ somewhere by over 0.05, and by more
#'   than chance (the Kolmogorov-Smirnov limit at 1%, shared among covariates).
#'   Or the weights sum to over 10% more or less than the target. *Remedy:* add
#'   splines or interactions to `adjust`. Until then, trust the doubly robust
#'   estimate more than weighting.
#'
#' `trim` is no remedy. It narrows the interval by moving the estimate toward
#' the source.
#'
#' @section What the overlap check cannot see:
#' * A failure of A1: a cause of the outcome that differs between the
#'   populations and is not in `adjust`, or an outcome or covariate that is
#'   measured differently. Overlap can be perfect and the estimate wrong.
#' * A hole that shows only in a combination of continuous covariates. Each is
#'   checked alone.
#' * A rare, large error that the source happens not to contain. With a few
#'   hundred rows and an error that rises steeply with a covariate, intervals
#'   miss more often than they claim, without a warning.
#' * A missing-value code that lies within or near a variable's range.
#' * Codes or units that are swapped in a way that leaves the ranges alike.
#' @examples
#' set.seed(1)
#' trial <- data.frame(age = runif(500, 40, 75))
#' clinic <- data.frame(age = runif(500, 40, 85))
#'
#' # Nobody in the trial is over 75.
#' weights <- suppressWarnings(transport_weights(trial, clinic, ~age))
#' weights
#' plot(weights)
#'
#' transport_weights(trial, clinic, ~age, restrict = TRUE)
#' @name transportpred-overlap
NULL
