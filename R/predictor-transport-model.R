#' A tailored model
#' @param model A `transport_model`.
#' @return A predictor.
#' @noRd
predictor_transport_model <- function(model) {
  check_format(model)
  own <- model$weighting$sample
  new_predictor(
    paste(
      if (model$tailor > 0 || isTRUE(model$auto)) "tailored" else "unweighted",
      learner_text(model_learner(model))
    ),
    function(newdata) stats::predict(model, newdata),
    inputs = right_side(model$formula),
    terms = model$weighting$adjust$formula,
    response = left_side(model$formula),
    binary = model$outcome$binary,
    classes = model$outcome$classes,
    event = model$outcome$event,
    trained_as = model$prototypes,
    rowwise = TRUE,
    trained_on = function(sample, given) own_rows(model, sample),
    trainer = if (!is.null(own)) {
      function(settings) tailored_trainer(model, settings$threads)
    },
    memorises = learner_kind(model_learner(model))$memorises,
    spread = family_spread(model$family$distribution)
  )
}

own_rows <- function(model, sample) {
  own <- model$weighting$sample
  if (is.null(own)) {
    ratio <- source_fingerprint(model, sample) / model$fingerprint
    return(if (all(abs(ratio - 1) < 1e-9, na.rm = TRUE)) 1L else NA)
  }
  columns <- intersect(names(own$frame), names(sample$frame))
  if (
    identical(own$rows$y, sample$rows$y) &&
      identical(own$frame[columns], sample$frame[columns])
  ) {
    return(seq_len(nrow(own$rows)))
  }
  fitted <- stats::predict(model, own$frame)[own$rows$in_source]
  match_training_rows(sample, fitted, own$rows$y[own$rows$in_source])
}

#' Refit the weights, tune and fit, as the model specified
#' @param model A `transport_model`.
#' @param threads Integer.
#' @return A trainer.
#' @noRd
tailored_trainer <- function(model, threads) {
  weighting <- restore_weighting(model$weighting, threads)
  sample <- weighting$sample
  learner <- model_learner(model)
  tailor <- if (isTRUE(model$auto)) "auto" else model$tailor
  design <- encode(model$encoding, sample$frame)
  task <- new_task(sample, design, sample$rows$y, model$family, threads)
  amount <- row_weights(sample)
  list(
    rows = nrow(sample$rows),
    learner = learner,
    family = model$family,
    fit = function(multipliers) {
      row_weights <- amount * multipliers
      weights <- if (identical(tailor, 0) && !needs_tuning(learner)) {
        1 + 0 * multipliers
      } else {
        refit_weights(weighting$weighter, row_weights)
      }
      tune_and_fit(learner, task, weights, row_weights, tailor)
    },
    design = function(frame) new_rows_design(model, frame)
  )
}

refit_weights <- function(weighter, row_weights) {
  weights <- weighter(row_weights)$weights
  if (anyNA(weights)) {
    refuse("convergence", c(
      "The weights could not be refitted without a fold.",
      i = "Use more {.arg folds}, fewer terms in {.arg adjust}, or another
           {.arg method}."
    ))
  }
  weights
}

# The user's `method`, or else a fit's own, or else the default.
evaluation_method <- function(method, model) {
  if (is.null(method) && inherits(model, "transport_model")) {
    return(new_method(model$weighting$method, model$weighting$options))
  }
  method %||% "logistic"
}

#' A fit's own tables, with any that the user gave in their place
#' @inheritParams transport_performance
#' @return A `transport_data`.
#' @noRd
evaluation_data <- function(model, source, target, data) {
  given <- !is.null(data) ||
    inherits(source, "transport_data") ||
    (!is.null(source) && !is.null(target))
  if (given || !inherits(model, "transport_model")) {
    return(resolve_data(source, target, data))
  }
  data <- sample_data(stored_sample(model$weighting))
  tables <- Filter(Negate(is.null), list(source = source, target = target))
  # With its own tables, a second copy of the stacked columns is not needed.
  if (length(tables) == 0L) {
    data$stacked <- model$weighting$sample$frame
  }
  for (name in names(tables)) {
    plain <- !data$nested &&
      all(vapply(
        data[[name]]$roles,
        function(role) {
          all(data[[name]]$table[[role]] == 1)
        },
        TRUE
      ))
    if (!plain) {
      refuse("argument", c(
        "The fit's {name} is part of a cohort, or has weights, counts or
         clusters, which a plain table would lose.",
        i = "Describe the new design in full with {.arg data}."
      ))
    }
    data[[name]] <- new_part(as_table(tables[[name]], name), name)
  }
  data
}
