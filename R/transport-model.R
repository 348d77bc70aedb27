#' Tailor a prediction model to the target
#'
#' Fits a generalised linear model, a Cox model (with Efron's ties) or another
#' [learner][learners], to the source. It is weighted by [transport_weights()],
#' so that it fits best where the target's covariates lie. The unweighted fit,
#' which uses only the source's sampling weights if it has any, is shown beside
#' it.
#'
#' Tailoring helps when the model is misspecified, as most are. If the model is
#' right, weighting only adds variance. `print()` says which holds here, from
#' five-fold cross-validation of both fits with the squared error weighted to
#' the target; `transport_compare(fit)` makes the same comparison for any metric
#' and estimator. Where the power or other options were tuned, the printed
#' errors are the lowest found and so a little optimistic, whereas
#' [transport_compare()] repeats the tuning within its folds. The fit's `tuning`
#' is a data frame of every candidate's error.
#'
#' Standard errors are sandwich estimates that allow for the estimated weights,
#' for sampling weights and for clusters. Those that `glm()` reports with the
#' same weights are wrong for this purpose. Intervals use the t distribution
#' described in [transport_performance()], and take a chosen power as fixed.
#'
#' A column that is constant or collinear is dropped and named, with an `NA`
#' coefficient. Factors get treatment contrasts and ordered factors of up to 20
#' levels polynomial ones, whatever `options("contrasts")` says.
#'
#' @inheritParams transport_weights
#' @param formula A two-sided formula, as in `glm()`. It may hold `offset()`,
#'   `poly()`, `scale()` and splines, whose bases are learnt on the source; but
#'   not `s()`, `strata()` or `pspline()`.
#' @param adjust A one-sided formula: the terms of the participation model. The
#'   default is the model's own terms. It may hold more covariates than the
#'   model does. A predictor that it leaves out and the target has is added as a
#'   main effect.
#' @param family As in `glm()`: gaussian (identity, log or inverse link),
#'   binomial (logit, probit, cloglog, cauchit, log, identity), poisson (log,
#'   identity, sqrt) or Gamma (inverse, log, identity), or their quasi forms.
#'   The default is binomial for a binary outcome and gaussian otherwise.
#' @param event One value of the outcome, or `NULL`: the event. Not needed for
#'   0/1, logical, or a factor of two levels, whose second level it is (unless
#'   that reads as "no").
#' @param horizon Number or `NULL`: for a `Surv(time, status)` outcome, the time
#'   by which risk is predicted. A Cox model needs it only to be tuned or to say
#'   whether tailoring paid, and can predict for others.
#' @inheritParams transport_performance
#' @param learner A [learner][learners].
#' @param tailor The power of the weights in the fit: a number from 0 (the
#'   unweighted model) to 1, or `"auto"` for whichever of 0, 0.25, 0.5, 0.75 and
#'   1 has the least cross-validated error in the target.
#' @return An object of class `transport_model`; see [transport_model-methods].
#'   It holds the columns that it used, so that [transport_mse()] can
#'   cross-validate it; [transport_strip()] removes them.
#' @references Steingrimsson JA, Gatsonis C, Dahabreh IJ (2021). Transporting a
#'   prediction model for use in a new target population. Preprint.
#' @examples
#' set.seed(1)
#' x <- runif(1000, 0, 10)
#' people <- data.frame(x, y = 1 + x + x^2 / 2 + rnorm(1000, sd = x))
#' in_source <- runif(1000) < plogis(1.5 - 0.3 * x)
#'
#' fit <- transport_model(y ~ x, people[in_source, ], people[!in_source, ])
#' fit
#' predict(fit, data.frame(x = c(2, 8)))
#' transport_mse(fit)
#' @export
transport_model <- function(
  formula,
  source = NULL,
  target = NULL,
  adjust = NULL,
  ...,
  data = NULL,
  family = NULL,
  event = NULL,
  horizon = NULL,
  censoring = NULL,
  method = "logistic",
  learner = learner_glm(),
  tailor = 1,
  restrict = FALSE,
  trim = NULL,
  na_action = "fail",
  threads = 2L
) {
  check_dots(...)
  if (
    missing(formula) || !inherits(formula, "formula") || length(formula) != 3L
  ) {
    refuse_argument("formula", "a two-sided formula, such as y ~ age + sex")
  }
  settings <- check_settings(method, restrict, trim, na_action, threads)
  settings$tailor <- check_tailor(tailor)
  settings$learner <- check_learner(learner)
  settings$family <- check_family(family)
  settings$event <- check_event_argument(event)
  settings$adjust <- check_one_sided(adjust)
  settings$horizon <- check_horizon(horizon)
  settings$censoring <- check_one_sided(censoring)
  settings$call <- match.call()
  check_plain_terms(formula)
  data <- resolve_data(source, target, data)
  settings <- suit_target(settings, data)
  fit <- function(data) {
    model <- fit_model(
      formula,
      with_given_weights(data, settings$method),
      settings
    )
    # Coefficients can be pooled only if every imputation has the same knots.
    settings$encoding <<- model$encoding
    model
  }
  pool_models(map_imputations(fit, imputations(data)), data)
}

