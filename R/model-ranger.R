# A forest from the ranger package.

#' @export
as_predictor.ranger <- function(model, ...) {
  rlang::check_installed("ranger")
  if (!model$treetype %in% c("Regression", "Probability estimation")) {
    refuse("prediction", c(
      "A ranger forest of type {.val {model$treetype}} gives no probabilities.",
      i = if (model$treetype == "Survival") {
        "Pass a function that gives the risk by the horizon, with
         {.code outcome = ~ Surv(time, status)}."
      } else {
        "Fit a binary outcome with {.code probability = TRUE}."
      }
    ))
  }
  binary <- model$treetype == "Probability estimation"
  forest <- model$forest
  new_predictor(
    "ranger",
    function(newdata) {
      # A seed of its own leaves R's random stream where it was.
      result <- stats::predict(model, newdata, num.threads = 1L, seed = 1L)
      name_classes(result$predictions, forest)
    },
    inputs = main_effects(forest$independent.variable.names),
    response = ranger_response(model$call),
    account = class_account(if (binary) ranger_classes(forest)),
    rowwise = TRUE,
    trained_on = function(study, given) {
      saw_outcomes(study, given, function(y) {
        ranger_saw(model, y, study$outcome$event)
      })
    }
  )
}

ranger_classes <- function(forest) {
  codes <- sort(forest$class.values)
  forest$levels[codes] %||% as.character(codes)
}

# For a numeric outcome, ranger leaves the columns unnamed, in order of first
# appearance in the training rows.
name_classes <- function(predictions, forest) {
  if (is.matrix(predictions) && is.null(colnames(predictions))) {
    colnames(predictions) <- forest$class.values
  }
  predictions
}

# Only a formula written out in the call shows whether the outcome was
# transformed.
ranger_response <- function(call) {
  if (rlang::is_string(call$dependent.variable.name)) {
    return(main_effects(call$dependent.variable.name))
  }
  for (argument in as.list(call)[-1L]) {
    if (rlang::is_call(argument, "~", n = 2L)) {
      return(new_formula(argument[[2L]], globalenv()))
    }
  }
}

# A forest keeps no rows, but its out-of-bag error can be reproduced only from
# the outcomes that it was grown on.
ranger_saw <- function(model, y, event) {
  if (length(y) != model$num.samples || length(model$predictions) == 0L) {
    return(FALSE)
  }
  out_of_bag <- as_prediction(
    name_classes(model$predictions, model$forest),
    event
  )
  error <- mean((y - out_of_bag)^2, na.rm = TRUE)
  isTRUE(all.equal(error, model$prediction.error))
}
