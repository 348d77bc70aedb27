# What a tailored model brings to its own evaluation.

#' @param models A list of the user's models.
#' @return Those that bring tables, a method and a horizon of their own.
#' @noRd
tailored_fits <- function(models) {
  lapply(models[vapply(models, inherits, TRUE, "transport_model")], open_result)
}

# The first fit's way of treating the tables, for a call that gives none.
fit_defaults <- function(fits) {
  if (length(fits) == 0L) {
    return(list(method = "logistic"))
  }
  fit <- fits[[1L]]
  list(
    method = new_method(fit$weighting$method, fit$weighting$options),
    horizon = fit$outcome$horizon,
    indicates = identical(fit$arguments$na_action, "indicator"),
    pool_levels = fit$arguments$pool_levels
  )
}

#' A fit's own tables, with any that the user gave in their place
#' @param model A `transport_model`, or `NULL`.
#' @inheritParams transport_performance
#' @return A `transport_data`.
#' @noRd
evaluation_data <- function(model, source, target, data) {
  given <- !is.null(data) ||
    inherits(source, "transport_data") ||
    (!is.null(source) && !is.null(target))
  if (given || is.null(model)) {
    return(resolve_data(source, target, data))
  }
  data <- join_imputations(map_imputations(
    own_data,
    imputations(model),
    completed_tables(source),
    completed_tables(target)
  ))
  data$source_hash <- if (is.null(source)) model$source_hash
  data
}

own_data <- function(model, source, target) {
  data <- study_data(stored_study(model$weighting))
  # With its own tables, a second copy of the stacked columns is not needed.
  if (is.null(source) && is.null(target)) {
    data$stacked <- given_frame(model$weighting$study)
  }
  if (!is.null(source)) {
    check_replaceable(data, "source")
    data$source <- source_part(source)
  }
  if (!is.null(target)) {
    part <- as_part(target, data$source)
    if (data$nested || !table_kind(part)$own_design) {
      check_replaceable(data, "target")
    }
    data$target <- part
  }
  data
}

check_replaceable <- function(data, name) {
  if (data$nested || !table_kind(data[[name]])$is_plain(data[[name]])) {
    refuse("argument", c(
      "The fit's {name} is part of a cohort, or has weights, counts or clusters,
       which a plain table would lose.",
      i = "Describe the new design in full with {.arg data}."
    ))
  }
}

#' The model to judge in each imputation
#'
#' In its own imputations a pooled model is cross-validated in each. Anywhere
#' else it is one fixed model.
#' @param model The user's model.
#' @param data A `transport_data`.
#' @return A list.
#' @noRd
imputed_models <- function(model, data) {
  model <- c(tailored_fits(list(model)), list(model))[[1L]]
  fits <- imputations(model)
  own <- length(fits) > 1L && identical(model$source_hash, source_hash(data))
  if (!own) {
    return(list(model))
  }
  # The equation that is reported is still the pooled one.
  lapply(fits, `[[<-`, "equation", tailored_equation(model))
}
