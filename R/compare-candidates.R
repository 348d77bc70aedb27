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

#' @param models,formula The user's.
#' @return The candidates, with distinct names.
#' @noRd
check_candidates <- function(models, formula) {
  if (is.character(models)) {
    models <- as.list(models)
  }
  if (!rlang::is_bare_list(models) || length(models) < 2L) {
    refuse_argument("models", "a list of two or more, or a transport_model")
  }
  if (length(models) > limits$models) {
    refuse("limit", "{.arg models} can hold at most {limits$models}.")
  }
  learners <- any(vapply(models, is_learner, TRUE))
  if (if (learners) !is_two_sided(formula) else !is.null(formula)) {
    refuse("argument", "Learners among {.arg models} and a two-sided
                        {.arg formula} go together.")
  }
  names <- rlang::names2(models)
  for (j in seq_along(models)[!nzchar(names)]) {
    names[j] <- candidate_name(models[[j]])
  }
  names(models) <- make.unique(names, " ")
  models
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
  if (any(horizons != horizons[1L])) {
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

#' @param models A list of candidates.
#' @param data A `transport_data`.
#' @param fitting A list of the user's `formula`, `family` and `tailor`, and the
#'   candidates' `names`.
#' @param settings The checked arguments.
#' @return A named list of predictors.
#' @noRd
candidate_predictors <- function(models, data, fitting, settings) {
  names(models) <- fitting$names
  predictors <- unfitted_predictors(models, data, fitting, settings)
  unfitted <- names(models)[vapply(predictors, \(x) is.null(x$predict), TRUE)]
  if (
    length(unfitted) > 0L && is.null(settings$adjust %||% data$target$summary)
  ) {
    settings$adjust <- shared_terms(predictors, formula_freezer(data, NULL))
  }
  for (name in unfitted) {
    model <- models[[name]]
    predictors[[name]] <- about_model(
      name,
      fit_candidate(
        model,
        candidate_formula(model, fitting),
        data,
        fitting,
        settings
      )
    )
  }
  predictors
}

candidate_formula <- function(model, fitting) {
  if (is_learner(model)) {
    fitting$formula
  } else if (is_two_sided(model)) {
    model
  }
}

#' @inheritParams candidate_predictors
#' @return Their predictors. One that is yet to be fitted cannot `predict`.
#' @noRd
unfitted_predictors <- function(models, data, fitting, settings) {
  unfitted <- function(model) {
    formula <- candidate_formula(model, fitting)
    if (is.null(formula)) {
      return(as_predictor(model, settings$horizon))
    }
    check_plain_terms(formula)
    formula <- freeze_formula(formula, data)
    new_predictor("", NULL, right_side(formula), response = left_side(formula))
  }
  for (name in names(models)) {
    models[[name]] <- about_model(name, unfitted(models[[name]]))
  }
  models
}

# What each fit would say of the rows and overlap, the comparison says once.
fit_candidate <- function(model, formula, data, fitting, settings) {
  fit <- suppressWarnings(
    suppressMessages(
      transport_model(
        formula,
        data = data,
        adjust = settings$adjust,
        family = fitting$family,
        event = settings$event,
        horizon = settings$horizon,
        censoring = settings$censoring,
        method = settings$method,
        learner = if (is_learner(model)) model else learner_glm(),
        tailor = fitting$tailor,
        restrict = settings$restrict,
        trim = settings$trim,
        na_action = settings$na_action,
        threads = settings$threads
      ),
      "transportpred_message"
    ),
    paste0(
      "transportpred_warning_",
      c("overlap", "clusters", "censoring", "estimate")
    )
  )
  predictor <- predictor_transport_model(fit)
  place <- function(rows) rows$index * (2L * rows$in_source - 1L)
  predictor$trained_on <- function(sample, given) {
    match(place(sample$rows), place(fit$weighting$sample$rows))
  }
  predictor
}
