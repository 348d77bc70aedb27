# Candidates that a comparison fits for itself. They share its rows, and as far
# as they can its weights and designs; and they need no standard errors.

#' @param model One of the user's `models`.
#' @param formula The user's, for a learner.
#' @param family From `check_family()`.
#' @param powers From `check_powers()`.
#' @return A list with a recipe for each power; `NULL` if `model` is fitted.
#' @noRd
new_recipes <- function(model, formula, family, powers) {
  if (is_two_sided(model)) {
    formula <- model
    model <- learner_glm()
  } else if (!is_learner(model)) {
    return(NULL)
  }
  recipe <- list(
    formula = formula,
    learner = as_learner(model),
    family = family
  )
  lapply(powers, \(x) `class<-`(c(recipe, tailor = x), "transport_recipe"))
}

# It says what it reads, and has yet to be fitted.
#' @export
as_predictor.transport_recipe <- function(model, ..., freeze) {
  recipe <- unclass(model)
  check_plain_terms(recipe$formula)
  formula <- freeze(recipe$formula)
  terms <- right_side(formula)
  response <- left_side(formula)
  check_survival_unused(response, list(formula = terms))
  new_predictor(
    "",
    NULL,
    terms,
    response = response,
    account = family_account(recipe$family),
    tells_rows = TRUE,
    timed = TRUE,
    recipe = recipe
  )
}

#' @param predictors A named list, from `as_predictor.transport_recipe()`.
#' @param study A study with its outcome.
#' @param used From `evaluation_formulas()`.
#' @param settings The checked arguments of `transport_compare()`.
#' @return The predictors, fitted.
#' @noRd
fit_recipes <- function(predictors, study, used, settings) {
  # They are tailored to the target that they will be judged in.
  training <- if (settings$restrict) {
    without_remarks(weigh_study(study, used$adjust, settings))$study
  } else {
    study
  }
  weigh <- remember_last(\(x) training_weights(training, x, settings))
  prepare <- remember_last(function(terms) {
    adjust <- used$adjust_for(formula_columns(terms))
    weighting <- weigh(adjust$formula)
    weighting$study <- without_remarks(add_censoring(
      weighting$study,
      used$censoring_for(adjust)
    ))
    training_rows(weighting, with_indicators(terms, study$recodings))
  })
  for (name in names(predictors)) {
    predictor <- predictors[[name]]
    predictors[[name]] <- about_model(name, {
      check_judged_outcome(predictor$response, study$outcome$label)
      fit_recipe(predictor, prepare(predictor$inputs), study, settings)
    })
  }
  predictors
}

check_judged_outcome <- function(response, label) {
  own <- code_text(.subset2(response, 2L))
  if (own != label) {
    refuse("outcome", c(
      "The formula predicts {.code {own}}, but {.arg outcome} is
       {.code {label}}.",
      i = "Leave {.arg outcome} out, or fit it first with
           {.fn transport_model}."
    ))
  }
}

#' @param formula The frozen `adjust`.
#' @inheritParams fit_recipes
#' @return As `fit_weights()`, with `refit()` from `weight_refitter()` and the
#'   `origin()` of another study's rows among its own.
#' @noRd
training_weights <- function(study, formula, settings) {
  weighting <- fit_weights(study, formula, settings)
  if (length(weighting$weighted$unsupported[[1L]]) > 0L) {
    adjust <- list(formula = formula)
    weighting <- without_remarks(weigh_study(study, adjust, settings))
  }
  weighting$refit <- weight_refitter(weighting, weighting$weighted$weights)
  own <- weighting$study$rows[c("index", "labelled")]
  weighting$origin <- function(study, given) {
    if (identical(study$rows[names(own)], own)) {
      return(seq_along(own$index))
    }
    match(row_keys(study$rows), row_keys(own))
  }
  weighting
}

#' @param weighting From `training_weights()`.
#' @param terms A frozen one-sided formula.
#' @return It, with a function giving those terms' `design_in()` any frame.
#' @noRd
training_rows <- function(weighting, terms) {
  source <- source_frame(weighting$study, formula_columns(terms))
  encoding <- learn_encoding(terms, source)
  check_rowwise_terms(encoding, source)
  weighting$design_in <- remember_last(function(frame) encode(encoding, frame))
  weighting
}

#' @param predictor From `as_predictor.transport_recipe()`.
#' @param weighting From `training_rows()`.
#' @inheritParams fit_recipes
#' @return The predictor, `fitted` in every row of the study.
#' @noRd
fit_recipe <- function(predictor, weighting, study, settings) {
  recipe <- predictor$recipe
  model <- settle_learner(c(recipe, settings["horizon"]), study)
  own <- weighting$study
  task <- model_task(
    own,
    weighting$design_in(own$frame),
    model,
    settings$threads
  )
  weights <- weighting$weighted$weights
  # The folds that are drawn next must not depend on the learner.
  choice <- withr::with_preserve_seed(choose_fit(
    model$learner,
    task,
    weights,
    row_weights(own),
    recipe$tailor
  ))
  kind <- learner_kind(model$learner)
  model$tailored <- finish_learner(
    model$learner,
    task,
    weighting,
    c(choice, brief = TRUE)
  )
  check_fitted(model, task$design)
  design <- weighting$design_in(study$frame)
  fields <- list(
    label = tailored_label(if (is_alone(study)) 0 else recipe$tailor, kind),
    fitted = predict_design(model, model$tailored$solution, design, "response"),
    trained_on = weighting$origin,
    trainer = function(settings) {
      new_trainer(
        model,
        task,
        recipe$tailor,
        weighting$refit,
        weighting$design_in
      )
    },
    memorises = kind$memorises,
    spread = family_spread(model$family$distribution),
    equation = function(fit) refitted_equation(model, fit)
  )
  predictor[names(fields)] <- fields
  predictor
}
