#' Estimate a diagnostic test's accuracy in the target
#'
#' Estimates sensitivity, specificity, predictive values and likelihood ratios
#' in a target population that has no test results; or, with no target, in the
#' sample itself. The source may be a cohort or a case-control study.
#'
#' The assumption is that, given the disease and the covariates in `adjust`, the
#' test behaves alike in both populations. Sensitivity and specificity are
#' weighted shares of the source's cases and non-cases. Predictive values follow
#' from them and the prevalence, by Bayes' rule.
#'
#' @section What the target must tell:
#' * **The target has the disease column.** It is added to the participation
#'   model, and the prevalence is the target's unless `prevalence` is given.
#'   `adjust` may hold covariates that only cases have, such as stage: leave
#'   them `NA` in non-cases. If covariates relate to the disease differently in
#'   the two populations, as they do after matching, the disease's interactions
#'   with them are needed. Logistic and entropy weights get those when a
#'   likelihood ratio test at 1% calls for them, and the print then shows them.
#'   Overlap is checked within cases and within non-cases.
#' * **It lacks the disease, and `prevalence` is given.** The source's logistic
#'   model of disease is shifted until the target has that prevalence. This
#'   assumes that the odds ratios of disease are shared, and that this model is
#'   right, whichever the estimator.
#' * **It lacks both.** The risk of disease given the covariates is assumed to
#'   be shared. That fails for a case-control source, so you must state
#'   `sampling = "cohort"`.
#' * **There is no target.** Predictive values are given only with `prevalence`
#'   or `sampling = "cohort"`.
#'
#' * **The target has only cases**, as a cancer registry does. Give it the
#'   disease column too. Only the sensitivity can be estimated.
#'
#' A study that matched its controls to its cases needs a target with the
#' disease column: the matching has removed the odds ratios that the other
#' routes use.
#'
#' A given `prevalence` is taken as exact. The naive estimator uses the source's
#' own sensitivity and specificity, with the same prevalence as the others (or a
#' cohort source's own, where that is estimated).
#'
#' @section Measurements, and two tests:
#' A numeric test with 10 or more values and no `threshold` is a measurement,
#' and gets its AUC; higher values must point to disease. For a scale with fewer
#' values, ask for `metrics = "auc"`. [transport_curve()] draws its ROC curve.
#' Do not judge it as a model with [transport_performance()]: that assumes a
#' shared risk of disease, which a case-control study does not have.
#'
#' A list of formulas compares tests that were done in the same people. Each is
#' set against the first, with paired intervals, as in [transport_compare()]. To
#' give two measurements thresholds of their own, write them in, as in `I(crp >=
#' 10) ~ sepsis`.
#'
#' @section Marginal adjustment:
#' Cases and non-cases differ in their covariates, so crude sensitivity and
#' specificity describe different kinds of people. `standardize` averages both
#' over the whole target's distribution of its terms, by weighting each row
#' inversely to the chance of its disease status. That logistic model is fitted
#' in the target, or in the weighted source if the target lacks the disease. The
#' adjusted values are not available if some level has no cases there.
#' Predictive values then follow from the adjusted rates: they serve to compare
#' tests, and it is the crude ones that patients will see.
#'
#' @section Estimators and intervals:
#' They are those of [transport_performance()]. The outcome model is a logistic
#' regression of the test, in cases and in non-cases apart. By default, the
#' interval of a predictive value or likelihood ratio is combined from those of
#' sensitivity, specificity and prevalence, allowing for their correlation.
#' Unless `sampling = "cohort"`, or the source is clustered or nested, the
#' bootstrap resamples the source's cases and non-cases separately.
#'
#' @inheritParams transport_performance
#' @param formula `test ~ disease`: two columns, or expressions in columns. Or a
#'   list of such formulas, to compare tests.
#' @param source A data frame with the test, the disease and covariates.
#' @param target A data frame with covariates and perhaps the disease, or `NULL`
#'   for the source's own accuracy. Test results in it are never read.
#' @param adjust A one-sided formula: the terms of the participation model. The
#'   default is `standardize`, whose covariates are added in any case.
#' @param standardize A one-sided formula, or `NULL` for crude accuracy.
#' @param method As in [transport_weights()].
#' @param prevalence A number between 0 and 1, or `NULL`.
#' @param sampling `"cohort"` if people entered the source regardless of their
#'   disease, `"case_control"` if not, or `NULL` if it need not be known.
#' @param ... Must be empty. Later arguments must be named.
#' @param threshold Numbers, for a test that is a measurement: results at or
#'   above each are positive. If low values are positive, negate both the test
#'   and the threshold, as in `-test ~ disease` with `threshold = -0.7`.
#' @param positive The test's positive values. Not needed for 0/1, logical,
#'   yes/no or positive/negative.
#' @param event The value that marks disease. Not needed for 0/1 or logical.
#' @param metrics Strings among `"sensitivity"`, `"specificity"`, `"ppv"`,
#'   `"npv"`, `"lr_positive"` and `"lr_negative"`, which are the default; and
#'   `"auc"`.
#' @param estimator Strings among `"weighting"`, `"doubly_robust"`, `"outcome"`
#'   and `"naive"`. The default is weighting, beside naive.
#' @param outcome_model A one-sided formula, a [learner][learners], or `NULL`
#'   for the terms of `adjust`.
#' @param na_action String: `"fail"` stops at a missing value in a column that
#'   is used; `"omit"` drops such rows and counts them.
#' @return An object of class `transport_performance`; see
#'   [transport_performance-methods]. For several tests, a
#'   `transport_comparison`.
#' @seealso `vignette("diagnostic-tests")`
#' @examples
#' set.seed(1)
#' draw <- function(n, prevalence, late) {
#'   cancer <- runif(n) < prevalence
#'   stage <- ifelse(cancer, ifelse(runif(n) < late, "late", "early"), NA)
#'   chance <- ifelse(cancer, ifelse(stage == "late", 0.9, 0.4), 0.05)
#'   data.frame(cancer, stage, test = runif(n) < chance)
#' }
#' case_control <- draw(600, prevalence = 0.5, late = 0.7)
#' screening <- draw(5000, prevalence = 0.03, late = 0.3)[c("cancer", "stage")]
#'
#' transport_accuracy(test ~ cancer, case_control)
#' transport_accuracy(test ~ cancer, case_control, screening, adjust = ~stage)
#' @export
transport_accuracy <- function(
  formula,
  source = NULL,
  target = NULL,
  adjust = NULL,
  standardize = NULL,
  prevalence = NULL,
  sampling = NULL,
  ...,
  data = NULL,
  threshold = NULL,
  positive = NULL,
  by = NULL,
  event = NULL,
  metrics = NULL,
  estimator = NULL,
  normalize = TRUE,
  outcome_model = NULL,
  method = "logistic",
  inference = "influence",
  replicates = 1000L,
  level = 0.95,
  restrict = FALSE,
  trim = NULL,
  na_action = "fail",
  threads = 2L
) {
  check_dots(...)
  formulas <- check_accuracy_formulas(if (!missing(formula)) formula)
  check_choice(na_action, c("fail", "omit"))
  settings <- check_request(
    environment(),
    threshold = if (!is.null(threshold)) check_thresholds(threshold, FALSE),
    positive = check_positive(positive),
    metrics = if (!is.null(metrics)) {
      check_choices(metrics, c(names(accuracy_formulas), "auc"))
    }
  )
  data <- resolve_data(source, target, data)

  pool <- function(judged) {
    if (length(formulas) > 1L) {
      return(new_comparison(judged, names(formulas)[1L]))
    }
    pool_performances(lapply(judged, function(x) x[[1L]]$result))
  }
  run_study(
    data,
    settings,
    function(...) accuracy_columns(formulas, ...),
    function(...) evaluate_tests(formulas, ...),
    pool
  )
}

check_accuracy_formulas <- function(formula) {
  formulas <- if (is.list(formula) && length(formula) > 0L) {
    formula
  } else {
    list(formula)
  }
  lapply(formulas, check_accuracy_formula)
  if (length(unique(lapply(formulas, `[[`, 3L))) > 1L) {
    refuse("argument", "The tests to compare must have one disease.")
  }
  names <- rlang::names2(formulas)
  own <- vapply(formulas, function(x) code_text(x[[2L]]), "")
  stats::setNames(formulas, make.unique(ifelse(nzchar(names), names, own), " "))
}

check_accuracy_formula <- function(formula) {
  if (
    !is_two_sided(formula) ||
      rlang::is_call(formula[[3L]], c("+", "*", ":")) ||
      "." %in% all.vars(formula)
  ) {
    refuse_argument("formula", "test ~ disease; covariates go in `adjust`")
  }
}

check_positive <- function(positive) {
  if (
    !is.null(positive) &&
      (!is.atomic(positive) || anyNA(positive) || length(positive) == 0L)
  ) {
    refuse_argument("positive", "values of the test")
  }
  positive
}
