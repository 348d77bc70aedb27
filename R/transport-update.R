# Fitting a model again as it was fitted, whatever has become of the workspace.

#' By these a fit knows its tables again, even if they have gained columns
#' @param data A `transport_data`.
#' @param columns A list: those used of the `source` and of the `target`.
#' @return A string for each.
#' @noRd
table_hashes <- function(data, columns) {
  hash <- function(name) {
    rlang::hash(lapply(imputations(data), function(design) {
      part <- design[[name]]
      roles <- unlist(part$roles[among(
        c("weight", "count", "cluster"),
        names(part$roles)
      )])
      query <- table_kind(part)$query(part)
      list(.subset(part$table, c(columns[[name]], roles)), design$nested, query)
    }))
  }
  c(source = hash("source"), target = hash("target"))
}

add_table_hashes <- function(model, data) {
  study <- model$weighting$study
  columns <- list(source = names(given_frame(study)), target = study$covariates)
  model$tables <- list(columns = columns, hashes = table_hashes(data, columns))
  model
}

#' @param model A `transport_model`.
#' @param formula The user's changes to the formula, or `NULL`.
#' @param changes A named list of the other arguments that change.
#' @param code The same, as written.
#' @param caller The environment that `update()` was called from.
#' @return A `transport_model`.
#' @noRd
refit_model <- function(model, formula, changes, code, caller) {
  call <- model$call
  kept <- without(
    names(call)[-1L],
    c("formula", table_arguments, names(changes))
  )
  # A fit that was saved without its arguments' values has only their names.
  arguments <- if (is.null(model$arguments)) {
    lapply(as.list(call)[kept], eval, caller)
  } else {
    model$arguments[among(kept, names(model$arguments))]
  }
  if (!is.null(model$arguments$family) && "family" %in% kept) {
    arguments$family <- r_family(arguments$family)
  }
  arguments[names(changes)] <- changes
  arguments$formula <- updated_formula(
    model$formula,
    formula %||% changes$formula
  )
  arguments[table_arguments] <- list(
    NULL,
    NULL,
    updated_data(model, changes, caller)
  )
  fit <- do.call(transport_model, arguments, quote = TRUE)
  call[names(code)] <- code
  call$formula <- arguments$formula
  fit$call <- strip_call(call)
  fit
}

# The fit's own constants and functions hold, unless the change names them anew.
updated_formula <- function(formula, change) {
  if (is.null(change)) {
    return(formula)
  }
  change <- stats::as.formula(change)
  own <- as.list(environment(formula))
  renewed <- Filter(\(x) exists(x, environment(change)), all.names(change))
  updated <- stats::update(formula, change)
  environment(updated) <- list2env(
    own[without(names(own), renewed)],
    parent = environment(change)
  )
  updated
}

#' The tables of the call, if they are still what was fitted; else the fit's own
#' @inheritParams refit_model
#' @return A `transport_data`.
#' @noRd
updated_data <- function(model, changes, caller) {
  source <- changes[["source"]]
  if (
    !is.null(changes[["data"]]) ||
      inherits(source, "transport_data") ||
      all(c("source", "target") %in% names(changes))
  ) {
    return(resolve_data(source, changes[["target"]], changes[["data"]]))
  }
  kept <- without(c("source", "target"), names(changes))
  found <- tryCatch(
    {
      tables <- lapply(
        as.list(model$call)[among(names(model$call), c(kept, "data"))],
        eval,
        caller
      )
      tables <- c(tables, changes[among(names(changes), table_arguments)])
      resolve_data(tables[["source"]], tables[["target"]], tables[["data"]])
    },
    error = function(problem) NULL
  )
  changed <- if (!is.null(found) && !is.null(model$tables)) {
    same <- table_hashes(found, model$tables$columns) == model$tables$hashes
    kept[!same[kept]]
  }
  if (identical(changed, character())) {
    return(found)
  }
  own <- evaluation_data(model, source, changes[["target"]], NULL)
  if (!is.null(changed)) {
    mention(
      "rows",
      phrase(c(
        "The call's {changed} {?is/are} no longer what was fitted, so the",
        "fit's own rows are used. To use new ones, pass them to {.fn update}."
      ))
    )
  }
  own
}
