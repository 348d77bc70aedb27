# A fit by lm(), glm(), or a package that extends them, such as mgcv.

#' @export
as_predictor.lm <- function(model, ...) {
  if (inherits(model, "gam")) {
    check_gam(model)
  }
  formula <- stats::formula(stats::terms(model))
  family <- if (inherits(model, "glm")) model$family else stats::gaussian()
  inputs <- right_side(formula)
  inputs[[2L]] <- sum_of(c(inputs[[2L]], offset_argument(model)))
  binary <- family$family %in% c("binomial", "quasibinomial")
  refittable <- class(model)[1L] %in%
    c("lm", "glm") &&
    !is.null(glm_family(family))
  new_predictor(
    class(model)[1L],
    function(newdata) predict_lm(model, newdata),
    inputs = inputs,
    terms = right_side(formula),
    response = lm_response(model),
    account = list(
      binary = binary,
      classes = if (binary) levels(model$model[[1L]]) %||% c("0", "1")
    ),
    trained_as = c(model$xlevels, lm_times(model)),
    training = list(outcome = lm_outcome(model), prediction = function() {
      as.vector(model$fitted.values)
    }),
    trainer = if (refittable) {
      function(settings) lm_trainer(model, glm_family(family), settings$threads)
    },
    tells_rows = TRUE,
    spread = family_spread(family$family),
    equation = if (refittable) {
      with_definitions(
        link_equation(stats::coef(model), family$link),
        stats::terms(model)
      )
    }
  )
}

predict_lm <- function(model, newdata) {
  if (class(model)[1L] == "glm") {
    link <- \(rows) stats::predict(model, rows, type = "link")
    return(model$family$linkinv(linear_predictor(model, newdata, link)))
  }
  linear_predictor(model, newdata, \(rows) {
    stats::predict(model, rows, type = "response")
  })
}

# predict() takes a date for a date-time, or weeks for days, without a word.
lm_times <- function(model) {
  columns <- c(model$model, if (is.data.frame(model$data)) model$data)
  Filter(function(x) column_kind(x) %in% c("date", "duration"), columns)
}

check_gam <- function(model) {
  rlang::check_installed("mgcv")
  if (!is.null(offset_argument(model))) {
    refuse("prediction", c(
      "A gam leaves its {.arg offset} argument out of its predictions.",
      i = "Refit it with {.fn offset} in the formula."
    ))
  }
}

# From `predvars`, where scale(y) has its training centre and scale.
lm_response <- function(model) {
  terms <- stats::terms(model)
  frozen <- attr(terms, "predvars") %||% attr(terms, "variables")
  new_formula(frozen[[2L]], environment(terms))
}

offset_argument <- function(model) {
  if (is.language(model$call$offset)) call("offset", model$call$offset)
}

lm_outcome <- function(model) {
  residuals <- model$residuals
  if (inherits(model, "glm")) {
    residuals <- residuals * model$family$mu.eta(model$linear.predictors)
  }
  as.double(model[["y"]] %||% (model$fitted.values + residuals))
}

#' Refit an `lm` or `glm` on its own model matrix, with its own weights
#' @param model The fit.
#' @param family From `glm_family()`.
#' @param threads Integer.
#' @return A trainer.
#' @noRd
lm_trainer <- function(model, family, threads) {
  x <- with_cause(
    stats::model.matrix(model), "validation",
    "The model must be refitted by fold, but it has not kept its rows."
  )
  offset <- model[["offset"]]
  design <- matrix_design(x, if (!is.null(offset)) as.double(offset))
  is_glm <- inherits(model, "glm")
  prior <- (if (is_glm) model$prior.weights else model$weights) %||% 1
  y <- lm_outcome(model)
  list(
    rows = nrow(x),
    learner = learner_glm(),
    family = family,
    fit = function(multipliers) {
      fit <- solve_glm(design, y, multipliers * prior, family, threads)
      check_converged(fit, "model, refitted without a fold,", "Use more folds.")
      fit$columns
    },
    design = function(frame) lm_design(model, frame)
  )
}

#' @param model A fit with `terms`, `xlevels` and `contrasts`.
#' @param frame A data frame.
#' @return A list: its model matrix `x` for those rows, and the formula's
#'   `offset`.
#' @noRd
new_model_matrix <- function(model, frame) {
  terms <- stats::delete.response(stats::terms(model))
  values <- stats::model.frame(
    terms,
    frame,
    na.action = stats::na.pass,
    xlev = model$xlevels
  )
  list(
    x = stats::model.matrix(terms, values, contrasts.arg = model$contrasts),
    offset = stats::model.offset(values)
  )
}

lm_design <- function(model, frame) {
  made <- new_model_matrix(model, frame)
  env <- environment(stats::terms(model))
  offset <- numeric(nrow(frame)) +
    (made$offset %||% 0) +
    (eval(offset_argument(model)[[2L]], frame, env) %||% 0)
  matrix_design(made$x, as.double(offset))
}
