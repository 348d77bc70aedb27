#' Tailor a prediction model to the target
#'
#' Fits a generalised linear model, a Cox model (with Efron's ties) or another
#' [learner][learners], to the source. It is weighted by [transport_weights()],
#' so that it fits best where the target's covariates lie. The unweighted fit,
#' which uses only the source's sampling weights if it has any, is shown beside
#' it.
#'
#' Weighting helps when the model is misspecified, but it also adds variance. So
#' the weights are raised to a power between 0 (the unweighted model) and 1. By
#' default that is whichever of 0, 0.25, 0.5, 0.75 and 1 has the least squared
#' error in five-fold cross-validation, weighted to the target. To guard against
#' luck, each error is first raised by half the standard error of its difference
#' from the unweighted model's. The folds follow the order of the rows, and are
#' not random. The power is 0.5 where no such error can be computed, as for a
#' Cox model with no `horizon`.
#'
#' `print()` gives the power and the errors, and the fit's `tuning` is a data
#' frame of every candidate's. The printed error was chosen for being low, so it
#' is a little optimistic. `transport_compare(fit)` is the fair test against the
#' unweighted fit: each of its folds chooses a power by the other folds' errors,
#' and tunes any other option afresh.
#'
#' Standard errors are sandwich estimates that allow for the estimated weights,
#' for sampling weights and for clusters. Those that `glm()` reports with the
#' same weights are wrong for this purpose. Intervals use the t distribution
#' described in [transport_performance()], and take a chosen power as fixed.
#'
#' A column that is constant or collinear is dropped and named, with an `NA`
#' coefficient. Factors get treatment contrasts and ordered factors of up to 20
#' levels polynomial ones, whatever `options("contrasts")` says.
#'
#' @inheritParams transport_weights
#' @param formula A two-sided formula, as in `glm()`. It may hold `offset()`,
#'   `poly()`, `scale()` and splines, whose bases are learnt on the source; but
#'   not `s()`, `strata()` or `pspline()`.
#' @param adjust A one-sided formula: the terms of the participation model. The
#'   default is the model's own terms. It may hold more covariates than the
#'   model does. A predictor that it leaves out and the target has is added as a
#'   main effect.
#' @param family As in `glm()`: gaussian (identity, log or inverse link),
#'   binomial (logit, probit, cloglog, cauchit, log, identity), poisson (log,
#'   identity, sqrt) or Gamma (inverse, log, identity), or their quasi forms.
#'   The default is binomial for a binary outcome and gaussian otherwise.
#' @param event One value of the outcome, or `NULL`: the event. Not needed for
#'   0/1, logical, or a factor of two levels, whose second level it is. It is
#'   needed if those levels read the other way, as "case" and "control" do.
#' @param horizon Number or `NULL`: for a `Surv(time, status)` outcome, the time
#'   by which risk is predicted. A Cox model needs it only to be tuned or to say
#'   whether tailoring paid, and can predict for others.
#' @inheritParams transport_performance
#' @param learner A [learner][learners].
#' @param tailor The power of the weights in the fit: `"auto"`, or a number from
#'   0 to 1. The reference uses 1.
#' @return An object of class `transport_model`; see [transport_model-methods].
#'   It holds the columns that it used, so that [transport_mse()] can
#'   cross-validate it; [transport_strip()] removes them.
#' @references Steingrimsson JA, Gatsonis C, Dahabreh IJ (2021). Transporting a
#'   prediction model for use in a new target population. Preprint.
#' @examples
#' set.seed(1)
#' x <- runif(1000, 0, 10)
#' people <- data.frame(x, y = 1 + x + x^2 / 2 + rnorm(1000, sd = x))
#' in_source <- runif(1000) < plogis(1.5 - 0.3 * x)
#'
#' fit <- transport_model(y ~ x, people[in_source, ], people[!in_source, ])
#' fit
#' predict(fit, data.frame(x = c(2, 8)))
#' transport_mse(fit)
#' @export
transport_model <- function(
  formula,
  source = NULL,
  target = NULL,
  adjust = NULL,
  ...,
  data = NULL,
  family = NULL,
  event = NULL,
  horizon = NULL,
  censoring = NULL,
  method = "logistic",
  learner = learner_glm(),
  tailor = "auto",
  restrict = FALSE,
  trim = NULL,
  na_action = "fail",
  pool_levels = NULL,
  threads = 2L
) {
  check_dots(...)
  if (missing(formula) || !is_two_sided(formula)) {
    refuse_argument("formula", "a two-sided formula, such as y ~ age + sex")
  }
  settings <- check_request(
    environment(),
    tailor = check_tailor(tailor),
    learner = check_learner(learner),
    family = check_family(family)
  )
  settings$call <- match.call()
  check_plain_terms(formula)
  data <- resolve_data(source, target, data)
  # Coefficients can be pooled only if every imputation has the same knots and
  # the same power.
  coding <- NULL
  fit <- function(data, settings) {
    model <- fit_model(formula, data, c(settings, coding))
    coding <<- c(
      model[c("encoding", "recodings", "auto")],
      power = model$tailor
    )
    model
  }
  columns <- function(...) model_columns(formula, ...)
  model <- run_study(data, settings, columns, fit, \(x) pool_models(x, data))
  add_table_hashes(model, data)
}
