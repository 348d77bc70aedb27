# The columns read by a model that does not name them, such as a function. They
# are matched and checked as any other model's predictors are.

#' @param predictors A list of predictors.
#' @param data A `transport_data`.
#' @param outcome Character: the columns that make the outcome.
#' @return For each predictor that has no `inputs`, the columns of both tables
#'   without which it predicts differently in some row.
#' @noRd
unnamed_inputs <- function(predictors, data, outcome) {
  lapply(predictors, function(predictor) {
    if (predictor$names_inputs || !has_target(data)) {
      return(NULL)
    }
    shared <- among(readable_names(data$source$table), names(data$target$table))
    shared <- without(distinct(shared), outcome)
    missed <- lapply(data[c("source", "target")], function(part) {
      table <- telling_rows(drop_columns(part$table, outcome), shared)
      columns_missed(quiet_predict(predictor), table, shared)
    })
    among(shared, unlist(missed))
  })
}

# Some rows of a table, with each number's extremes, where rules tend to fire.
telling_rows <- function(table, columns) {
  extremes <- lapply(.subset(table, columns), function(x) {
    if (is_bare_number(x)) c(which.min(x), which.max(x))
  })
  vec_slice(table, union(spread_rows(vec_size(table), 200L), unlist(extremes)))
}

#' Which of those columns can join `adjust`
#'
#' The rest reach the model as they are, and their shift is balanced only
#' through the predictions.
#' @param columns Character.
#' @inheritParams unnamed_inputs
#' @param settings A list with `na_action` and `pool_levels`.
#' @param supported A function of some columns: whether the source can still
#'   stand for the target once they are added.
#' @return A list: the columns that are `matched` and `unmatched`, and `alarms`
#'   for those of the latter whose values in the target the source lacks.
#' @noRd
sort_inputs <- function(columns, data, settings, supported) {
  if (length(columns) == 0L) {
    return(list(matched = NULL, unmatched = NULL, alarms = NULL))
  }
  found <- lapply(stats::setNames(nm = columns), compare_input, data, settings)
  matched <- columns[vapply(found, function(x) isTRUE(x$usable), TRUE)]
  rows <- min(
    vec_size(data$source$table),
    max(vec_size(data$target$table), 200L)
  )
  width <- sum(unlist(field_of(found[matched], "width")))
  if (
    width > 0 && (width > rows / 20 || (!supported(matched) && supported(NULL)))
  ) {
    matched <- character()
  }
  unmatched <- without(columns, matched)
  beyond <- unlist(field_of(found[unmatched], "beyond"))
  list(
    matched = matched,
    unmatched = unmatched,
    alarms = if (length(beyond) > 0L) {
      sprintf(
        paste(
          "The model reads %s, and %s of the target has values of it that the",
          "source lacks. Check units and codes."
        ),
        names(beyond),
        percent_text(beyond)
      )
    }
  )
}

#' @param name String: a column.
#' @inheritParams sort_inputs
#' @return A list: whether it is `usable` as a covariate, and its `width` as
#'   one; and the share of the target `beyond` the source, if that is alarming.
#'   `NULL` for an identifier or a date.
#' @noRd
compare_input <- function(name, data, settings) {
  read <- function(part) {
    without_remarks(read_part(part, name, "omit"))$columns[[name]]
  }
  values <- tryCatch(
    lapply(data[c("source", "target")], read),
    transportpred_error = function(problem) NULL
  )
  source <- values$source
  if (
    min(length(source), length(values$target)) == 0L || is_identifier(source)
  ) {
    return(NULL)
  }
  tables <- c("source", "target")
  target <- without_remarks(conform_column(values$target, source, name, tables))
  both <- list(x = join_columns(source, target))
  labelled <- seq_along(both$x) <= length(source)
  recoding <- learn_recoding(both$x, labelled, FALSE, settings$pool_levels)
  both <- recode_frame(both, list(x = recoding))$x
  found <- compare_values(both[labelled], both[!labelled])
  found$usable <- found$usable &&
    (settings$na_action == "indicator" ||
      all(vapply(data[tables], is_complete, TRUE, name)))
  found
}

compare_values <- function(source, target) {
  if (is_discrete(source, length(source))) {
    plain <- function(x) single_precision(as.vector(x))
    beyond <- mean(!plain(target) %in% plain(source))
    width <- length(unique(source)) - 1L
    return(list(
      usable = beyond == 0,
      width = max(width, 1L),
      beyond = if (beyond > 0) beyond
    ))
  }
  beyond <- mean(target < min(source) | target > max(source))
  by_chance <- 0.02 + 10 / length(source)
  list(
    usable = beyond <= 0.5,
    width = 1L,
    beyond = if (beyond > by_chance) beyond
  )
}

is_identifier <- function(x) {
  column_kind(x) == "date" ||
    (is.numeric(x) &&
      length(x) > 20L &&
      all(x == round(x)) &&
      anyDuplicated(x) == 0L)
}

#' @param formula A frozen `adjust`.
#' @inheritParams sort_inputs
#' @return A flag: whether a logistic model of those terms separates no rows of
#'   the target.
#' @noRd
is_supported_by <- function(formula, data, settings) {
  settings <- list(
    method = weights_logistic(),
    restrict = TRUE,
    na_action = sub("fail", "omit", settings$na_action),
    pool_levels = settings$pool_levels,
    threads = 1L
  )
  tryCatch(
    {
      columns <- formula_columns(formula)
      study <- without_remarks(build_study(
        data,
        columns,
        NULL,
        list(formula),
        settings
      ))
      formula <- with_indicators(formula, study$recodings)
      is_supported(fit_weights(study, formula, settings)$weighted)
    },
    transportpred_error = function(problem) FALSE
  )
}

is_complete <- function(part, name) {
  gaps <- missing_rows(read_column(part, name))
  length(gaps) == length(empty_rows(part$table, gaps))
}

#' @inheritParams unnamed_inputs
#' @param inputs From `unnamed_inputs()`.
#' @return A list of readers; see `new_reader()`.
#' @noRd
function_readers <- function(predictors, inputs) {
  reader <- function(predictor, columns) {
    new_reader(predictor$predict, columns, predictor$code, baseenv())
  }
  Map(reader, predictors, inputs)[lengths(inputs) > 0L]
}
