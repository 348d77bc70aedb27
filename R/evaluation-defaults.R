# What a tailored model brings to its own evaluation.

# The user's `method`, or else a fit's own, or else the default.
evaluation_method <- function(method, model) {
  if (is.null(method) && inherits(model, "transport_model")) {
    return(new_method(model$weighting$method, model$weighting$options))
  }
  method %||% "logistic"
}

#' A fit's own tables, with any that the user gave in their place
#' @inheritParams transport_performance
#' @return A `transport_data`.
#' @noRd
evaluation_data <- function(model, source, target, data) {
  given <- !is.null(data) ||
    inherits(source, "transport_data") ||
    (!is.null(source) && !is.null(target))
  if (given || !inherits(model, "transport_model")) {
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
  data <- sample_data(stored_sample(model$weighting))
  # With its own tables, a second copy of the stacked columns is not needed.
  if (is.null(source) && is.null(target)) {
    data$stacked <- model$weighting$sample$frame
  }
  if (!is.null(source)) {
    check_replaceable(data, "source")
    data$source <- new_part(as_table(source, "source"), "source")
  }
  if (!is.null(target)) {
    if (data$nested || !describes_itself(target)) {
      check_replaceable(data, "target")
    }
    data$target <- target_part(target, data$source)
  }
  data
}

check_replaceable <- function(data, name) {
  if (data$nested || !is_plain_part(data[[name]])) {
    refuse("argument", c(
      "The fit's {name} is part of a cohort, or has weights, counts or clusters,
       which a plain table would lose.",
      i = "Describe the new design in full with {.arg data}."
    ))
  }
}

# The weights or counts of a reduction are not the user's.
is_plain_part <- function(part) {
  part$reduction$plain %||% all(unlist(part$table[unlist(part$roles)]) == 1)
}
