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
  tables <- Filter(Negate(is.null), list(source = source, target = target))
  # With its own tables, a second copy of the stacked columns is not needed.
  if (length(tables) == 0L) {
    data$stacked <- model$weighting$sample$frame
  }
  for (name in names(tables)) {
    if (name == "target" && describes_itself(target) && !data$nested) {
      data$target <- target_part(target, data$source)
      next
    }
    if (data$nested || !is_plain_part(data[[name]])) {
      refuse("argument", c(
        "The fit's {name} is part of a cohort, or has weights, counts or
         clusters, which a plain table would lose.",
        i = "Describe the new design in full with {.arg data}."
      ))
    }
    data[[name]] <- if (name == "target") {
      target_part(target, data$source)
    } else {
      new_part(as_table(source, name), name)
    }
  }
  data
}

# The weights or counts of a reduction are not the user's.
is_plain_part <- function(part) {
  part$reduction$plain %||% all(unlist(part$table[unlist(part$roles)]) == 1)
}
