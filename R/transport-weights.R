#' Weight the source to stand for the target
#'
#' By default, fits a logistic model for being a source row, given the
#' covariates in `adjust`. With fitted probability \eqn{p}, a source row's
#' weight is \eqn{(1 - p) / p} for separate samples and \eqn{1 / p} in a nested
#' design, times its sampling weight. [transport_model()] and
#' [transport_performance()] compute the same weights for themselves;
#' `transport_weights(result)` returns the ones that they used.
#'
#' @param source A data frame with covariates and outcomes. For a survey design
#'   or imputed tables, see [transport_data()].
#' @param target A data frame with covariates, a
#'   [table in a database][transportpred-databases], a survey design (see
#'   [transport_data()]) or a [target_summary()]. An outcome column is not
#'   read; to use one, see [transport_data()]. Functions that fit or judge a
#'   model take `NULL` to mean the source itself.
#' @param adjust A one-sided formula: the terms of the participation model.
#' @param ... Must be empty. Later arguments must be named.
#' @param data In place of `source` and `target`: a design from
#'   [transport_data()] or [transport_cohort()].
#' @param method How weights are estimated: `"logistic"`, `"entropy"`,
#'   `"discrete"`, `"nearest"`, `"genetic"`, `"kernel"`, or one of the
#'   [weighting methods][weights_methods] with its options.
#' @param restrict Flag. Target rows that the source cannot stand for are an
#'   error, or a warning if they lie beyond a covariate's range. `TRUE` leaves
#'   them out, so that results describe the rest of the target, and says so.
#' @param trim `NULL`, or a number from 0.5 to 1: cap the weights at this
#'   quantile. Capping lowers variance but biases results toward the source.
#' @param na_action String: `"fail"` stops at a missing value in a column that
#'   is used; `"omit"` drops such rows and counts them; `"indicator"` keeps them
#'   and treats missingness as a covariate. See [transportpred-data].
#' @param pool_levels `NULL`, or a whole number: a category's labels that have
#'   fewer source rows than this, or none, are pooled into one.
#' @param threads Whole number: the most threads to use. Results do not depend
#'   on it.
#' @return An object of class `transport_weights`. `weights()` gives one weight
#'   per source row, in the rows' order, with mean 1 (`NA` for an omitted row).
#' @seealso [transport_weights-methods], [transportpred-data],
#'   [transportpred-overlap].
#' @examples
#' set.seed(1)
#' trial <- data.frame(age = rnorm(500, 58, 10), smoker = rbinom(500, 1, 0.2))
#' clinic <- data.frame(age = rnorm(800, 63, 10), smoker = rbinom(800, 1, 0.3))
#'
#' w <- transport_weights(trial, clinic, adjust = ~ age + smoker)
#' w
#' weighted.mean(trial$age, weights(w))
#' @export
transport_weights <- function(
  source = NULL,
  target = NULL,
  adjust = NULL,
  ...,
  data = NULL,
  method = "logistic",
  restrict = FALSE,
  trim = NULL,
  na_action = "fail",
  pool_levels = NULL,
  threads = 2L
) {
  check_dots(...)
  if (inherits(source, setdiff(result_classes, "transport_weights"))) {
    if (nargs() > 1L) {
      refuse("argument", "A result's own weights take no other argument.")
    }
    return(open_result(source)$weighting)
  }
  settings <- check_request(environment())
  data <- resolve_data(source, target, data, needs_target = TRUE)
  if (!is.null(data$imputations)) {
    refuse("argument", c(
      "Each imputation has weights of its own.",
      i = "Pass one, from {.fn mice::complete}; or give the imputed tables to
           {.fn transport_model} or {.fn transport_performance}."
    ))
  }

  columns <- function(data, settings) {
    wanted_columns(data, list(adjust = adjust %||% refuse_without_adjust()))
  }
  weigh <- function(data, settings) {
    weigh_data(data, resolve_adjust(adjust, data), settings)
  }
  run_study(data, settings, columns, weigh, function(x) x[[1L]])
}

weigh_data <- function(data, adjust, settings) {
  columns <- formula_columns(adjust$formula)
  study <- build_study(data, columns, NULL, list(adjust$formula), settings)
  adjust$formula <- with_indicators(adjust$formula, study$recodings)
  weigh_study(study, adjust, settings)$result
}
