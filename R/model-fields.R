# What a transport_model holds, and what it has to say of its coefficients.

# A fit that was saved without a learner is a GLM.
model_learner <- function(model) .subset2(model, "learner") %||% learner_glm()

is_glm <- function(model) .subset2(model_learner(model), "name") == "glm"

is_cox <- function(model) .subset2(model_learner(model), "name") == "cox"

# What conform_column() needs to know of a column, with no row's value.
column_prototype <- function(x) {
  if (is.factor(x)) {
    return(factor(levels(x), levels(x), ordered = is.ordered(x)))
  }
  if (is.character(x)) sort(distinct_labels(x)) else x[0L]
}

separation_note <- function(model) {
  infinite <- model$tailored$infinite
  if (length(infinite) > 0L) {
    phrase(c(
      "The outcome is predicted perfectly in some rows, so {.code {infinite}}",
      "{?has/have} no finite estimate or standard error. Group rare levels or",
      "drop terms."
    ))
  }
}

withheld_note <- function(model) {
  lone <- model$tailored$lone
  c(
    sprintf("No standard errors are given: %s.", model$tailored$withheld),
    if (length(lone) > 0L) {
      phrase(
        c(
          "No interval is given for {.code {lone}}:",
          "{?it/each} rests on one row."
        )
      )
    }
  )
}

saturation_note <- function(model) {
  if (isTRUE(model$tailored$saturated)) {
    paste(
      "No interval is given: the model has as many coefficients as the",
      "weighted source is worth rows."
    )
  }
}
