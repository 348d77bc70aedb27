# Gathering the rows, outcomes and predictions that judge some models.

#' @param predictors A list of predictors.
#' @param data A `transport_data`.
#' @param settings The checked arguments of `transport_performance()`.
#' @return A list: the `predictors`, each fitted, and with its `coder` and a
#'   flag `in_both`, whether the target has what it needs; the `study`, whose
#'   `rows$prediction` and `rows$origin` (the training row that each row is) are
#'   lists with a column for each; `adjust` (from `resolve_adjust()`); and the
#'   frozen `by`, `censoring` and `outcome_model`.
#' @noRd
prepare_evaluation <- function(predictors, data, settings) {
  data <- unclass(data)
  accounts <- outcome_accounts(predictors)
  response <- shared_response(accounts, settings[["outcome"]], data)
  check_response(response, data, settings, TRUE)
  used <- evaluation_formulas(predictors, response, data, settings)
  study <- evaluation_study(used, response, data, settings)
  used <- with_indicator_terms(used, study$recodings)
  study <- add_shared_outcome(study, response, accounts, settings)
  study <- add_labels(study, response)
  for (j in seq_along(predictors)) {
    needs <- c(predictors[[j]]$column, used$read[[j]])
    predictors[[j]]$in_both <- table_kind(data$target)$has_rows &&
      !anyNA(match(needs, study$covariates))
    predictors[[j]]$coder <- model_coder(predictors[[j]], data, study$recodings)
  }
  # Rows that a given model cannot predict are left out before any is fitted.
  unfitted <- lengths(field_of(predictors, "predict")) == 0L
  study <- add_predictions(study, predictors, !unfitted, data, settings)
  if (any(unfitted)) {
    fitted <- fit_recipes(predictors[unfitted], study, used, settings)
    predictors[unfitted] <- fitted
    study <- add_predictions(study, predictors, unfitted, data, settings)
  }
  list(
    predictors = predictors,
    study = add_subgroups(
      add_origins(study, predictors, data, response),
      used$by
    ),
    adjust = used$adjust,
    by = used$by,
    censoring = check_entry_terms(
      study,
      used$censoring_for(used$adjust),
      used$censoring
    ),
    outcome_model = used$outcome_model
  )
}

#' Freeze and check every formula but the outcome's
#' @param response A frozen one-sided formula.
#' @inheritParams prepare_evaluation
#' @return A list: `by`, `censoring` and `outcome_model`; `adjust`, from
#'   `resolve_adjust()`; the `outcome`'s columns and the `columns` of
#'   predictions; each model's `inputs` and the columns that they `read`;
#'   the `readers` that are functions; and
#'   `adjust_for()`, which resolves `adjust` for some of those columns alone.
#' @noRd
evaluation_formulas <- function(predictors, response, data, settings) {
  outcome <- formula_columns(response)
  columns <- unlist(lapply(predictors, `[[`, "column"))
  freeze <- formula_freezer(data, c(outcome, columns))
  inputs <- lapply(predictors, function(x) freeze(x$inputs))
  given <- list(
    outcome_model = freeze(settings$outcome_model),
    by = freeze(settings$by),
    censoring = freeze(settings$censoring)
  )
  check_not_outcome(given$outcome_model, outcome, "outcome_model")
  check_not_outcome(given$by, outcome, "by")
  check_not_treatment(given$by, data, "by")
  adjust_for <- remember_last(function(read) {
    resolve_adjust(
      settings$adjust,
      data,
      shared_terms(predictors, freeze),
      read,
      outcome,
      columns
    )
  })
  read <- lapply(inputs, formula_columns)
  by <- without(formula_columns(given$by), columns)
  unnamed <- unnamed_inputs(predictors, data, outcome)
  adjust_with <- \(more) {
    adjust_for(distinct(c(read, by, more, recursive = TRUE)))
  }
  found <- sort_inputs(
    if (settings$balance_prediction && table_kind(data$target)$has_rows) {
      named <- c(formula_columns(adjust_with(NULL)$formula), columns)
      without(distinct(unlist(unnamed)), named)
    },
    data,
    settings,
    function(more) is_supported_by(adjust_with(more)$formula, data, settings)
  )
  adjust <- adjust_with(found$matched)
  adjust <- c(adjust, found[c("unmatched", "alarms")])
  check_survival_unused(response, c(given, list(adjust = adjust$formula)))
  c(
    given,
    list(
      adjust = adjust,
      outcome = outcome,
      columns = columns,
      inputs = inputs,
      read = read,
      readers = function_readers(predictors, unnamed),
      adjust_for = adjust_for
    )
  )
}

#' @param used From `evaluation_formulas()`.
#' @inheritParams evaluation_formulas
#' @return A study, with the columns that are `hidden` from models.
#' @noRd
evaluation_study <- function(used, response, data, settings) {
  shared <- distinct(c(
    formula_columns(used$adjust$formula),
    formula_columns(used$outcome_model),
    formula_columns(used$by),
    observed_columns(data$target, used$columns)
  ))
  needed <- c(used$read, used$columns, recursive = TRUE)
  formulas <- c(
    list(used$adjust$formula),
    unlist(used$inputs),
    used$outcome_model,
    used$by,
    used$censoring,
    response_term(response)
  )
  source_only <- c(needed, used$outcome, formula_columns(used$censoring))
  study <- build_study(
    data,
    shared,
    source_only,
    formulas,
    settings,
    used$readers,
    c(used$outcome, used$columns)
  )
  # A model is never shown an outcome, unless it is one of its own inputs.
  with_facts(study, hidden = without(used$outcome, c(shared, needed)))
}

#' @param used From `evaluation_formulas()`.
#' @param recodings The study's.
#' @return `used`, in which the nuisance models' formulas have terms for missing
#'   values; with `censoring_for()`, which gives that of an `adjust`.
#' @noRd
with_indicator_terms <- function(used, recodings) {
  indicate <- function(adjust) {
    adjust$formula <- with_indicators(adjust$formula, recodings)
    adjust
  }
  adjust_for <- used$adjust_for
  censoring <- used$censoring
  used$adjust <- indicate(used$adjust)
  used$adjust_for <- function(read) indicate(adjust_for(read))
  used$outcome_model <- with_indicators(used$outcome_model, recodings)
  used$censoring_for <- function(adjust) {
    with_indicators(censoring %||% censoring_terms(adjust), recodings)
  }
  used
}
