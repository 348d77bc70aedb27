# Tailored models as the candidates of a comparison.

with_unweighted <- function(model) {
  model <- open_result(model)
  if (model$tailor == 0 && !model$auto) {
    refuse("argument", c(
      "This model is unweighted, so there is nothing to compare it with.",
      i = "Give {.arg models} a list of candidates."
    ))
  }
  stored_study(model$weighting)
  list(tailored = model, unweighted = untailored(model))
}

untailored <- function(model) {
  model[c("tailor", "auto", "tailored")] <- list(0, FALSE, model$unweighted)
  if (!is.null(model$imputations)) {
    model$imputations <- lapply(model$imputations, untailored)
  }
  model
}

check_same_horizon <- function(fits) {
  horizons <- NULL
  for (fit in fits) {
    horizons <- c(horizons, fit$outcome$horizon)
  }
  if (length(horizons) > 1L && !all(is_near(horizons, horizons[1L]))) {
    refuse("argument", "The fits have horizons {unique(horizons)}. Give one
                        {.arg horizon}.")
  }
}

# A table that is not given is taken from the fits, which must then agree on it.
check_same_tables <- function(fits, source, target, data) {
  if (!is.null(data) || inherits(source, "transport_data")) {
    return(invisible())
  }
  for (name in c("source", "target")[c(is.null(source), is.null(target))]) {
    tables <- lapply(fits, function(fit) {
      study <- stored_study(fit$weighting)
      frame <- given_frame(study)
      columns <- if (name == "source") names(frame) else study$covariates
      table <- c(frame[columns], study$rows["weight"])
      lapply(table, `[`, study$rows$labelled == (name == "source"))
    })
    columns <- unlist(unname(tables), recursive = FALSE)
    same <- mapply(
      identical,
      columns,
      columns[match(names(columns), names(columns))]
    )
    if (!all(same)) {
      refuse("argument", c(
        "The fits differ in their {name}.",
        i = "Give the {.arg {name}} to compare them with."
      ))
    }
  }
}

# Fits keep only the columns that they used, so take the tables with the most.
widest_fit <- function(fits) {
  widths <- vapply(fits, function(fit) length(fit$weighting$study$frame), 0L)
  if (length(fits) > 0L) fits[[which.max(widths)]]
}
