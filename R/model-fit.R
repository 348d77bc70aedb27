# From checked arguments to a transport_model.

#' @param formula The user's.
#' @param data A `transport_data`.
#' @param settings The checked arguments of `transport_model()`.
#' @noRd
fit_model <- function(formula, data, settings) {
  data <- unclass(data)
  formula <- freeze_formula(formula, data)
  terms <- right_side(formula)
  response <- check_survival(left_side(formula), data)
  check_survival_arguments(response, settings)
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
  sample <- build_sample(
    data,
    formula_columns(adjust$formula),
    c(formula_columns(formula), formula_columns(censoring)),
    c(adjust$formula, terms, censoring, response_term(response)),
    settings
  )
  sample <- add_outcome(
    sample,
    response,
    settings$event,
    needs_binary(settings[["family"]]),
    NA,
    settings$horizon
  )
  sample <- add_censoring(sample, censoring %||% censoring_terms(adjust))
  settings$arguments <- given_arguments(
    settings,
    formula_freezer(data, outcome)
  )
  settings[c("learner", "family")] <- settle_learner(settings, sample)
  new_model(
    formula,
    weigh_sample(check_clusters(sample), adjust, settings),
    settings
  )
}

#' @param formula The frozen two-sided formula.
#' @param weighting From `weigh_sample()`.
#' @param settings From `check_settings()`, with `family`, `learner` and
#'   `tailor`.
#' @return A `transport_model`.
#' @noRd
new_model <- function(formula, weighting, settings) {
  sample <- weighting$sample
  terms <- right_side(formula)
  source <- source_frame(sample, formula_columns(terms))
  encoding <- settings$encoding %||% learn_encoding(terms, source)
  check_rowwise_terms(encoding, source)
  design <- encode(encoding, sample$frame)
  task <- model_task(sample, design, settings, settings$threads)
  model <- c(
    list(
      call = strip_call(settings$call),
      arguments = settings$arguments,
      formula = formula,
      family = settings$family,
      learner = settings$learner,
      outcome = sample$outcome,
      encoding = encoding,
      prototypes = lapply(unclass(source), column_prototype),
      weighting = weighting$result
    ),
    tailor_model(settings$learner, task, weighting, settings$tailor)
  )
  check_fitted(model, design)
  for (text in c(saturation_note(model), withheld_note(model))) {
    caution("estimate", text)
  }
  new_result(model, "transport_model")
}

#' @param model A list with the `learner` and the `family`.
#' @inheritParams new_task
#' @noRd
model_task <- function(sample, design, model, threads) {
  if (
    length(design$names) == 0L ||
      (!design$intercept && learner_kind(model$learner)$censored)
  ) {
    refuse_argument(
      "formula",
      "a model with at least one coefficient; for a Cox model, without `- 1`"
    )
  }
  new_task(sample, design, sample$rows$y, model$family, threads)
}

#' @param model A list with the `learner` and its `tailored` fit.
#' @param design The design that it was fitted to.
#' @noRd
check_fitted <- function(model, design) {
  if (is_glm(model)) {
    check_identified(model$tailored$solution, design, "the target")
  }
  for (text in separation_note(model)) {
    caution("separation", text)
  }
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

check_identified <- function(solution, design, where) {
  rows <- unidentified_rows(solution, design)
  if (length(rows) > 0L) {
    refuse(
      "support",
      c(
        "The model cannot predict {rows_text(length(rows))} of {where}:
         {.code {dropped}} {?is/are} constant or collinear in the source, but
         not there.",
        i = "Drop the term, or leave those rows out."
      ),
      dropped = design$names[apply(solution$null_space != 0, 2L, function(x) {
        max(which(x))
      })]
    )
  }
}