#' @param formula The user's.
#' @param data A `transport_data`.
#' @param settings The checked arguments of `transport_model()`.
#' @noRd
fit_model <- function(formula, data, settings) {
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
  family <- settings[["family"]]
  binary <- if (is.null(family)) NA else family$distribution == "binomial"
  sample <- add_outcome(
    sample,
    response,
    settings$event,
    binary,
    NA,
    settings$horizon
  )
  sample <- add_censoring(sample, censoring %||% censoring_terms(adjust))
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
  source <- slice_frame(
    sample$frame[formula_columns(terms)],
    which(sample$rows$in_source)
  )
  encoding <- settings$encoding %||% learn_encoding(terms, source)
  check_rowwise_terms(encoding, source)
  design <- encode(encoding, sample$frame)
  if (
    length(design$names) == 0L ||
      (settings$learner$name == "cox" && !design$intercept)
  ) {
    refuse_argument(
      "formula",
      "a model with at least one coefficient; for a Cox model, without `- 1`"
    )
  }
  task <- new_task(
    sample,
    design,
    sample$rows$y,
    settings$family,
    settings$threads
  )
  model <- new_result(
    c(
      list(
        call = strip_call(settings$call),
        formula = formula,
        family = settings$family,
        learner = settings$learner,
        outcome = sample$outcome,
        encoding = encoding,
        prototypes = lapply(source, column_prototype),
        weighting = weighting$result
      ),
      tailor_model(settings$learner, task, weighting, settings$tailor)
    ),
    "transport_model"
  )
  if (is_glm(model)) {
    check_identified(model$tailored$solution, design, "the target")
  }
  for (text in separation_note(model)) {
    caution("separation", text)
  }
  for (text in c(saturation_note(model), withheld_note(model))) {
    caution("estimate", text)
  }
  model
}

check_plain_terms <- function(formula) {
  called <- setdiff(all.names(formula), all.vars(formula))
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
}

# A fit that was saved without a learner is a GLM.
model_learner <- function(model) model$learner %||% learner_glm()

is_glm <- function(model) model_learner(model)$name == "glm"

is_cox <- function(model) model_learner(model)$name == "cox"

# What conform_column() needs to know of a column, with no row's value.
column_prototype <- function(x) {
  if (is.factor(x)) {
    return(factor(levels(x), levels(x), ordered = is.ordered(x)))
  }
  if (is.character(x)) sort(distinct_labels(x)) else x[0L]
}

# do.call() puts whole tables, and a formula's workspace, into the call.
strip_call <- function(call) {
  arguments <- lapply(as.list(call)[-1L], function(x) {
    if (inherits(x, "formula")) {
      attributes(x) <- NULL
    }
    if (
      inherits(x, c("data.frame", "transport_data", "mids")) || is_survey(x)
    ) {
      NULL
    } else {
      x
    }
  })
  as.call(c(quote(transportpred::transport_model), arguments))
}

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

separation_note <- function(model) {
  infinite <- model$tailored$infinite
  if (length(infinite) > 0L) {
    phrase(c(
      "The outcome is predicted perfectly in some rows, so {.code {infinite}}",
      "{?has/have} no finite estimate or standard error. Group rare levels or",
      "drop terms."
    ))
  }
}

withheld_note <- function(model) {
  lone <- model$tailored$lone
  c(
    sprintf("No standard errors are given: %s.", model$tailored$withheld),
    if (length(lone) > 0L) {
      phrase(
        c(
          "No interval is given for {.code {lone}}:",
          "{?it/each} rests on one row."
        )
      )
    }
  )
}

saturation_note <- function(model) {
  if (isTRUE(model$tailored$saturated)) {
    paste(
      "No interval is given: the model has as many coefficients as the",
      "weighted source is worth rows."
    )
  }
}
