# The part of a cross-validated estimate's variance that comes from refitting.
#
# Each row judges one model and trains the others, so the folds' errors are
# correlated. Let A[k, l] be how much block k's share of the estimate moves when
# block l is left out of its training too. The covariance that influence values
# miss is the sum of A[k, l] * A[l, k]. It is as large as the rest where a model
# has little signal, or where two models nearly coincide.

#' @param plan A plan.
#' @param pairs A function of its study, as `paired_predictions()`.
#' @return A matrix: the elements of `A`, by cells. `NULL` if a model cannot be
#'   fitted without two blocks.
#' @noRd
refit_terms <- function(plan, pairs) {
  paired <- tryCatch(pairs(plan$study), transportpred_error = \(problem) NULL)
  if (is.null(paired)) {
    return(NULL)
  }
  source <- seq_len(source_size(plan$study))
  chosen <- plan$order
  twins <- ifelse(estimator_models[chosen] == "none", chosen, "weighting")
  plan$order <- unique(twins)
  plan$populations <- Filter(
    \(x) is.null(x$estimators$labelled),
    plan$populations
  )
  plan <- map_plans(plan, \(x) weighting_alone(x, unique(twins)))
  shares <- lapply(paired$scenarios, function(judged) {
    state <- fit_nuisances(with_predictions(
      plan,
      slice_columns(judged, source)
    ))
    rowsum(as.matrix(pipeline_influence(state)), paired$block[source])
  })
  terms <- lapply(seq_along(shares[-1L]), function(l) {
    change <- shares[[1L]] - shares[[l + 1L]]
    change[l, ] <- 0
    replace(change, !is.finite(change), 0)
  })
  first <- (seq_along(plan$ids) - 1L) * length(unique(twins))
  cells <- c(outer(match(twins, unique(twins)), first, `+`))
  terms <- unname(do.call(rbind, terms))[, cells, drop = FALSE]
  # The target's labels trained no fold.
  terms[, chosen == "labelled"] <- 0
  terms
}

#' A plan for the source's rows alone, with their weights held fixed
#'
#' To first order, every estimator answers a change of the source's predictions
#' as weighting does.
#' @param plan A population's plan.
#' @param names Character: estimators that have no outcome model.
#' @noRd
weighting_alone <- function(plan, names) {
  study <- plan$study
  source <- seq_len(source_size(study))
  plan$study <- study_portion(study, source)
  plan$ones <- plan$in_source <- plan$in_target <- plan$ones[source]
  plan$row_weights <- plan$row_weights[source, , drop = FALSE]
  plan$rows <- plan$rows[source]
  plan$members <- plan$members[source]
  plan$weighted <- list(
    weights = plan$weighted$weights[source, , drop = FALSE],
    pullback = held_fixed
  )
  plan$censorer <- new_censorer(plan$study)
  plan$estimators <- estimators[names]
  plan[c("outcome_design", "implies", "normalize")] <- list(NULL, FALSE, TRUE)
  plan
}
