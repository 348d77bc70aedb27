#' Follow a model's performance over many periods or sites
#'
#' Estimates a model's performance in each month, hospital or other *period* of
#' a target, and says where it has changed from a reference period, and why.
#' Each period's estimate is the one that [transport_performance()] would give
#' for that period alone.
#'
#' @section What can be seen:
#' Without the target's outcomes, the monitor sees only the changes that come
#' from the covariates, such as older or sicker patients. It cannot see a change
#' in the outcomes of people with the same covariates, such as a new treatment
#' would bring. For that, give `target_outcome` in [transport_data()]. Each
#' period that has labels then gets a `"labelled"` estimate too. A column of
#' probabilities can be 0 in the other periods, and one number or a formula
#' applies within each period that has any.
#'
#' @section Changes and alerts:
#' A change is a period's estimate less the reference's. Both come from the same
#' source rows, whose error largely cancels, and the change's standard error
#' allows for that. A labelled estimate is set against the reference's labelled
#' one, or against its transported one if it has no labels.
#'
#' A period raises an alert if some change is too large for chance. The level of
#' each test is `false_alarm` divided by the number of the period's estimates.
#' So a period in which nothing has changed raises an alert with a probability
#' of at most `false_alarm`. All periods share the reference's own noise, so
#' choose a long one. In large periods a trivial change can raise an alert: read
#' its size too.
#'
#' A change that comes from the covariates is split among them by one linear
#' regression, as in [transport_modifiers()]. The split is descriptive, and its
#' parts need not add up to the whole.
#'
#' @section Periods that cannot be analysed:
#' A period that the source cannot stand for, as when it has a new category,
#' gets `NA` and a warning with the reason. The others go on. Such a period may
#' well have changed most, so its `alert` is `NA` and the print lists it as not
#' tested. So is a period of under 10 rows. Weak overlap is reported by period.
#'
#' A model that was trained on the source is cross-validated once, and the
#' intervals take those predictions as fixed. A threshold that is given as a
#' rule is chosen in the reference, and then held.
#'
#' @inheritParams transport_performance
#' @param over A one-sided formula of the target's columns, such as `~ month`
#'   or `~ format(date, "%Y-%m")`. Its values are the periods, of which there
#'   can be 1,000. They are ordered as a factor's levels are, or else by value.
#' @param ... Must be empty. Later arguments must be named.
#' @param reference The period that the others are compared with, or several to
#'   be taken together. The default is the first that can be analysed.
#' @param false_alarm Number: the chance that a period with no change raises an
#'   alert.
#' @param estimator String or `NULL`: one of those of [transport_performance()].
#' @param horizon Number: for a censored outcome, the time by which risk is
#'   predicted.
#' @param validation String: `"cv"` or `"apparent"`.
#' @return An object of class `transport_monitor`, with no row-level data.
#'   `plot()` draws the chart. `tidy()` and `as.data.frame()` give a row for
#'   each period, metric and estimator: its `rows`; its estimate and interval;
#'   its `change`, with `change.std.error`, `change.low`, `change.high` and
#'   `p.value`; whether that is an `alert`; and the covariate that is its main
#'   `driver`. `$contributions` has every covariate's part in each change.
#' @examples
#' set.seed(1)
#' risk <- function(newdata) plogis(-7 + 0.09 * newdata$age)
#' cohort <- data.frame(age = rnorm(2000, 58, 10))
#' cohort$died <- rbinom(2000, 1, risk(cohort))
#'
#' # The patients are older from the ninth month on.
#' clinic <- data.frame(month = rep(1:12, each = 400))
#' clinic$age <- rnorm(4800, 56 + 5 * (clinic$month >= 9), 10)
#'
#' watch <- transport_monitor(risk, cohort, clinic, ~month, c("brier", "auc"),
#'   adjust = ~age, outcome = "died", reference = 1:3
#' )
#' watch
#' plot(watch)
#' @export
transport_monitor <- function(
  model,
  source = NULL,
  target = NULL,
  over,
  metrics = NULL,
  ...,
  data = NULL,
  reference = NULL,
  false_alarm = 0.01,
  adjust = NULL,
  balance_prediction = TRUE,
  outcome = NULL,
  event = NULL,
  threshold = NULL,
  horizon = NULL,
  censoring = NULL,
  estimator = NULL,
  outcome_model = NULL,
  method = NULL,
  validation = "cv",
  folds = 10L,
  level = 0.95,
  restrict = FALSE,
  trim = NULL,
  na_action = "fail",
  pool_levels = NULL,
  threads = 2L
) {
  check_dots(...)
  if (missing(model)) {
    refuse_argument("model", "given")
  }
  over <- check_covariates(if (!missing(over)) over, "over") %||%
    refuse_argument("over", "a one-sided formula, such as ~ month")
  check_horizon(horizon)
  if ("integrated_brier" %in% names(check_metrics(metrics))) {
    refuse_argument("metrics", "of one horizon")
  }
  check_choice(validation, c("cv", "apparent"))
  if (!is.null(estimator)) {
    check_choice(estimator, without(names(estimators), c("labelled", "naive")))
  }
  fits <- tailored_fits(list(model))
  settings <- c(
    performance_settings(environment(), fits),
    list(
      reference = if (!is.null(reference)) reference_labels(reference),
      false_alarm = check_level(false_alarm, example = 0.01),
      normalize = TRUE,
      inference = "influence"
    )
  )
  data <- evaluation_data(widest_fit(fits), source, target, data)
  if (data$nested) {
    refuse("argument", "The monitor needs a source and a separate target.")
  }
  check_not_treatment(over, data, "over")
  settings$over <- freeze_formula(
    over,
    list(source = data$target, target = data$target)
  )
  new_monitor(run_monitor(model, data, settings), over, settings)
}

reference_labels <- function(reference) {
  if (!is.atomic(reference) || anyNA(reference) || length(reference) == 0L) {
    refuse_argument("reference", "one or more of the periods")
  }
  levels(group_labels(reference))
}

run_monitor <- function(model, data, settings) {
  predictors <- \(model, data) {
    as_predictors(list(model), data, settings)
  }
  columns <- function(data, settings) {
    evaluation_columns(predictors(model, data), data, settings)
  }
  # Every imputation takes what the first one chose.
  first <- NULL
  analyse <- function(data, settings, model) {
    data$target <- with_periods(data$target, settings$over)
    evaluation <- prepare_evaluation(predictors(model, data), data, settings)
    result <- monitor(evaluation, c(settings, list(earlier = first)))
    first <<- first %||% result
    result
  }
  run_study(data, settings, columns, analyse, pool_monitors, list(model))
}

new_monitor <- function(monitored, over, settings) {
  cells <- monitored$cells
  absent <- is.na(cells$raw) & !is_unlabelled(cells)
  reasons <- stats::setNames(cells$undefined[absent], cells$period[absent])
  failures <- notes_by_part(
    reasons,
    "Some estimates are not available in %s: %s."
  )
  remarks <- notes_by_part(monitored$remarks, "In %s: %s")
  caution_each("estimate", failures)
  warn_overlap(remarks)
  monitored$notes <- c(monitored$notes, failures, remarks)
  monitored$remarks <- NULL
  new_result(
    c(
      monitored,
      settings[c("level", "false_alarm")],
      over = code_text(over[[2L]])
    ),
    "transport_monitor"
  )
}

is_unlabelled <- function(cells) {
  cells$estimator == "labelled" &
    cells$undefined %in%
      c(no_labels_text, cells$undefined[cells$estimator != "labelled"]) &
    is.na(cells$raw)
}
