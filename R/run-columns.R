# Which columns of a lazy target a call uses. No other leaves the database.

#' @param data A `transport_data`.
#' @param required A list of the one-sided formulas that the target must serve,
#'   named by their arguments.
#' @param optional Character: columns that are read if the target has them.
#' @param outcome Character: the columns that make the outcome.
#' @param not_covariates Character: other columns that `.` does not stand for.
#' @return A list: the `columns` to read, those of them that are `optional`, and
#'   those that must be `complete`.
#' @noRd
wanted_columns <- function(
  data,
  required,
  optional = NULL,
  outcome = NULL,
  not_covariates = NULL
) {
  part <- data$target
  required <- lapply(
    required,
    formula_freezer(data, c(outcome, not_covariates))
  )
  for (name in names(required)) {
    check_not_outcome(required[[name]], outcome, name)
  }
  needed <- c(unlist(lapply(required, formula_columns)), unlist(part$roles))
  check_columns(part$table, needed, part$label)
  optional <- setdiff(present_columns(part, optional), needed)
  columns <- unique(unname(c(needed, optional)))
  list(columns = columns, optional = optional, complete = columns)
}

#' @param formula,settings The arguments of `transport_model()`.
#' @inheritParams wanted_columns
#' @noRd
model_columns <- function(formula, data, settings) {
  formula <- freeze_formula(formula, data)
  terms <- right_side(formula)
  wanted_columns(
    data,
    list(adjust = settings$adjust %||% terms),
    formula_columns(terms),
    formula_columns(left_side(formula))
  )
}

#' @inheritParams prepare_evaluation
#' @noRd
evaluation_columns <- function(predictors, data, settings) {
  response <- shared_response(
    outcome_accounts(predictors),
    settings[["outcome"]],
    data
  )
  outcome <- formula_columns(response)
  columns <- unlist(lapply(predictors, `[[`, "column"))
  freeze <- formula_freezer(data, c(outcome, columns))
  inputs <- lapply(predictors, function(x) formula_columns(freeze(x$inputs)))
  adjust <- settings$adjust %||% shared_terms(predictors, freeze)
  wanted <- wanted_columns(
    data,
    list(
      adjust = adjust %||% refuse_without_adjust(),
      by = settings$by,
      outcome_model = settings$outcome_model
    ),
    c(unlist(inputs), columns),
    outcome,
    columns
  )
  over <- formula_columns(settings$over)
  check_columns(data$target$table, over, data$target$label)
  wanted$columns <- union(wanted$columns, over)
  wanted$optional <- without(wanted$optional, over)
  source <- drop_columns(data$source$table, setdiff(outcome, wanted$columns))
  gaps <- lapply(source[among(wanted$columns, names(source))], \(x) {
    which(is_blank(x))
  })
  source <- vec_slice(source, setdiff(seq_len(nrow(source)), unlist(gaps)))
  others <- setdiff(names(data$target$table), c(wanted$columns, outcome))
  for (x in Filter(\(x) !x$names_inputs, predictors)) {
    wanted$columns <- union(wanted$columns, columns_read(x, source, others))
  }
  wanted
}

#' @param formulas,settings The checked arguments of `transport_accuracy()`.
#' @inheritParams wanted_columns
#' @noRd
accuracy_columns <- function(formulas, data, settings) {
  columns <- \(formula, side) {
    formula_columns(freeze_expression(side(formula), data))
  }
  test <- unlist(lapply(formulas, columns, left_side))
  disease <- columns(formulas[[1L]], right_side)
  required <- settings[c("adjust", "standardize", "outcome_model", "by")]
  wanted <- wanted_columns(data, required, disease, test, disease)
  # Which covariates exist only in cases is seen later.
  wanted$complete <- unlist(data$target$roles, use.names = FALSE)
  wanted
}
