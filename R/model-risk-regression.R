# Cause-specific Cox and Fine-Gray models from the riskRegression package.

#' @export
as_predictor.CauseSpecificCox <- function(
  model,
  ...,
  horizon = NULL,
  event = NULL
) {
  terms <- lapply(model$models, \(x) plain_terms(stats::formula(x$terms)))
  inputs <- main_effects(distinct(unlist(lapply(terms, all.vars))))
  cause <- model$causes[event_state(
    model$causes,
    event %||% model$theCause,
    "the model"
  )]
  history_predictor(model, model$call$formula, inputs, cause, horizon)
}

#' @export
as_predictor.FGR <- function(model, ..., horizon = NULL, event = NULL) {
  check_model_event(event, c("", model$cause))
  inputs <- main_effects(all.vars(model$terms[[3L]]))
  history_predictor(model, model$terms, inputs, model$cause, horizon)
}

#' @param model The fit.
#' @param formula Its formula, or the code for it.
#' @param inputs A one-sided formula.
#' @param cause String: the event.
#' @param horizon Number or `NULL`.
#' @noRd
history_predictor <- function(model, formula, inputs, cause, horizon) {
  rlang::check_installed("riskRegression")
  time <- model$response[, "time"]
  check_follow_up(
    horizon %||% refuse_without_horizon(),
    time,
    "the model's training rows"
  )
  predict_risk <- getExportedValue("riskRegression", "predictRisk")
  new_predictor(
    class(model)[1L],
    function(newdata) {
      c(predict_risk(model, newdata, times = horizon, cause = cause))
    },
    inputs = inputs,
    response = history_response(formula, model$response),
    account = list(binary = TRUE, event = cause),
    trained_on = function(study, given) {
      values <- c(time, exact_outcome(study)[study$rows$labelled])
      match_keys(match(values, values), length(time))
    },
    timed = TRUE,
    follow_up = max(time)
  )
}

# Hist(time, event) as Surv(); `NULL` if the formula is not written out so.
history_response <- function(formula, history) {
  if (rlang::is_call(formula, "list")) {
    formula <- formula[[2L]]
  }
  code <- if (rlang::is_call(formula, "~", n = 2L)) formula[[2L]]
  given <- as.list(code)[-1L]
  given <- given[rlang::names2(given) != "cens.code"]
  if (!rlang::is_call(code, "Hist") || length(given) != 2L) {
    return(NULL)
  }
  given <- given[order(rlang::names2(given) == "event")]
  levels <- c(attr(history, "cens.code"), attr(history, "states"))
  status <- call("factor", given[[2L]], levels)
  new_formula(call("Surv", given[[1L]], status), globalenv())
}
