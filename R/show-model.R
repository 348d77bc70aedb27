#' @export
print.transport_model <- function(x, ...) {
  print_model(x, function(tailored, unweighted) {
    list(
      Tailored = number_text(tailored$estimate, tailored$std.error),
      `Std. error` = number_text(tailored$std.error, tailored$std.error),
      Unweighted = number_text(unweighted$estimate, unweighted$std.error),
      `Std. error` = number_text(unweighted$std.error, unweighted$std.error)
    )
  })
}

#' @export
print.summary.transport_model <- function(x, ...) {
  print_model(
    x$model,
    function(tailored, unweighted) {
      se <- tailored$std.error
      columns <- list(
        Tailored = number_text(tailored$estimate, se),
        `Std. error` = number_text(se, se),
        interval_text(tailored$conf.low, tailored$conf.high, se),
        p = format.pval(tailored$p.value, digits = 2L, eps = 1e-4),
        Unweighted = number_text(unweighted$estimate, se)
      )
      names(columns)[3L] <- interval_heading(x$level)
      columns
    },
    x$level
  )
  invisible(x)
}

print_model <- function(x, columns, level = 0.95) {
  x <- open_result(x)
  print_title(
    if (x$tailor > 0) "Model tailored to the target" else "Unweighted model"
  )
  print_fields(model_fields(x))
  if (!is.null(x$tailored$vcov)) {
    tailored <- tidy(x, conf.level = level)
    print_coefficients(
      x,
      tailored$term,
      columns(tailored, tidy(x, tailored = FALSE))
    )
  } else if (!is.null(x$tailored$coefficients)) {
    print_coefficients(
      x,
      names(coef(x)),
      list(
        Tailored = number_text(coef(x)),
        Unweighted = number_text(coef(x, tailored = FALSE))
      )
    )
  }
  print_fields(c(Tailoring = payoff_text(x), weighting_fields(x$weighting)))
  dropped <- names(Filter(is.na, x$tailored$coefficients))
  print_notes(c(
    weighting_notes(x$weighting),
    if (length(dropped) > 0L) {
      sprintf("Dropped as constant or collinear: %s.", toString(dropped))
    },
    sampling_cost_text(x),
    separation_note(x),
    saturation_note(x),
    withheld_note(x)
  ))
  invisible(x)
}

# An unweighted model is not shown beside itself.
print_coefficients <- function(x, terms, columns) {
  if (x$tailor == 0) {
    columns <- columns[seq_len(match("Unweighted", names(columns)) - 1L)]
    names(columns)[1L] <- "Estimate"
  }
  print_table(c(list(Term = terms), columns))
}

model_fields <- function(x) {
  kind <- learner_kind(x$learner)
  tuned <- vapply(x$tailored$tuned, format, "", digits = 3L)
  c(
    Model = sprintf("%s (%s)", code_text(x$formula), kind$describe(x$family)),
    Learner = if (!kind$plain) {
      toString(c(
        learner_text(x$learner),
        sprintf("%s = %s", names(tuned), tuned)
      ))
    },
    Outcome = if (outcome_kind(x$outcome)$events) outcome_text(x$outcome),
    Power = if (x$tailor > 0 && (x$tailor < 1 || x$auto)) {
      paste0(
        "weights to the power ",
        x$tailor,
        if (x$auto) ", chosen by cross-validation",
        if (x$tailor == 0.5 && is.null(x$payoff)) {
          " (no error could be compared)"
        }
      )
    }
  )
}

# A power that was chosen for its low error cannot be tested by that error.
payoff_text <- function(x) {
  payoff <- x$payoff
  if (x$auto && x$tailor == 0) {
    return("gave no clear gain in the target, by cross-validation.")
  }
  if (is.null(payoff) || x$tailor == 0) {
    return(NULL)
  }
  change <- payoff$tailored - payoff$unweighted
  limits <- t_interval(change, payoff$std_error, payoff$df, 0.95)
  number <- function(value) number_text(value, payoff$std_error)
  errors <- sprintf(
    "Cross-validated %s in the target %s, against %s unweighted",
    outcome_words(x)$squared_error,
    number(payoff$tailored),
    number(payoff$unweighted)
  )
  if (abs(change) <= 1e-9 * payoff$unweighted) {
    return("made no difference.")
  }
  if (x$auto || "weighting" %in% names(x$weighting$withheld)) {
    return(paste0(errors, "; transport_compare() can test that."))
  }
  sprintf("%s. %s.", payoff_verdict(change, limits), errors)
}

payoff_verdict <- function(change, limits) {
  if (!isTRUE(prod(sign(limits)) > 0)) {
    return("no clear gain or loss")
  }
  if (change < 0) "paid" else "did harm"
}
