#' Recalibrate a model for the target
#'
#' Updates an established model so that its predictions suit the target, and
#' says how large an update the data support. The update is fitted to the
#' source, weighted as in [transport_model()]. With no target, it is the
#' ordinary recalibration in the source.
#'
#' The *score* is the model's prediction on the scale of its link: the logit of
#' a risk unless the model has another link, and the complementary log-log of a
#' risk by a horizon, which for a Cox model is its linear predictor.
#'
#' * `"intercept"` adds a constant to the score. For a censored outcome it
#'   estimates a new baseline hazard.
#' * `"slope"` multiplies the score by a constant as well.
#' * `"coefficients"` refits every term. It needs a model with an equation.
#'
#' With competing risks the update is a regression of the event by the horizon,
#' and holds for that horizon alone.
#'
#' An outcome with late entry cannot be used. A Cox model that is updated in
#' imputed tables has a baseline for each, and so no one equation.
#'
#' An intercept or a slope keeps the original model inside it, with any rows
#' that it holds. [transport_strip()] therefore refuses one, unless the original
#' was a [published_model()], a function or a column.
#'
#' @section Which update the data support:
#' The model as it stands and each update are compared by their cross-validated
#' squared error in the target, as in [transport_compare()]. The one supported
#' is the simplest whose error is within one standard error of the lowest. The
#' folds are random: use `set.seed()`.
#'
#' An update that is fitted to the source cannot correct outcome shift. If you
#' have some of the target's outcomes, give those rows as the `source`.
#'
#' @inheritParams transport_model
#' @inheritParams transport_performance
#' @param model Any model that [transport_performance()] takes, if it was not
#'   trained on the source.
#' @param update String: `"intercept"`, `"slope"` or `"coefficients"`.
#' @param tailor As in [transport_model()]. The default is 1, since an update is
#'   to be calibrated in the target.
#' @param ... Must be empty. Later arguments must be named.
#' @param horizon Number: for a censored outcome, the time by which risk is
#'   predicted.
#' @return A [transport_model()] of class `transport_recalibration`. It
#'   predicts, and [transport_performance()] judges it by cross-validation.
#'   `coef()` gives the update's own coefficients (a new Cox baseline has none),
#'   and [model_equation()] the whole new equation. `$supported` names the
#'   update that the data support, or is `"none"`, and `$updates` is a data
#'   frame of each one's error.
#' @examples
#' set.seed(1)
#' paper <- published_model(
#'   died ~ I(age - 60), c("(Intercept)" = -2.5, "I(age - 60)" = 0.08), "logit"
#' )
#' cohort <- data.frame(age = rnorm(2000, 60, 10))
#' cohort$died <- rbinom(2000, 1, plogis(-1.8 + 0.08 * (cohort$age - 60)))
#' clinic <- data.frame(age = rnorm(1000, 65, 10))
#'
#' updated <- transport_recalibrate(paper, cohort, clinic)
#' updated
#' transport_performance(updated, metrics = c("brier", "oe_ratio"))
#' @export
transport_recalibrate <- function(
  model,
  source = NULL,
  target = NULL,
  update = "intercept",
  ...,
  data = NULL,
  adjust = NULL,
  outcome = NULL,
  event = NULL,
  horizon = NULL,
  censoring = NULL,
  method = "logistic",
  tailor = 1,
  folds = 10L,
  restrict = FALSE,
  trim = NULL,
  na_action = "fail",
  pool_levels = NULL,
  threads = 2L
) {
  check_dots(...)
  if (missing(model)) {
    refuse_argument("model", "given")
  }
  check_choice(update, updates)
  settings <- check_request(environment(), tailor = check_tailor(tailor))
  data <- resolve_data(source, target, data)
  plan <- recalibration_plan(model, data, update, settings)
  shared <- c(
    settings[without(
      names(settings),
      c("adjust", "event", "outcome", "folds")
    )],
    plan[c("family", "event")],
    list(
      data = data,
      adjust = adjust %||% if (table_kind(data$target)$has_rows) plan$terms
    )
  )
  call <- \(verb, first, ...) {
    do.call(verb, c(list(first, ...), shared), quote = TRUE)
  }
  fit <- call(transport_model, plan$formulas[[update]])
  candidates <- c(list(none = model), plan$formulas)
  compared <- without_remarks(call(
    transport_compare,
    candidates,
    outcome = outcome,
    folds = folds
  ))
  if (update != "coefficients") {
    fit$equation <- updated_equation(fit, plan)
    fit$holds_model <- plan$holds_rows
  }
  new_recalibration(fit, update, compared)
}

# `plan_updates()`, from the model's predictions in the source alone.
recalibration_plan <- function(model, data, update, settings) {
  if (!is.null(data$target$labels)) {
    refuse("argument", "To recalibrate on the target's labels, give the labelled
                        rows as {.arg source}, and all as {.arg target}.")
  }
  alone <- source_alone(data$source)
  evaluation <- without_remarks(prepare_evaluation(
    as_predictors(list(model), alone, settings),
    alone,
    c(settings[names(settings) != "adjust"], balance_prediction = FALSE)
  ))
  plan <- plan_updates(model, evaluation, alone, settings)
  if (!update %in% names(plan$formulas)) {
    refuse("argument", "This model has no equation whose coefficients could be
                        refitted. Update its {.val intercept} or {.val slope}.")
  }
  plan
}

new_recalibration <- function(fit, update, compared) {
  names <- among(c("none", updates), names(compared$models))
  first <- function(cells) cell_estimates(vec_slice(cells, 1L), 0.95)
  excess <- bind_rows(lapply(compared$differences[names], first))
  fit$updates <- data.frame(
    update = names,
    error = vapply(
      compared$models[names],
      \(x) x$cells$raw[1L],
      0,
      USE.NAMES = FALSE
    ),
    excess = replace(excess$estimate, excess$estimate < 1e-12, 0),
    std.error = excess$std.error
  )
  near <- excess$estimate <= pmax(excess$std.error, 1e-12, na.rm = TRUE)
  fit$supported <- names[which(near)[1L]]
  fit$label <- sprintf("a recalibrated model, with its %s updated", update)
  `class<-`(fit, c("transport_recalibration", class(fit)))
}
