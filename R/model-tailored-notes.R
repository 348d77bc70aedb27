# What a transport_model has to say of its coefficients.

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
