# A study that matched its controls to its cases has covariates that no longer
# go with the disease as they do in the target. Its cases and its non-cases then
# need weights of their own.

#' @param diagnostic From `read_diagnostic()`.
#' @param study Its study.
#' @param settings A list with `method` and `threads`.
#' @return Its `adjust`, with the disease's interactions if the participation
#'   model fits better with them, by a likelihood ratio test at 1%.
#' @noRd
with_disease_interactions <- function(diagnostic, study, settings) {
  adjust <- diagnostic$adjust
  own <- c(diagnostic$disease, diagnostic$case_only)
  terms <- Filter(
    \(x) !any(all.vars(x) %in% own),
    formula_terms(adjust$formula)
  )
  both_kinds <- diagnostic$knows && !diagnostic$cases_only && !is_alone(study)
  linear <- settings$method$name %in% c("logistic", "entropy")
  if (!all(both_kinds, linear, length(terms) > 0L)) {
    return(adjust)
  }
  wider <- adjust$formula
  products <- call(":", as.name(diagnostic$disease), call("(", sum_of(terms)))
  wider[[2L]] <- call("+", wider[[2L]], products)
  gain <- participation_fit(wider, study, settings$threads) -
    participation_fit(adjust$formula, study, settings$threads)
  if (isTRUE(gain[2L] > 0 && 2 * gain[1L] > stats::qchisq(0.99, gain[2L]))) {
    adjust$formula <- wider
  }
  adjust
}

# Its log likelihood, and its number of coefficients.
participation_fit <- function(formula, study, threads) {
  design <- encode(learn_encoding(formula, study$frame), study$frame)
  member <- as.double(study$rows$labelled)
  amount <- row_weights(study)
  fit <- fit_glm(
    design,
    member,
    cbind(amount),
    response_families$binary,
    threads
  )
  c(
    sum(amount * stats::plogis((2 * member - 1) * fit$eta, log.p = TRUE)),
    length(fit$columns[[1L]]$kept)
  )
}
