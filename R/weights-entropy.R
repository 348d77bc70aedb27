#' @rdname weights_methods
#' @export
weights_entropy <- function() new_method("entropy")

entropy_method <- function() {
  new_weight_method(
    function(options) "entropy balancing",
    function(study, design, options, threads) {
      log_linear_weighter(study, design, "entropy", threads)
    },
    refuse = refuse_balance
  )
}

#' Name the term whose target mean no weighting of the source can reach
#' @param study A study.
#' @param design The design of the adjustment terms.
#' @noRd
refuse_balance <- function(study, design) {
  x <- design_matrix(design)
  labelled <- study$rows$labelled
  share <- row_weights(study) * !labelled
  wanted <- colSums(x * share) / sum(share)
  source <- x[labelled, , drop = FALSE]
  ends <- apply(source, 2L, range)
  beyond <- wanted < ends[1L, ] | wanted > ends[2L, ]
  distance <- abs(wanted - colMeans(source)) / apply(source, 2L, stats::sd)
  worst <- order(!beyond, -distance)[1L]
  refuse("support", c(
    if (beyond[worst]) {
      "No weights can give {.field {term}} its target mean of
       {signif(wanted[worst], 4)}: in the source it runs from
       {signif(ends[1, worst], 4)} to {signif(ends[2, worst], 4)}."
    } else {
      "No weights can give the source all of the target's means at once. The
       two differ most in {.field {term}}."
    },
    i = "Check that both use the same codes and units, or balance fewer terms."
  ), term = colnames(x)[worst])
}
