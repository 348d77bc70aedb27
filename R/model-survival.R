# Established survival models, which predict the risk of an event by a horizon.

#' @export
as_predictor.coxph <- function(model, ..., horizon = NULL) {
  check_survival_model(model, horizon, c("coxph", "coxph.penal"))
  stratum <- training_strata(model)
  baselines <- lapply(split(seq_along(stratum), stratum), function(rows) {
    eta <- model$linear.predictors[rows]
    cox_baseline(model$y[rows], eta, model$weights[rows], model$method)
  })
  risk <- function(eta, stratum) {
    for (name in unique(stratum)) {
      baseline <- baselines[[name]] %||% stop("Unknown stratum: ", name)
      check_follow_up(horizon, baseline$time, "the model's training rows")
      eta[stratum == name] <- cox_risk(baseline, eta[stratum == name], horizon)
    }
    eta
  }
  plain <- class(model)[1L] == "coxph" && length(baselines) == 1L
  survival_predictor(
    model,
    function(newdata) {
      eta <- linear_predictor(model, newdata, \(rows) {
        stats::predict(model, rows, "lp", reference = "sample")
      })
      risk(eta, new_strata(model, newdata))
    },
    # Coefficients that were entered and never fitted have no training rows.
    fitted = function() {
      if (model$iter[1L] > 0L) risk(model$linear.predictors, stratum)
    },
    trainer = if (plain) function(settings) coxph_trainer(model, horizon),
    equation = if (plain) {
      cox_equation(model$coefficients, model$means, baselines[[1L]], horizon)
    }
  )
}

#' @export
as_predictor.survreg <- function(model, ..., horizon = NULL) {
  check_survival_model(model, horizon, c("survreg", "survreg.penal"))
  if (length(model$scale) > 1L) {
    refuse_survival_model("a scale by stratum")
  }
  check_follow_up(horizon, training_times(model), "the model's training rows")
  risk <- function(eta) {
    survival::psurvreg(horizon, eta, model$scale, model$dist, model$parms)
  }
  survival_predictor(
    model,
    function(newdata) risk(stats::predict(model, newdata, type = "lp")),
    fitted = function() if (model$iter[1L] > 0L) risk(model$linear.predictors),
    equation = new_equation(
      model$coefficients,
      sprintf(
        "The sum is the location of a %s time to event with scale %.6g.",
        toString(model$dist[[1L]]),
        model$scale
      )
    )
  )
}

survival_predictor <- function(model, predict, fitted, equation = NULL, ...) {
  formula <- stats::formula(stats::terms(model))
  new_predictor(
    class(model)[1L],
    predict,
    inputs = variables_formula(formula),
    terms = plain_terms(formula),
    response = left_side(formula),
    trained_as = model$xlevels,
    equation = with_definitions(equation, stats::terms(model)),
    tells_rows = TRUE,
    timed = TRUE,
    follow_up = max(training_times(model)),
    training = list(outcome = training_times(model), prediction = function() {
      as.vector(fitted())
    }),
    ...
  )
}

training_times <- function(model) model$y[, ncol(model$y) - 1L]

# Strata become categories, and a penalised spline its variable.
plain_terms <- function(formula) {
  plain <- function(x) {
    if (rlang::is_call(x, "strata")) {
      columns <- as.list(x)[-1L][!nzchar(rlang::names2(as.list(x)[-1L]))]
      return(call("(", sum_of(lapply(columns, \(x) call("factor", x)))))
    }
    if (rlang::is_call(x, "pspline")) {
      return(x[[2L]])
    }
    if (rlang::is_call(x, c("+", "*", ":"))) {
      x[-1L] <- lapply(as.list(x)[-1L], plain)
    }
    x
  }
  new_formula(plain(formula[[3L]]), environment(formula))
}

check_survival_model <- function(model, horizon, classes) {
  rlang::check_installed("survival")

  called <- all.names(stats::terms(model))
  unsupported <- c(
    if (!class(model)[1L] %in% classes) paste("class", class(model)[1L]),
    if (is.null(model$y)) {
      "y = FALSE"
    } else if (!attr(model$y, "type") %in% c("right", "counting", "mright")) {
      sprintf("times of type \"%s\"", attr(model$y, "type"))
    },
    sprintf(
      "%s()",
      grep("^(tt|offset|ridge|frailty.*)$", called, value = TRUE)
    ),
    if (identical(model$method, "exact")) "exact ties"
  )
  if (length(unsupported) > 0L) {
    refuse_survival_model(unsupported[1L])
  }
  if (is.null(horizon)) {
    refuse_without_horizon()
  }
}
