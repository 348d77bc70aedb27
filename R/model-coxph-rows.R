# A coxph fit's own rows: their strata, and refitting on them.

strata_terms <- function(model) {
  # Some versions of survival fit survival::strata() as a covariate.
  terms <- stats::terms(model)
  formula_variables(terms)[attr(terms, "specials")$strata]
}

strata_labels <- function(values, rows) {
  labels <- lapply(unname(values), function(x) gsub(" +(,|$)", "\\1", x))
  rep_len(do.call(paste, c("stratum", labels)), rows)
}

training_strata <- function(model) {
  names <- names(strata_terms(model))
  # Looked up again by name, strata could have been relabelled without a trace.
  if (length(names) > 0L && is.null(model$model)) {
    refuse_lost_rows()
  }
  strata_labels(model$model[names], nrow(model$y))
}

new_strata <- function(model, newdata) {
  scope <- list2env(
    list(strata = survival::strata),
    parent = environment(stats::terms(model))
  )
  strata_labels(
    lapply(strata_terms(model), eval, newdata, scope),
    nrow(newdata)
  )
}

# Without model = TRUE the rows are looked up by name, and may have changed.
training_matrix <- function(model) {
  x <- tryCatch(stats::model.matrix(model), error = \(problem) {
    refuse_lost_rows()
  })
  coefficients <- replace(model$coefficients, is.na(model$coefficients), 0)
  same <- identical(dim(x), c(nrow(model$y), length(coefficients))) &&
    stats::sd(x %*% coefficients - model$linear.predictors) < 1e-8
  if (same) x else refuse_lost_rows()
}

refuse_lost_rows <- function() {
  refuse("prediction", c(
    "This needs the model's training rows as they were, and it has not kept
     them.",
    i = "Fit it with {.code model = TRUE}."
  ))
}

#' Refit a `coxph` on its own model matrix, with its own weights
#' @param model The fit.
#' @param horizon Number.
#' @return A trainer.
#' @noRd
coxph_trainer <- function(model, horizon) {
  as_design <- function(x) new_design(list(x), nrow(x))
  x <- training_matrix(model)
  rows <- matrix_columns(unclass(model$y))
  names(rows) <- utils::tail(c("entry", "time", "status"), length(rows))
  family <- cox_family(horizon, model$method)
  task <- new_task(list(rows = rows), as_design(x), NULL, family, 1L)
  list(
    rows = nrow(x),
    learner = new_learner("cox"),
    family = family,
    fit = function(multipliers) {
      cox_learner()$train(task, multipliers * (model$weights %||% 1), NULL)
    },
    design = function(frame) {
      x <- new_model_matrix(model, frame)$x
      as_design(x[, -1L, drop = FALSE])
    }
  )
}
