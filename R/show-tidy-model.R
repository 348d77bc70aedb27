#' Methods for a tailored model
#'
#' @param x,object A [transport_model()].
#' @param ... Must be empty, except in `update()`, where it holds the arguments
#'   to change.
#' @param tailored Flag: `FALSE` gives the unweighted fit.
#' @param level,conf.level Number: the confidence level.
#' @param parm Names or positions of coefficients; all by default.
#' @param conf.int,exponentiate Flags: whether to give intervals, and to give
#'   estimates and intervals as ratios.
#' @param newdata A data frame, or `NULL` for the source's columns that were
#'   used.
#' @param formula. Changes to the formula, as in [update.formula()].
#' @return
#' * `coef()`, `vcov()`, `confint()`: the coefficients, their sandwich
#'   covariance and their intervals. A penalised fit has coefficients alone, and
#'   other learners have none.
#' * `tidy()`, `as.data.frame()`: a data frame with a row for each coefficient.
#'   `summary()` prints it.
#' * `fitted()`, `residuals()`: on the outcome's scale, for each source row.
#' * `augment()`: `newdata` with the predictions in `.fitted`; for the source,
#'   also `.resid` and `.weight`.
#' * `weights()`, `nobs()`, `glance()`: as in [transport_weights-methods].
#' * `plot()`: a ggplot of the tailored and unweighted coefficients.
#' * `update()`: a new fit, with the same arguments and tables but for those
#'   that you change. A table is looked up again by name, so that it can supply
#'   new columns. If its rows are no longer those that were fitted, the fit's
#'   own copy is used instead, and a message says so.
#' @seealso [predict.transport_model()]
#' @examples
#' set.seed(1)
#' source <- data.frame(age = rnorm(600, 55, 10), smoker = rbinom(600, 1, 0.3))
#' source$died <- rbinom(600, 1, plogis(-5 + 0.06 * source$age + source$smoker))
#' target <- data.frame(age = rnorm(600, 60, 9), smoker = rbinom(600, 1, 0.4))
#'
#' fit <- transport_model(died ~ age + smoker, source, target)
#' summary(fit)
#' tidy(fit, exponentiate = TRUE)
#' plot(fit)
#' coef(update(fit, . ~ . - smoker))
#' @name transport_model-methods
NULL

#' The chosen fit, which must have coefficients
#' @return It, with a `vcov` and `df` of `NA` if it is penalised.
#' @noRd
fit_with_coefficients <- function(model, tailored) {
  fit <- chosen_fit(model, tailored)
  names <- names(fit$coefficients)
  if (is.null(names)) {
    refuse("argument", c(
      "This {learner_text(model$learner)} has no coefficients.",
      i = "Use {.fn predict}, or {.fn transport_performance}."
    ))
  }
  fit$vcov <- fit$vcov %||% (NA * outer(fit$coefficients, fit$coefficients))
  fit$df <- fit$df %||% NA_real_
  fit
}

#' @rdname transport_model-methods
#' @export
coef.transport_model <- function(object, ..., tailored = TRUE) {
  check_dots(...)
  fit_with_coefficients(object, tailored)$coefficients
}

#' @rdname transport_model-methods
#' @export
vcov.transport_model <- function(object, ..., tailored = TRUE) {
  check_dots(...)
  fit_with_coefficients(object, tailored)$vcov
}

#' @rdname transport_model-methods
#' @export
confint.transport_model <- function(
  object,
  parm = NULL,
  level = 0.95,
  ...,
  tailored = TRUE
) {
  check_dots(...)
  table <- tidy(object, conf.level = check_level(level), tailored = tailored)
  interval_matrix(table, table$term, parm, level)
}

#' @param table A data frame with `conf.low` and `conf.high`.
#' @param names Character: its rows.
#' @param parm,level As in `confint()`.
#' @noRd
interval_matrix <- function(table, names, parm, level) {
  limits <- cbind(table$conf.low, table$conf.high)
  dimnames(limits) <- list(names, limit_names(level))
  if (is.numeric(parm)) {
    parm <- names[parm]
  }
  limits[check_choices(parm %||% names, names, "parm"), , drop = FALSE]
}

# nolint start: object_name_linter. These names are broom's and stats'.

#' @rdname transport_model-methods
#' @export
tidy.transport_model <- function(
  x,
  conf.int = TRUE,
  conf.level = 0.95,
  exponentiate = FALSE,
  ...,
  tailored = TRUE
) {
  check_dots(...)
  fit <- fit_with_coefficients(x, tailored)
  estimate <- unname(fit$coefficients)
  std_error <- sqrt(diag(fit$vcov, names = FALSE))
  limits <- mapply(
    t_interval,
    estimate,
    std_error,
    fit$df,
    check_level(conf.level)
  )
  shown <- if (check_flag(exponentiate)) exp else identity
  table <- data.frame(
    term = names(fit$coefficients),
    estimate = shown(estimate),
    std.error = std_error,
    statistic = estimate / std_error,
    p.value = 2 * stats::pt(-abs(estimate / std_error), fit$df),
    conf.low = shown(limits[1L, ]),
    conf.high = shown(limits[2L, ])
  )
  if (check_flag(conf.int)) table else table[1:5]
}

#' @rdname transport_model-methods
#' @export
update.transport_model <- function(object, formula. = NULL, ...) {
  changes <- list(...)
  if (length(changes) > 0L && !rlang::is_named(changes)) {
    check_dots(...)
  }
  code <- match.call(expand.dots = FALSE)$...
  refit_model(open_result(object), formula., changes, code, parent.frame())
}

# nolint end

#' @rdname transport_model-methods
#' @export
summary.transport_model <- function(object, level = 0.95, ...) {
  check_dots(...)
  structure(
    list(
      model = object,
      level = check_level(level),
      coefficients = if (!is.null(open_result(object)$tailored$coefficients)) {
        tidy(object, conf.level = level)
      }
    ),
    class = "summary.transport_model"
  )
}

#' @rdname transport_model-methods
#' @export
fitted.transport_model <- function(object, ...) {
  check_dots(...)
  predict(object)
}

#' @rdname transport_model-methods
#' @export
residuals.transport_model <- function(object, ...) {
  object <- open_result(object)
  if (!outcome_kind(object$outcome)$residuals) {
    refuse("outcome", "A censored outcome has no residuals on its own scale.")
  }
  fitted <- stats::fitted(object, ...)
  study <- object$weighting$study
  spread_source(study$rows$y, study) - fitted
}

#' @rdname transport_model-methods
#' @export
augment.transport_model <- function(x, newdata = NULL, ...) {
  x <- open_result(x)
  check_dots(...)
  if (!is.null(newdata)) {
    newdata$.fitted <- predict(x, newdata)
    return(newdata)
  }
  table <- weighted_source(x$weighting)
  table$.fitted <- predict(x, table)
  if (outcome_kind(x$outcome)$residuals) {
    y <- x$weighting$study$rows$y
    table$.resid <- y[seq_len(nrow(table))] - table$.fitted
  }
  table
}

#' @rdname transport_model-methods
#' @export
weights.transport_model <- function(object, ...) {
  weights(open_result(object)$weighting, ...)
}

#' @rdname transport_model-methods
#' @export
nobs.transport_model <- function(object, ...) {
  nobs(open_result(object)$weighting)
}

#' @rdname transport_model-methods
#' @export
glance.transport_model <- function(x, ...) {
  glance(open_result(x)$weighting, ...)
}
