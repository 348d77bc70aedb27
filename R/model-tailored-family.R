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

# What fitting a family claims of the outcome; see `add_outcome()`.
family_account <- function(family) {
  binary <- if (is.null(family)) NA else family$distribution == "binomial"
  list(binary = binary, classes = NA)
}

#' @param family From `check_family()`.
#' @param study A study with its outcome.
#' @return The family, or the outcome's default, once the outcome fits it.
#' @noRd
settle_family <- function(family, study) {
  outcome <- study$outcome
  family <- family %||% outcome_kind(outcome)$family
  y <- if (family$distribution != "gaussian") source_outcomes(study$rows)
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
#' @param study A study with its outcome.
#' @return A list of the `learner` and the `family` that suit the outcome.
#' @noRd
settle_learner <- function(settings, study) {
  if (
    learner_kind(settings$learner)$own_family && !is.null(settings[["family"]])
  ) {
    refuse("argument", "A {learner_text(settings$learner)} has a family of its
                        own. Leave {.arg family} out.")
  }
  outcome_kind(study$outcome)$learner(settings, study$outcome) %||%
    list(
      learner = settings$learner,
      family = settle_family(settings[["family"]], study)
    )
}
