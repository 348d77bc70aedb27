# From what users list in transport_compare() to predictors.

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
    learner_text(as_learner(model))
  } else if (rlang::is_string(model)) {
    model
  } else {
    if (is.function(model)) "function" else class(model)[1L]
  }
}
