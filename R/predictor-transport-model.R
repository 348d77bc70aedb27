#' A tailored model
#' @param model A `transport_model`.
#' @param horizon Number or `NULL`.
#' @return A predictor.
#' @noRd
predictor_transport_model <- function(model, horizon = NULL) {
  model <- unclass(at_horizon(check_format(model), horizon))
  kind <- learner_kind(model_learner(model))
  stripped <- is.null(model$weighting$sample)
  new_predictor(
    tailored_label(model_tailor(model), kind),
    function(newdata) predict_pooled(model, newdata),
    inputs = right_side(model$formula),
    terms = model$weighting$adjust$formula,
    response = left_side(model$formula),
    binary = model$outcome$binary,
    classes = model$outcome$classes,
    event = if (!isTRUE(model$outcome$censored)) model$outcome$event,
    trained_as = model$prototypes,
    rowwise = TRUE,
    follow_up = if (is_cox(model)) max(model$tailored$solution$baseline$time),
    caveat = if (stripped) {
      paste(
        "none. A stripped model cannot tell if it was trained on some of these",
        "rows; if it was, this is too optimistic"
      )
    },
    trained_on = function(sample, given) own_rows(model, sample),
    trainer = if (!stripped && is.null(model$imputations)) {
      function(settings) tailored_trainer(model, settings$threads)
    },
    memorises = kind$memorises,
    spread = family_spread(model$family$distribution),
    equation = model$equation %||% model_equation(model, model$family$horizon)
  )
}

#' A Cox model can predict for any horizon, and another learner for its own
#' @inheritParams predictor_transport_model
#' @return The model, predicting for that horizon.
#' @noRd
at_horizon <- function(model, horizon) {
  if (!is_cox(model)) {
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
    model$tailored$solution$baseline$time,
    "the model's source"
  )
  model$family$horizon <- horizon
  if (!is.null(model$imputations)) {
    model$imputations <- lapply(model$imputations, at_horizon, horizon)
  }
  model
}

own_rows <- function(model, sample) {
  own <- model$weighting$sample
  if (is.null(own)) {
    ratio <- source_fingerprint(model, sample) / model$fingerprint
    return(if (all(abs(ratio - 1) < 1e-9, na.rm = TRUE)) 1L else NA)
  }
  y <- exact_outcome(own)
  if (identical(y, exact_outcome(sample))) {
    columns <- among(names(own$frame), names(sample$frame))
    if (identical(own$frame[columns], sample$frame[columns])) {
      return(seq_along(y))
    }
  }
  source <- own$rows$in_source
  origin <- match_training_rows(
    sample,
    predict_pooled(model, own$frame)[source],
    y[source]
  )
  if (has_any(origin)) origin else match_stored_rows(sample, own)
}

#' @param tailor From `check_tailor()`.
#' @param kind A kind of learner.
#' @noRd
tailored_label <- function(tailor, kind) {
  paste(if (tailor == 0) "unweighted" else "tailored", kind$label)
}

model_tailor <- function(model) if (isTRUE(model$auto)) "auto" else model$tailor
