# Getting a predictor's predictions for a study, and checking them.

#' @param study A study with its outcome.
#' @param predictors As `prepare_evaluation()` gives them.
#' @param chosen Logical, by predictor: those to add.
#' @param data The `transport_data` that the study came from.
#' @param settings A list with `na_action`.
#' @return The study with `rows$prediction`: a list with a column for each
#'   predictor, `NA` in the target unless that is `in_both`. Any classes'
#'   `rows$chances` are a like list of matrices.
#' @noRd
add_predictions <- function(study, predictors, chosen, data, settings) {
  prediction <- study$rows$prediction %||% vector("list", length(predictors))
  chances <- gaps <- NULL
  for (j in seq_along(predictors)[chosen]) {
    values <- about_model(
      names(predictors)[j],
      predict_study(study, predictors[[j]], data)
    )
    gaps <- c(gaps, missing_rows(values))
    if (is.matrix(values)) {
      values <- values[
        match(seq_len(study_height(study)), seq_len(nrow(values))),
      ]
      chances[[j]] <- values[, -1L]
      values <- values[, 1L]
    }
    length(values) <- study_height(study)
    prediction[[j]] <- values
  }
  study <- with_columns(study, prediction = prediction, chances = chances)
  gaps <- list(prediction = distinct(gaps))
  study <- drop_missing(study, gaps, settings$na_action)
  for (j in seq_along(predictors)[chosen]) {
    about_model(
      names(predictors)[j],
      outcome_kind(study$outcome)$check(study$rows$prediction[[j]])
    )
  }
  study
}

# For the source's rows, and the target's too if it has what the model needs.
predict_study <- function(study, predictor, data) {
  wanted <- if (predictor$in_both) {
    study_height(study)
  } else {
    source_size(study)
  }
  if (!is.null(predictor$fitted)) {
    return(`length<-`(predictor$fitted, wanted))
  }
  tables <- model_tables(study, wanted, predictor, data)
  values <- lapply(tables, predict_table, predictor, study$outcome)
  Reduce(if (is.matrix(values[[1L]])) rbind else cpp_join, values)
}

#' The tables that a model is shown
#'
#' Both are coded as the model is known to need, or else as the user's source
#' is, and neither has the outcome. A model
#' whose inputs are unknown gets every other column, a table at a time.
#' @inheritParams add_predictions
#' @param predictor A predictor.
#' @param wanted Integer: how many of the first rows to predict.
#' @return A list of data frames that together hold those rows, in order.
#' @noRd
model_tables <- function(study, wanted, predictor, data) {
  frame <- drop_columns(study$frame, study$hidden)
  both <- wanted == vec_size(frame)
  frame <- predictor$coder(
    if (both) frame else vec_slice(frame, seq_len(wanted))
  )
  if (predictor$names_inputs) {
    return(list(frame))
  }
  lapply(c("source", if (both && !is_alone(study)) "target"), function(name) {
    rows <- part_rows(study, name)
    table <- drop_columns(data[[name]]$table, study$hidden)
    index <- study$rows$index[rows]
    if (!identical(index, seq_len(nrow(table)))) {
      table <- vec_slice(table, index)
    }
    # Plain numbers are the same in both, and need no copy.
    column <- function(name) {
      x <- .subset2(frame, name)
      given <- .subset2(table, name)
      same <- name %in% study$covariates && is_plain(x) && is_plain(given)
      if (same) given else vec_slice(x, rows)
    }
    checked <- lapply(stats::setNames(nm = names(frame)), column)
    columns <- c(checked, drop_columns(table, names(frame)))
    # A function may take its columns by position.
    given <- match(names(columns), names(data$source$table))
    new_frame(columns[order(given)], length(rows))
  })
}

#' @inheritParams add_predictions
#' @param recodings The study's.
#' @return A function that recodes a study's frame for the model.
#' @noRd
model_coder <- function(predictor, data, recodings) {
  if (is.null(predictor$predict)) {
    return(identity)
  }
  known <- predictor$trained_as
  given <- unclass(data$source$table)
  given <- given[without(names(given), c(names(known), predictor$column))]
  recoded <- vapply(given, \(x) is.matrix(x) || !is.null(code_book(x)), TRUE)
  given <- given[recoded]
  # The function below may be sent to workers, which need no tables.
  data <- NULL
  force(recodings)
  function(frame) {
    frame <- restore_frame(frame, recodings)
    for (name in among(names(frame), names(given))) {
      frame[[name]] <- as_given(frame[[name]], given[[name]])
    }
    for (name in among(names(frame), names(known))) {
      x <- .subset2(frame, name)
      like <- known[[name]]
      if (!is_bare_number(like) && column_kind(x) == column_kind(like)) {
        frame[[name]] <- conform_column(x, like, name, c("model", "source"))
      }
    }
    frame
  }
}

# Undoes the two conversions that a model trained on the user's table would
# notice.
as_given <- function(x, given) {
  book <- code_book(given)
  if (is.factor(x) && !is.null(book)) {
    codes <- unname(book[as.character(x)])
    mostattributes(codes) <- attributes(given)
    return(codes)
  }
  if (is.matrix(given)) as.matrix(x) else x
}

predict_table <- function(table, predictor, outcome) {
  compute <- function(rows) {
    values <- predictor$predict(rows)
    if (
      predictor$guessed &&
        NCOL(values) == 1L &&
        !all(event_key(outcome$event) == "1")
    ) {
      refuse_model(predictor$label, "does not say which class it predicts")
    }
    outcome_kind(outcome)$predictions(values, outcome)
  }
  values <- with_cause(compute(table), "prediction", c(
    "The model could not predict.",
    i = "Check that both tables have its columns, with the types and labels
         that it was trained on."
  ))
  if (NROW(values) != vec_size(table)) {
    refuse("prediction", c(
      "The model gave {count_text(NROW(values))}
       {cli::qty(NROW(values))}prediction{?s} for {rows_text(nrow(table))}.",
      i = "It must give one a row, in both tables. If the target lacks a column
           that it needs, put the predictions in a column of the source."
    ))
  }
  if (!predictor$rowwise && depends_on_other_rows(compute, table, values)) {
    refuse("prediction", c(
      "The model's prediction for a row depends on the other rows, or on
       chance.",
      i = "Replace terms such as {.code x - mean(x)} with fixed numbers, or pass
           the predictions as a column."
    ))
  }
  values
}
