# A test's accuracy. The result is unknown in the target, so it is the response;
# everything follows from the two rates of positives and the prevalence.

# Each is a value and its derivatives in sensitivity, false positive rate and
# prevalence.
accuracy_formulas <- list(
  sensitivity = list("Sensitivity", quote(hit)),
  specificity = list("Specificity", quote(1 - alarm)),
  ppv = list("PPV", quote(p * hit / (p * hit + (1 - p) * alarm))),
  npv = list(
    "NPV",
    quote((1 - p) * (1 - alarm) / ((1 - p) * (1 - alarm) + p * (1 - hit)))
  ),
  lr_positive = list("LR+", quote(hit / alarm)),
  lr_negative = list("LR-", quote((1 - hit) / (1 - alarm)))
)

#' @param names Character: among `names(accuracy_formulas)`, or `"auc"`.
#' @param diagnostic From `read_diagnostic()`.

#' @return A list of metrics.
#' @noRd
accuracy_metrics <- function(names, diagnostic) {
  standardizer <- remember_last(\(frame) new_standardizer(diagnostic, frame))
  lapply(names, function(name) {
    if (name == "auc") {
      return(metric_auc())
    }
    formula <- accuracy_formulas[[name]][[2L]]
    prepare <- function(cases) {
      rate <- \(case) {
        positive_rate(case, diagnostic, cases, standardizer(cases$frame))
      }
      parts <- list(
        hit = rate(TRUE),
        alarm = rate(FALSE),
        p = prevalence_statistic(diagnostic, cases)
      )[all.vars(formula)]
      formula_statistic(formula, parts, failure = accuracy_failure(diagnostic))
    }
    new_metric(
      name,
      accuracy_formulas[[name]][[1L]],
      prepare,
      c(0, if (startsWith(name, "lr")) Inf else 1),
      thresholded = TRUE,
      ideal = if (name == "lr_negative") -Inf else Inf
    )
  })
}

accuracy_failure <- function(diagnostic) {
  paste0(
    "its denominator is 0",
    if (!is.null(diagnostic$standardize)) {
      ", or some level of `standardize` has only cases or only non-cases"
    }
  )
}

# Rates within rounding of 0 or 1 are those values, so that 1 / 0 is not 1e16.
snap_rate <- function(x) ifelse(abs(x - round(x)) < 1e-9, round(x), x)

formula_statistic <- function(formula, parts, ...) {
  at <- function(expression, ...) {
    eval(expression, lapply(list(...), snap_rate), baseenv())
  }
  derivatives <- lapply(
    stats::setNames(nm = names(parts)),
    stats::D,
    expr = formula
  )
  statistic <- combine_statistics(
    parts,
    function(...) at(formula, ...),
    function(...) lapply(derivatives, at, ...),
    trials = if (length(parts) == 1L) parts[[1L]]$trials,
    proportion = TRUE,
    ...
  )
  c(statistic, list(parts = parts, formula = formula))
}

case_responses <- function(diagnostic, cases) {
  list(case = new_response(cases$y, "binary", cases, disease_model(diagnostic)))
}

prevalence_statistic <- function(diagnostic, cases) {
  if (!is.null(diagnostic$prevalence)) {
    given <- function(masses) rep(diagnostic$prevalence, ncol(masses$one))
    return(new_statistic(list(), given, function(masses) list(one = 0)))
  }
  if (diagnostic$knows) {
    return(new_moment(list(
      target = as.double(cases$frame[[diagnostic$disease]])
    )))
  }
  ratio_statistic(
    new_moment(list(case = 1), case_responses(diagnostic, cases)),
    new_moment(list(one = 1))
  )
}

#' The share of cases, or of non-cases, whose test is positive
#' @param case Flag.
#' @param diagnostic From `read_diagnostic()`.
#' @param cases From `evaluation_cases()`.
#' @param standardizer From `new_standardizer()`.
#' @return A statistic.
#' @noRd
positive_rate <- function(case, diagnostic, cases, standardizer) {
  threshold <- if (is.na(cases$threshold)) 1 else cases$threshold
  positive <- as.double(at_least(cases$prediction, threshold))
  name <- sprintf("%s positive at %.17g", case, threshold)
  response <- new_response(
    positive * (cases$y == case),
    "binary",
    cases,
    positive_model(diagnostic, positive, case)
  )
  responses <- c(
    stats::setNames(list(response), name),
    case_responses(diagnostic, cases)
  )
  mean_of <- function(coefficients) standardizer(coefficients, responses, case)
  ratio_statistic(
    mean_of(stats::setNames(list(1), name)),
    mean_of(if (case) list(case = 1) else list(one = 1, case = -1)),
    trials = list(cases$y == case)
  )
}
