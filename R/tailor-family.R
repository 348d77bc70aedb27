# The tailored model's family.

#' Check `family`, or leave it to the outcome
#' @param family As in `glm()`, or `NULL`.
#' @return A list of `distribution` and `link`, or `NULL`.
#' @noRd
check_family <- function(family) {
  if (is.null(family)) {
    return(NULL)
  }
  known <- c(names(glm_links), "quasibinomial", "quasipoisson")
  if (rlang::is_string(family, known)) {
    family <- getExportedValue("stats", family)
  }
  if (is.function(family)) {
    family <- with_cause(family(), "argument", "{.arg family} is not a family.")
  }
  checked <- if (inherits(family, "family")) glm_family(family)
  if (is.null(checked)) {
    refuse_argument(
      "family",
      paste(
        "gaussian, binomial, poisson or Gamma, with a link listed in",
        "?transport_model"
      )
    )
  }
  checked
}

# As `binary` in `add_outcome()`.
needs_binary <- function(family) {
  if (is.null(family)) NA else family$distribution == "binomial"
}

#' @param family From `check_family()`.
#' @param sample A sample with its outcome.
#' @return The family, or the outcome's default, once the outcome fits it.
#' @noRd
settle_family <- function(family, sample) {
  outcome <- sample$outcome
  family <- family %||%
    response_families[[if (outcome$binary) "binary" else "signed"]]
  y <- if (family$distribution != "gaussian") source_outcomes(sample$rows)
  problem <- switch(
    family$distribution,
    binomial = if (all(y == y[1L])) "both events and non-events",
    poisson = if (any(y < 0) || all(y == 0)) "values of 0 or more, not all 0",
    Gamma = if (any(y <= 0)) "values above 0"
  )
  if (!is.null(problem)) {
    refuse("outcome", c(
      "A {family$distribution} model needs {problem}, but
       {.field {outcome$label}} in the source runs from {min(y)} to {max(y)}.",
      i = "Check the outcome's coding, or choose another {.arg family}."
    ))
  }
  family
}

#' @param settings A list with `learner`, `family`, `tailor` and `horizon`.
#' @param sample A sample with its outcome.
#' @return A list of the `learner` and the `family` that suit the outcome.
#' @noRd
settle_learner <- function(settings, sample) {
  learner <- settings$learner
  family <- settings[["family"]]
  if (isTRUE(sample$outcome$censored)) {
    cox <- learner$name == "glm"
    if (!is.null(family)) {
      refuse("argument", "A censored outcome takes no {.arg family}.")
    }
    if (
      is.null(settings$horizon) && (!cox || identical(settings$tailor, "auto"))
    ) {
      refuse_without_horizon()
    }
    if (cox) {
      family <- cox_family(settings$horizon)
      return(list(learner = new_learner("cox"), family = family))
    }
  }
  list(learner = learner, family = settle_family(family, sample))
}
