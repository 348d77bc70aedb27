# The one driver under every verb that reads tables.

#' Analyse each imputation, with the target in memory, and pool the results
#' @param data A `transport_data`.
#' @param settings The verb's checked arguments.
#' @param columns A `function(data, settings)` that gives `wanted_columns()`. It
#'   is called only for a target that must be fetched.
#' @param analyse A `function(data, settings, ...)` of one imputation. The dots
#'   are its version of each of the `models`.
#' @param pool A function of the list of what that gave.
#' @param models A list of the user's models.
#' @noRd
run_study <- function(data, settings, columns, analyse, pool, models = NULL) {
  data <- with_given_weights(data, settings$method)
  kind <- table_kind(data$target)
  settings <- table_kind(data$source)$suit(kind$suit(settings))
  models <- lapply(unname(models), imputed_models, data)
  each <- function(data, ...) analyse(data, settings, ...)
  in_memory <- function(data) {
    pool(do.call(map_imputations, c(list(each, imputations(data)), models)))
  }
  kind$analyse(
    data,
    \(data) with_progress(list(data), in_memory, "Analysing")[[1L]],
    columns(data, settings),
    settings$na_action,
    function(x) result_sampling_cost(x) %||% typical_sampling_cost(x)
  )
}

#' Judge one model or several
#' @inheritParams run_study
#' @param pool A function of what `evaluate()` gave in each imputation.
#' @noRd
run_models <- function(models, data, settings, pool) {
  predictors <- function(given, data, settings) {
    given <- as_predictors(`names<-`(given, names(models)), data, settings)
    check_timed(given, settings$horizons)
  }
  columns <- function(data, settings) {
    evaluation_columns(predictors(models, data, settings), data, settings)
  }
  # Every imputation takes the thresholds and sites that the first one chose.
  first <- vector("list", max(length(settings$horizons), 1L))
  analyse <- function(data, settings, ...) {
    judge <- function(settings, k) {
      evaluation <- prepare_evaluation(
        predictors(list(...), data, settings),
        data,
        settings
      )
      judged <- evaluate(evaluation, c(settings, list(first = first[[k]])))
      first[[k]] <<- first[[k]] %||%
        lapply(judged, \(x) x$result[c("threshold", "sites")])
      judged
    }
    `names<-`(across_horizons(judge, settings), names(models))
  }
  run_study(data, settings, columns, analyse, pool, models)
}
