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
  recode <- ranger_coder(forest)
  new_predictor(
    "ranger",
    function(newdata) {
      # A seed of its own leaves R's random stream where it was.
      result <- stats::predict(
        model,
        recode(newdata),
        num.threads = 1L,
        seed = 1L
      )
      name_classes(result$predictions, forest)
    },
    inputs = main_effects(forest$independent.variable.names),
    response = ranger_response(model$call),
    account = class_account(if (binary) ranger_classes(forest)),
    rowwise = TRUE,
    own_error = model$prediction.error,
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

# A forest reads a category by its position among the levels. An older one does
# not keep them, and then only its splits show how many there were.
ranger_coder <- function(forest) {
  names <- forest$independent.variable.names
  levels <- if (!is.null(forest$covariate.levels)) {
    stats::setNames(as.list(forest$covariate.levels), names)
  }
  function(newdata) {
    unknown <- without(
      among(names, names(Filter(is_text, newdata))),
      names(Filter(length, levels))
    )
    for (name in unknown) {
      check_level_count(forest, name, levels(as.factor(newdata[[name]])))
    }
    with_levels(newdata, levels)
  }
}

check_level_count <- function(forest, name, labels) {
  j <- match(name, forest$independent.variable.names)
  inner <- unlist(lapply(forest$child.nodeIDs, `[[`, 1L)) > 0
  splits <- unlist(forest$split.values)[
    inner & unlist(forest$split.varIDs) == j - 1L
  ]
  if (
    length(splits) > 0L && forest$is.ordered[j] && max(splits) >= length(labels)
  ) {
    refuse("level", c(
      "The forest reads {.field {name}} by position and kept no labels, and the
       tables have only {length(labels)} of its levels.",
      i = "Make it a factor with the levels that the forest was trained on, in
           their order; or train it with ranger 0.16 or later."
    ))
  }
  mention(
    "level",
    phrase(c(
      "The forest kept no labels for {.field {name}}, and reads them in the",
      "order {.val {labels}}."
    ))
  )
}
