# The formulas that update a model, and the equation that results.

updates <- c("intercept", "slope", "coefficients")

#' @param model The user's.
#' @param evaluation From `prepare_evaluation()`, for it in the source alone.
#' @param data The source alone, as a `transport_data`.
#' @param settings The checked arguments of `transport_recalibrate()`.
#' @return A list: the `formulas` of the updates that it can have, their
#'   `family` and `link`, the model's own `terms`, its `event` and `equation`,
#'   and whether it `holds_rows` of data.
#' @noRd
plan_updates <- function(model, evaluation, data, settings) {
  predictor <- evaluation$predictors[[1L]]
  study <- evaluation$study
  check_recalibrable(study)
  response <- resolve_response(predictor, settings[["outcome"]], data)
  freeze <- formula_freezer(data, formula_columns(response))
  inputs <- predictor$column %||%
    formula_columns(freeze(predictor$inputs)) %||%
    columns_read(
      predictor,
      data$source$table,
      without(names(data$source$table), formula_columns(response))
    )
  link <- update_link(predictor$equation$link, study$outcome)
  term <- as.call(c(quote(original_score), lapply(inputs, as.name)))
  scope <- list2env(
    list(
      offset = stats::offset,
      original_score = score_function(
        model,
        inputs,
        link,
        study,
        data,
        settings
      )
    ),
    parent = environment(response)
  )
  formula <- function(terms, env = scope) {
    stats::as.formula(call("~", response[[2L]], terms), env)
  }
  own <- if (!is.null(predictor$equation)) {
    freeze(if (inherits(model, "coxph")) predictor$terms else predictor$inputs)
  }
  list(
    formulas = c(
      intercept = formula(call("offset", term)),
      slope = formula(term),
      coefficients = if (!is.null(own)) {
        formula(own[[2L]], list2env(as.list(environment(own)), parent = scope))
      }
    ),
    family = update_family(link, study$outcome),
    link = link,
    event = outcome_kind(study$outcome)$account(study$outcome)$event,
    equation = predictor$equation,
    holds_rows = is.object(model) && !inherits(model, "published_model"),
    terms = predictor$terms %||%
      main_effects(if (is.null(predictor$column)) inputs)
  )
}

check_recalibrable <- function(study) {
  check_single_outcome(study$outcome, "Recalibration")
  if (!is.null(study$rows$origin)) {
    refuse("validation", c(
      "The model was trained on these source rows, so they cannot recalibrate
       it.",
      i = "Give rows that it has not seen; or, to fit it afresh for the target,
           use {.fn transport_model}."
    ))
  }
}

# The model's own link, where the outcome allows it.
update_link <- function(link, outcome) {
  kind <- outcome_kind(outcome)
  allowed <- if (kind$events) {
    c("logit", "probit", "cloglog")
  } else {
    c("identity", "log")
  }
  kind$words[["link"]] %||% c(among(link, allowed), allowed)[1L]
}

update_family <- function(link, outcome) {
  settings <- list(learner = learner_glm(), horizon = outcome$horizon)
  if (is.null(outcome_kind(outcome)$learner(settings, outcome))) {
    switch(
      link,
      identity = stats::gaussian(),
      log = stats::poisson(),
      stats::binomial(link)
    )
  }
}

#' The model's prediction on the link's scale, as a function of its columns
#'
#' It calls only what the package exports, so that a saved fit keeps working.
#' @inheritParams plan_updates
#' @param inputs Character: the columns.
#' @param link String.
#' @param study The model's study in the source.
#' @noRd
score_function <- function(model, inputs, link, study, data, settings) {
  kind <- outcome_kind(study$outcome)
  values <- list(
    model = model,
    inputs = inputs,
    horizon = settings[["horizon"]],
    event = kind$account(study$outcome)$event,
    link = link,
    limits = if (link == "log") c(1e-9, Inf) else kind$range + c(1e-9, -1e-9)
  )
  code <- quote(function(...) {
    rows <- list2DF(stats::setNames(list(...), inputs))
    made <- transportpred::model_predict(
      model,
      rows,
      horizon = horizon,
      event = event
    )
    made <- cbind(made, 1 - made)[, column]
    stats::make.link(link)$linkfun(pmin(
      pmax(unname(made), limits[1L]),
      limits[2L]
    ))
  })
  # Of a classifier's columns, the event's is the one that was judged.
  judged <- study$rows$prediction[[1L]]
  rows <- vec_slice(data$source$table[inputs], study$rows$index)
  rows[] <- Map(plain_column, rows, inputs, "source")
  made <- with_cause(
    model_predict(model, rows, horizon = values$horizon, event = values$event),
    "prediction",
    "The model must predict from plain columns, coded as it was trained."
  )
  same <- colSums(
    abs(cbind(made, 1 - made) - judged) > 1e-6 * (1 + abs(judged))
  ) ==
    0
  if (!any(same, na.rm = TRUE)) {
    refuse("prediction", "The model must predict from plain columns, coded as it
                          was trained. Pass it as a function.")
  }
  eval(
    code,
    list2env(c(values, column = which(unname(same))[1L]), parent = baseenv())
  )
}

#' @param fit The `transport_model` of an intercept or a slope.

#' @param plan From `plan_updates()`.
#' @return The updated equation: in the original terms if it can be.
#' @noRd
updated_equation <- function(fit, plan) {
  equation <- plan$equation
  timed <- learner_kind(fit$learner)$censored
  coefficients <- fit$tailored$coefficients
  slope <- c(coefficients[names(coefficients) != "(Intercept)"], 1)[[1L]]
  level <- if (timed) {
    solution <- fit$tailored$solution
    log(cox_hazard(solution$baseline, fit$family$horizon)) -
      slope * sum(solution$center)
  } else {
    coefficients[["(Intercept)"]]
  }
  offset <- "offset" %in% all.names(plan$formulas$coefficients) && slope != 1
  if (!identical(equation$link, plan$link) || offset) {
    equation <- link_equation(
      stats::setNames(1, paste(plan$link, "of the original prediction")),
      plan$link
    )
  }
  terms <- slope * equation$coefficients
  level <- level + slope * equation$level
  updated <- if (plan$link == "cloglog" && !is.null(fit$outcome$horizon)) {
    if (!timed || is.null(fit$imputations)) {
      hazard_equation(
        terms,
        slope * equation$centre,
        exp(level),
        fit$outcome$horizon
      )
    }
  } else {
    intercept <- names(terms) == "(Intercept)"
    link_equation(
      c(`(Intercept)` = level + sum(terms[intercept]), terms[!intercept]),
      plan$link
    )
  }
  if (!is.null(updated)) {
    replace(updated, "definitions", list(equation$definitions))
  }
}
