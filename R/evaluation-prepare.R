# Gathering the rows, outcomes and predictions that judge some models.

#' @param predictors A list of predictors.
#' @param data A `transport_data`.
#' @param settings The checked arguments of `transport_performance()`.
#' @return A list: the `predictors`, each fitted, and with its `coder` and a
#'   flag `in_both`, whether the target has what it needs; the `sample`, whose
#'   `rows$prediction` and `rows$origin` (the training row that each row is) are
#'   lists with a column for each; `adjust` (from `resolve_adjust()`); and the
#'   frozen `by`, `censoring` and `outcome_model`.
#' @noRd
prepare_evaluation <- function(predictors, data, settings) {
  data <- unclass(data)
  accounts <- outcome_accounts(predictors)
  response <- shared_response(accounts, settings[["outcome"]], data)
  check_survival_arguments(check_survival(response, data), settings)
  if (is.null(settings$horizon) && is_survival(response)) {
    refuse_without_horizon()
  }
  used <- evaluation_formulas(predictors, response, data, settings)
  sample <- evaluation_sample(used, response, data, settings)
  sample <- add_shared_outcome(sample, response, accounts, settings)
  for (j in seq_along(predictors)) {
    needs <- c(predictors[[j]]$column, used$read[[j]])
    predictors[[j]]$in_both <- is.null(data$target$summary) &&
      !anyNA(match(needs, sample$covariates))
    predictors[[j]]$coder <- model_coder(predictors[[j]], data)
  }
  # Rows that a given model cannot predict are left out before any is fitted.
  unfitted <- vapply(predictors, function(x) !is.null(x$recipe), TRUE)
  sample <- add_predictions(sample, predictors, !unfitted, data, settings)
  if (any(unfitted)) {
    fitted <- fit_recipes(predictors[unfitted], sample, used, settings)
    predictors[unfitted] <- fitted
    sample <- add_predictions(sample, predictors, unfitted, data, settings)
  }
  list(
    predictors = predictors,
    sample = add_subgroups(
      add_origins(sample, predictors, data, response),
      used$by
    ),
    adjust = used$adjust,
    by = used$by,
    censoring = used$censoring %||% censoring_terms(used$adjust),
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
    if (settings$balance_prediction && is.null(data$target$summary)) {
      named <- c(formula_columns(adjust_with(NULL)$formula), columns)
      without(distinct(unlist(unnamed)), named)
    },
    data,
    function(more) is_supported_by(adjust_with(more)$formula, data)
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
#' @return A sample, with the columns that are `hidden` from models.
#' @noRd
evaluation_sample <- function(used, response, data, settings) {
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
  sample <- build_sample(
    data,
    shared,
    source_only,
    formulas,
    settings,
    used$readers
  )
  # A model is never shown an outcome, unless it is one of its own inputs.
  sample$hidden <- without(used$outcome, c(shared, needed))
  sample
}

#' @param sample A sample with a column of predictions for each model.
#' @param j Integer.
#' @return The sample of one model.
#' @noRd
model_sample <- function(sample, j) {
  for (name in c("prediction", "origin", "aligned", "aligned_within")) {
    sample$rows[[name]] <- sample$rows[[name]][[j]]
  }
  sample$models <- sample$models[j]
  sample
}
