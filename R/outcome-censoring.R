# Inverse probability of censoring weights: a source row whose outcome at the
# horizon is known stands for those like it who were lost before then.

#' Choose the censoring model, and check that follow-up can bear it
#' @param study A study with its outcome.
#' @param formula A frozen one-sided formula: the model's terms.
#' @return The study; with a horizon, it has `censoring`.
#' @noRd
add_censoring <- function(study, formula) {
  if (is.null(study$outcome$horizon)) {
    return(study)
  }
  encoding <- learn_encoding(formula, source_frame(study))
  study <- add_entry(with_facts(study, censoring = list(encoding = encoding)))
  # The analysis takes up this fit, unless rows are left out before then.
  study <- with_facts(study, censorer = NULL)
  study <- with_facts(study, censorer = new_censorer(study))
  amount <- row_weights(study)
  seen <- study$censorer(cbind(amount, deparse.level = 0L))
  if (!all(is.finite(seen$values)) || !any(seen$values > 0)) {
    refuse("convergence", c(
      "The censoring model could not be fitted.",
      i = "Give {.arg censoring} fewer terms, or choose an earlier horizon."
    ))
  }
  source <- amount[study$rows$labelled]
  thin <- sum(source[seen$followed < 0.05]) / sum(source)
  if (thin > 0.02) {
    text <- paste(
      "For",
      percent_text(thin),
      "of the source, the chance of staying in follow-up to the horizon is",
      "under 5%, so few rows stand for many. Choose an earlier horizon."
    )
    study <- add_warning(study, "censoring", text)
  }
  study
}

# Someone censored at the horizon itself is known to have had no event by then.
is_lost <- function(study) {
  rows <- study$rows
  rows$labelled &
    rows$status == 0 &
    !at_least(rows$time, study$outcome$horizon)
}

#' @param study A study.
#' @param amounts A matrix of row weights, rows by analyses.
#' @return The censoring weights alone; 1 if there is no censoring.
#' @noRd
censoring_weights <- function(study, amounts = cbind(row_weights(study))) {
  censorer <- new_censorer(study)
  if (is.null(censorer)) 1 else censorer(amounts)$values
}

censoring_text <- function(study) {
  if (is.null(study$censoring)) {
    return(NULL)
  }
  terms <- attr(study$censoring$encoding$terms, "term.labels")
  sprintf(
    "%s events, %s lost before the horizon; weighted by %s",
    count_text(sum(study$rows$y)),
    count_text(sum(is_lost(study))),
    if (length(terms) > 0L) {
      paste("a Cox model on", paste(terms, collapse = " + "))
    } else {
      "Kaplan-Meier"
    }
  ) |>
    paste0(if (!is.null(study$rows$late)) ", and for late entry")
}

#' The default censoring model, which can use predictors that the target lacks
#' @param adjust From `resolve_adjust()`.
#' @noRd
censoring_terms <- function(adjust) {
  if (length(adjust$unseen) == 0L) {
    return(adjust$formula)
  }
  terms <- c(adjust$formula[[2L]], lapply(adjust$unseen, as.name))
  new_formula(sum_of(terms), environment(adjust$formula))
}

#' @param values Double, by row; wrong for rows that were lost.
#' @param study A study.
#' @return Values with the same mean, at any covariates, as if none had been.
#' @noRd
uncensored <- function(values, study) {
  if (is.null(study$censoring)) {
    return(values)
  }
  seen <- drop(censoring_weights(study))
  centre <- stats::weighted.mean(values, seen * row_weights(study))
  centre + seen * (values - centre)
}

# The same model, on the rows of a subgroup.
renew_censoring <- function(study) {
  if (is.null(study$censoring)) {
    return(study)
  }
  time <- study$rows$time[study$rows$labelled]
  check_follow_up(study$outcome$horizon, time, "its source rows")
  terms <- right_side(study$censoring$encoding$terms)
  add_censoring(study, varying_terms(terms, source_frame(study)))
}
