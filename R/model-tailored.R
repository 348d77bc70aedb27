# A transport_model, as a model to be judged.

#' @export
as_predictor.transport_model <- function(model, ..., horizon = NULL) {
  model <- unclass(at_horizon(open_result(model), horizon))
  kind <- learner_kind(model$learner)
  stripped <- is.null(model$weighting$study)
  new_predictor(
    model[["label"]] %||% tailored_label(model_tailor(model), kind),
    function(newdata) predict_pooled(model, newdata),
    inputs = right_side(model$formula),
    terms = without_indicators(model$weighting$adjust$formula, model$recodings),
    response = left_side(model$formula),
    account = outcome_kind(model$outcome)$account(model$outcome),
    trained_as = model$prototypes,
    rowwise = TRUE,
    timed = TRUE,
    tells_rows = !stripped,
    follow_up = utils::tail(kind$follow_up(model$tailored$solution), 1L),
    caveat = if (stripped) {
      paste(
        "none. A stripped model cannot tell if it was trained on some of these",
        "rows; if it was, this is too optimistic"
      )
    },
    trained_on = function(study, given) own_rows(model, study),
    trainer = if (!stripped && is.null(model$imputations)) {
      function(settings) tailored_trainer(model, settings$threads)
    },
    memorises = kind$memorises,
    spread = family_spread(model$family$distribution),
    equation = if (
      is.null(horizon) || is_near(horizon, model$outcome$horizon %||% horizon)
    ) {
      model$equation %||% tailored_equation(model)
    } else {
      tailored_equation(model)
    }
  )
}

#' A Cox model can predict for any horizon, and another learner for its own
#' @param model A `transport_model`.
#' @param horizon Number or `NULL`.
#' @return The model, predicting for that horizon.
#' @noRd
at_horizon <- function(model, horizon) {
  times <- learner_kind(model$learner)$follow_up(model$tailored$solution)
  if (is.null(times)) {
    own <- model$outcome$horizon
    if (!is.null(horizon) && !is.null(own) && !is_near(horizon, own)) {
      refuse("argument", "This model predicts only for the horizon that it was
                          fitted to, which is {model$outcome$horizon}.")
    }
    return(model)
  }
  horizon <- horizon %||% model$family$horizon %||% refuse_without_horizon()
  check_follow_up(
    horizon,
    times,
    "the model's source"
  )
  model$family$horizon <- horizon
  if (!is.null(model$imputations)) {
    model$imputations <- lapply(model$imputations, at_horizon, horizon)
  }
  model
}

own_rows <- function(model, study) {
  own <- model$weighting$study
  if (is.null(own)) {
    ratio <- source_fingerprint(model, study) / model$fingerprint
    return(if (all(abs(ratio - 1) < 1e-9, na.rm = TRUE)) 1L else NA)
  }
  y <- exact_outcome(own)
  if (identical(y, exact_outcome(study))) {
    columns <- among(names(own$frame), names(study$frame))
    if (identical(own$frame[columns], study$frame[columns])) {
      return(seq_along(y))
    }
  }
  source <- own$rows$labelled
  origin <- match_training_rows(
    study,
    predict_pooled(model, given_frame(own))[source],
    y[source]
  )
  if (has_any(origin)) origin else match_stored_rows(study, own)
}

#' @param tailor From `check_tailor()`.
#' @param kind A kind of learner.
#' @noRd
tailored_label <- function(tailor, kind) {
  paste0(
    if (tailor == 0) "unweighted " else "tailored ",
    kind$label,
    if (tailor == "auto") {
      " with tuned weights"
    } else if (!tailor %in% 0:1) {
      paste(" with weights to the power", tailor)
    }
  )
}

model_tailor <- function(model) if (model$auto) "auto" else model$tailor

# Totals by which a stripped model still recognises its training rows.
source_fingerprint <- function(model, study) {
  type <- if (learner_kind(model$learner)$censored) "link" else "response"
  fitted <- predict_pooled(model, given_source(study), type)
  y <- exact_outcome(study)[study$rows$labelled]
  c(length(y), sum(y), sum(fitted), sum(y * fitted))
}
