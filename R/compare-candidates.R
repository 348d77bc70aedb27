# From what users list in transport_compare() to predictors.

with_unweighted <- function(model) {
  if (check_format(model)$tailor == 0 && !isTRUE(model$auto)) {
    refuse("argument", c(
      "This model is unweighted, so there is nothing to compare it with.",
      i = "Give {.arg models} a list of candidates."
    ))
  }
  stored_sample(model$weighting)
  list(tailored = model, unweighted = untailored(model))
}

untailored <- function(model) {
  model[c("tailor", "auto", "tailored")] <- list(0, FALSE, model$unweighted)
  if (!is.null(model$imputations)) {
    model$imputations <- lapply(model$imputations, untailored)
  }
  model
}

#' @param models,formula,family,tailor The user's.
#' @return The candidates, with distinct names. A formula or a learner has
#'   become a recipe for each power of the weights.
#' @noRd
check_candidates <- function(models, formula, family, tailor) {
  models <- model_list(models)
  powers <- check_powers(tailor)
  check_model_count(length(models))
  learners <- any(vapply(models, is_learner, TRUE))
  if (if (learners) !is_two_sided(formula) else !is.null(formula)) {
    refuse("argument", "Learners among {.arg models} and a two-sided
                        {.arg formula} go together.")
  }
  family <- check_family(family)
  names <- rlang::names2(models)
  candidates <- list()
  for (j in seq_along(models)) {
    model <- models[[j]]
    recipes <- new_recipes(model, formula, family, powers) %||% list(model)
    name <- if (nzchar(names[j])) names[j] else candidate_name(model)
    names(recipes) <- if (length(recipes) == 1L) {
      name
    } else {
      sprintf("%s (tailor = %g)", name, powers)
    }
    candidates <- c(candidates, recipes)
  }
  if (check_model_count(length(candidates)) < 2L) {
    refuse_too_few()
  }
  if (length(powers) > 1L && length(candidates) == length(models)) {
    refuse("argument", c(
      "{.arg tailor} is for formulas and learners, and {.arg models} has none.",
      i = "Give a fit's formula in its place."
    ))
  }
  `names<-`(candidates, make.unique(names(candidates), " "))
}

model_list <- function(models) {
  if (is.character(models)) {
    return(as.list(models))
  }
  if (is_two_sided(models) || is_learner(models)) {
    return(list(models))
  }
  if (is.list(models) && !is.object(models)) models else refuse_too_few()
}

refuse_too_few <- function() {
  refuse_argument("models", "a list of two or more, or a transport_model")
}

check_model_count <- function(count) {
  if (count > limits$models) {
    refuse("limit", "{.arg models} can hold at most {limits$models}, counting
                     each power in {.arg tailor}.")
  }
  count
}

check_powers <- function(tailor) {
  if (!is.numeric(tailor) || length(tailor) <= 1L) {
    return(check_tailor(tailor))
  }
  if (anyNA(tailor) || any(tailor < 0 | tailor > 1)) {
    refuse_argument("tailor", "numbers from 0 to 1, or \"auto\"")
  }
  distinct(as.double(tailor))
}

candidate_name <- function(model) {
  if (inherits(model, "formula")) {
    code_text(model)
  } else if (is_learner(model)) {
    learner_text(model)
  } else if (rlang::is_string(model)) {
    model
  } else {
    if (is.function(model)) "function" else class(model)[1L]
  }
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
      sample <- stored_sample(fit$weighting)
      columns <- if (name == "source") {
        names(sample$frame)
      } else {
        sample$covariates
      }
      table <- c(sample$frame[columns], sample$rows["weight"])
      lapply(table, `[`, sample$rows$in_source == (name == "source"))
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
  widths <- vapply(fits, function(fit) length(fit$weighting$sample$frame), 0L)
  if (length(fits) > 0L) fits[[which.max(widths)]]
}

#' @param models From `check_candidates()`.
#' @param data A `transport_data`.
#' @param horizon Number or `NULL`.
#' @return A named list of predictors.
#' @noRd
candidate_predictors <- function(models, data, horizon) {
  freeze <- formula_freezer(data, NULL)
  for (name in names(models)) {
    model <- models[[name]]
    models[[name]] <- about_model(
      name,
      if (inherits(model, "transport_recipe")) {
        unfitted_predictor(unclass(model), freeze)
      } else {
        as_predictor(model, horizon)
      }
    )
  }
  models
}
