#' Compare models in the target
#'
#' Ranks candidate models by their performance in the target, and gives each
#' one's difference from the best. All are judged on the same rows, with the
#' same folds and bootstrap replicates, so the differences are paired and
#' usually far more precise than the estimates. They have the same weights too,
#' unless a model's predictions must be balanced: it then gets the weights that
#' it would get alone.
#'
#' Formulas and learners are fitted here, to the rows that every candidate can
#' use. Those, and fits that were trained on the source, are refitted and tuned
#' afresh within each fold.
#'
#' The winner's estimate and its lead are a little optimistic, the more so the
#' more candidates are close; intervals do not allow for that choice unless you
#' fix `reference` beforehand. They do allow for the refitting of
#' cross-validated models, which is most of the error of a difference between
#' models that nearly coincide, such as a model and its unweighted form.
#'
#' @inheritParams transport_performance
#' @param models A list of 2 to 50 candidates, best named. Each is a two-sided
#'   formula, a [learner][learners], or anything that [transport_performance()]
#'   takes as `model`. Or one [transport_model()], to compare it with its
#'   unweighted form. Fits bring their own tables, if they agree, unless others
#'   are given.
#' @param metrics As in [transport_performance()]. The first decides the order.
#'   Losses are best when low, calibration when near its ideal, and the rest
#'   when high.
#' @param ... Must be empty. Later arguments must be named.
#' @param formula A two-sided formula or `NULL`: what the learners fit.
#' @param family As in [transport_model()], for formulas and learners.
#' @param tailor As in [transport_model()], for formulas and learners; or
#'   several numbers, to make each of them a candidate at each power, named as
#'   in `"line (tailor = 0)"`.
#' @param reference String or `NULL`: the model that the others are subtracted
#'   from. The default is the best.
#' @param adjust A one-sided formula. The default is every candidate's terms;
#'   it is required if one is a function or a column.
#' @param method As in [transport_weights()]. The default is `"logistic"`, or
#'   that of the first `transport_model` among the candidates.
#' @return An object of class `transport_comparison`. `tidy()` and
#'   `as.data.frame()` give a row for each model, metric and estimator, with its
#'   `rank` and its `difference` (the model less the reference) with
#'   `difference.std.error`, `difference.low` and `difference.high`. `coef()`
#'   gives the estimates that decide the order, best first. `plot()` draws the
#'   differences. `$models` has each model's [transport_performance()], and
#'   `$coefficients` its coefficients, or `NULL`. Those of a formula or learner
#'   come from all the rows, or from the training half under
#'   `validation = "split"`; it has none if they differ between imputations.
#' @examples
#' set.seed(1)
#' x <- runif(1000, 0, 10)
#' people <- data.frame(x, y = 1 + x + x^2 / 2 + rnorm(1000, sd = x))
#' in_source <- runif(1000) < plogis(1.5 - 0.3 * x)
#' source <- people[in_source, ]
#' target <- people[!in_source, ]
#'
#' candidates <- list(
#'   line = y ~ x,
#'   parabola = y ~ poly(x, 2),
#'   published = function(newdata) -6 + 5.7 * newdata$x
#' )
#' transport_compare(candidates, source, target, adjust = ~x)
#'
#' # Did tailoring pay?
#' transport_compare(transport_model(y ~ x, source, target))
#' transport_compare(candidates[1:2], source, target, adjust = ~x, tailor = 0:1)
#' @export
transport_compare <- function(
  models,
  source = NULL,
  target = NULL,
  metrics = "mse",
  ...,
  data = NULL,
  formula = NULL,
  family = NULL,
  tailor = "auto",
  reference = NULL,
  adjust = NULL,
  balance_prediction = TRUE,
  outcome = NULL,
  event = NULL,
  threshold = NULL,
  by = NULL,
  horizon = NULL,
  censoring = NULL,
  estimator = NULL,
  normalize = TRUE,
  outcome_model = NULL,
  method = NULL,
  validation = "cv",
  folds = 10L,
  inference = "influence",
  replicates = 1000L,
  level = 0.95,
  restrict = FALSE,
  trim = NULL,
  na_action = "fail",
  pool_levels = NULL,
  threads = 2L
) {
  check_dots(...)
  if (!missing(models) && length(tailored_fits(list(models))) > 0L) {
    models <- with_unweighted(models)
    reference <- reference %||% "unweighted"
  }
  models <- check_candidates(
    if (!missing(models)) models,
    formula,
    family,
    tailor
  )
  if (!is.null(reference)) {
    check_choice(reference, names(models))
  }
  fits <- tailored_fits(models)
  if (is.null(horizon)) {
    check_same_horizon(fits)
  }
  settings <- performance_settings(environment(), fits)
  if (any(settings$estimator == "model_based")) {
    refuse("argument", "{.val model_based} judges each model by its own claims,
                        so it cannot compare them.")
  }

  check_same_tables(fits, source, target, data)
  data <- evaluation_data(widest_fit(fits), source, target, data)
  run_models(models, data, settings, \(x) new_comparison(x, reference))
}
