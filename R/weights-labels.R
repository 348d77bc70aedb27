# Weighting a target's labelled rows to stand for all of its rows.

#' @param study From `label_study()`, with one model's predictions.
#' @param threads Integer.
#' @return A weighter; see `new_weight_method()`.
#' @noRd
label_weighter <- function(study, threads) {
  labels <- study$parts$target$labels
  labelled <- study$rows$labelled
  if (!all(labelled) && !is.null(labels$terms)) {
    return(modelled_labels(study, labels$terms, threads))
  }
  chance <- labels$chance[study$rows$index] %||% 1
  if (!isTRUE(all(chance > 0))) {
    refuse("weights", c(
      "{.arg label_probability} is 0 or missing in
       {rows_text(sum(!(chance > 0) %in% TRUE))} of the target.",
      i = "Every row needs one, labelled or not. Labels say nothing of rows that
           could not have had one, so leave those out of the target."
    ))
  }
  if (!all(labelled)) {
    check_label_chances(study, chance)
  }
  function(row_weights) {
    weights <- array(labelled / chance, dim(row_weights))
    new_weighted(study, weights, held_fixed, weights = weights)
  }
}

# The prediction is always a term, since the sickest are often labelled first.
modelled_labels <- function(study, terms, threads) {
  terms <- terms[study$rows$index, , drop = FALSE]
  if (anyNA(terms)) {
    refuse("missing", "The terms of {.arg label_probability} have missing
                       values. Fill them in.")
  }
  score <- outcome_kind(study$outcome)$score(study$rows$prediction)
  design <- new_design(list(cbind(terms, score)), study_height(study))
  weighter <- log_linear_weighter(study, design, "binomial", threads)
  weighted <- weighter(cbind(row_weights(study)))
  if (!is_supported(weighted)) {
    refuse("support", c(
      "No labelled row is like {rows_text(length(weighted$unsupported[[1]]))} of
       the target, by {.arg label_probability} and the prediction.",
      i = "Label some of those, or leave them out of the target."
    ))
  }
  weighter
}

#' Refuse labels that their stated probabilities cannot have given
#'
#' The weighted labelled rows must add up to the target, and have its
#' predictions. By chance, under one sample in a thousand is refused.
#' @inheritParams label_weighter
#' @param chance Double, by row.
#' @noRd
check_label_chances <- function(study, chance) {
  rows <- study$rows
  rank <- rank(rows$prediction) / study_height(study)
  measures <- row_weights(study) * cbind(1, rank - mean(rank))
  excess <- measures * (rows$labelled / chance - 1)
  variance <- colSums(measures^2 / rows$count * (1 / chance - 1))
  if (has_clusters(rows)) {
    variance <- pmax(variance, colSums(rowsum(excess, rows$cluster)^2))
  }
  z <- colSums(excess) / sqrt(variance)
  # A small count is skewed, and goes this far more often.
  off <- which(abs(z) > 3.5 + 2 / sqrt(sum(chance * rows$count)))
  if (length(off) > 0L) {
    findings <- ifelse(
      z > 0,
      c("are more", "have higher predictions"),
      c("are fewer", "have lower predictions")
    )
    refuse("weights", c(
      "The labelled rows {finding} than {.arg label_probability} allows, so they
       were not drawn as it says.",
      i = "If covariates decided who has a label, give a formula of those.",
      i = "If outcomes are still arriving, give every row's follow-up, as a
           {.code Surv(time, status)} outcome."
  ), finding = findings[max(off)])
  }
}
