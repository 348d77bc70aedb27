# The part of a cross-validated estimate's variance that comes from refitting.
#
# Each row judges one model and trains the others, so the folds' errors are
# correlated. Let A[k, l] be how much block k's share of the estimate moves when
# block l is left out of its training too. The covariance that influence values
# miss is the sum of A[k, l] * A[l, k]. It is as large as the rest where a model
# has little signal, or where two models nearly coincide.

#' @param plan A plan.
#' @param pairs A function of its sample, as `paired_predictions()`.
#' @return A matrix: the elements of `A`, by cells. `NULL` if a model cannot be
#'   fitted without two blocks.
#' @noRd
refit_terms <- function(plan, pairs) {
  paired <- tryCatch(pairs(plan$sample), transportpred_error = \(problem) NULL)
  if (is.null(paired)) {
    return(NULL)
  }
  plan <- map_plans(plan, weighting_alone)
  source <- plan$sample$rows$in_source
  shares <- lapply(paired$scenarios, function(judged) {
    influence <- pipeline_influence(fit_nuisances(with_predictions(
      plan,
      judged
    )))
    rowsum(influence[source, , drop = FALSE], paired$block[source])
  })
  terms <- lapply(seq_along(shares[-1L]), function(l) {
    change <- shares[[1L]] - shares[[l + 1L]]
    change[l, ] <- 0
    replace(change, !is.finite(change), 0)
  })
  unname(do.call(rbind, terms))
}

# To first order, every estimator answers a change of the source's predictions
# as weighting does with its weights held fixed.
weighting_alone <- function(plan) {
  plan$estimators <- lapply(plan$estimators, function(x) {
    if (x$model == "none") x else estimators$weighting
  })
  plan$weighted$pullback <- held_fixed
  plan$outcome_design <- NULL
  plan$implies <- FALSE
  plan
}

#' @param refits From `refit_terms()`.
#' @param aligned Logical, by cell: whether the metric is blind to a model's
#'   scale, and the model is smooth. It can flip when such a model is weak, and then only one of `A[k, l]`
#'   and `A[l, k]` moves. So it gets the sum's upper bound, the sum of squares.
#' @return Double, by cell.
#' @noRd
refit_variance <- function(refits, aligned) {
  blocks <- sqrt(nrow(refits))
  mirrored <- refits[
    c(t(matrix(seq_len(nrow(refits)), blocks))),
    ,
    drop = FALSE
  ]
  mirrored[, aligned] <- refits[, aligned]
  # A model that lacks a block is that much noisier than the whole sample's.
  pmax(colSums(refits * mirrored), 0) * (blocks - 1) / blocks
}

# The correlations stay as they are.
add_refit_variance <- function(vcov, refits, aligned = NULL) {
  if (is.null(refits)) {
    return(vcov)
  }
  stretch <- sqrt(1 + refit_variance(refits, aligned) / diag(vcov))
  vcov * tcrossprod(replace(stretch, !is.finite(stretch), 1))
}
