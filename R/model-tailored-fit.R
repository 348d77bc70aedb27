# From checked arguments to a transport_model.

#' @param formula The user's.
#' @param data A `transport_data`.
#' @param settings The checked arguments of `transport_model()`.
#' @noRd
fit_model <- function(formula, data, settings) {
  data <- unclass(data)
  formula <- freeze_formula(formula, data)
  terms <- right_side(formula)
  response <- check_response(left_side(formula), data, settings, FALSE)
  outcome <- formula_columns(response)
  censoring <- formula_freezer(data, outcome)(settings$censoring)
  adjust <- resolve_adjust(
    settings$adjust,
    data,
    terms,
    formula_columns(terms),
    outcome
  )
  check_survival_unused(
    response,
    list(formula = terms, adjust = adjust$formula, censoring = censoring)
  )
  study <- build_study(
    data,
    formula_columns(adjust$formula),
    c(formula_columns(formula), formula_columns(censoring)),
    c(adjust$formula, terms, censoring, response_term(response)),
    settings,
    exact = outcome
  )
  adjust$formula <- with_indicators(adjust$formula, study$recodings)
  if (!is.null(data$target$labels)) {
    study <- add_notes(
      study,
      "The target's labels were not used to fit the model."
    )
  }
  account <- c(
    family_account(settings[["family"]]),
    list(event = settings$event)
  )
  study <- add_outcome(study, response, account, settings[["horizon"]])
  study <- add_censoring(
    study,
    with_indicators(censoring %||% censoring_terms(adjust), study$recodings)
  )
  settings$arguments <- given_arguments(
    settings,
    formula_freezer(data, outcome)
  )
  if (is_alone(study)) {
    settings$tailor <- 0
  }
  settings[c("learner", "family")] <- settle_learner(settings, study)
  new_model(
    formula,
    weigh_study(check_clusters(study), adjust, settings),
    settings
  )
}

#' @param formula The frozen two-sided formula.
#' @param weighting From `weigh_study()`.
#' @param settings From `check_request()`, with `family`, `learner` and
#'   `tailor`.
#' @return A `transport_model`.
#' @noRd
new_model <- function(formula, weighting, settings) {
  study <- weighting$study
  columns <- formula_columns(right_side(formula))
  terms <- with_indicators(right_side(formula), study$recodings)
  source <- source_frame(study, formula_columns(terms))
  encoding <- settings$encoding %||% learn_encoding(terms, source)
  check_rowwise_terms(encoding, source)
  design <- encode(encoding, study$frame)
  task <- model_task(study, design, settings, settings$threads)
  model <- c(
    list(
      call = strip_call(settings$call),
      arguments = settings$arguments,
      formula = formula,
      family = settings$family,
      learner = settings$learner,
      outcome = study$outcome,
      encoding = encoding,
      recodings = study$recodings,
      prototypes = column_prototypes(study, columns, study$rows$labelled),
      weighting = weighting$result
    ),
    tailor_model(
      settings$learner,
      task,
      weighting,
      settings$power %||% settings$tailor
    )
  )
  model$auto <- settings[["auto"]] %||% model$auto
  check_fitted(model, design)
  caution_each("estimate", c(saturation_note(model), withheld_note(model)))
  new_result(model, "transport_model")
}

#' @param model A list with the `learner` and the `family`.
#' @inheritParams new_task
#' @noRd
model_task <- function(study, design, model, threads) {
  if (
    length(design$names) == 0L ||
      (!design$intercept && learner_kind(model$learner)$censored)
  ) {
    refuse_argument(
      "formula",
      "a model with at least one coefficient; for a Cox model, without `- 1`"
    )
  }
  new_task(study, design, study$rows$y, model$family, threads)
}

#' @param model A list with the `learner` and its `tailored` fit.
#' @param design The design that it was fitted to.
#' @noRd
check_fitted <- function(model, design) {
  kind <- learner_kind(model$learner)
  kind$identify(model$tailored$solution, design, "the target")
  caution_each("separation", separation_note(model))
}

check_plain_terms <- remember_by_code(function(formula) {
  called <- without(all.names(formula, unique = TRUE), all.vars(formula))
  special <- grep(
    "^(strata|cluster|tt|pspline|ridge|frailty.*)$",
    called,
    value = TRUE
  )
  if (length(special) > 0L) {
    refuse("term", c(
      "{.fn {special}} cannot be used in a tailored model.",
      i = "Use a plain term or {.fn splines::ns}, and declare clusters in
           {.fn transport_data}."
    ))
  }
  if (any(c("s", "te", "ti") %in% called)) {
    refuse("term", c(
      "Smooth terms such as {.fn s} cannot be used in the formula.",
      i = "Write plain terms and use {.code learner = learner_gam()}, or use
           {.fn splines::ns}."
    ))
  }
  TRUE
})
