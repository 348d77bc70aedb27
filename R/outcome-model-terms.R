# The curves and interactions in which the populations differ. Weights that miss
# one leave a bias only if the outcome model misses it too, so that model gets
# them. On real data this costs less variance than giving them to the weights.
#
# They are chosen from the covariates alone, by forward selection on score tests
# in a logistic model of being in the source.

shift_rules <- list(
  level = 0.05,
  most_terms = 20L,
  rows_a_term = 40,
  events_a_term = 10,
  least_rows = 15,
  bent = 12L,
  shortlist = 40L
)

#' @param design A design with names: the terms that the outcome model has.
#' @param levels The `levels` of its encoding.
#' @param study A study.
#' @param threads Integer.
#' @param fit The weights' own GLM, if any. It is used if it is that model.
#' @return A list of columns, each named in words.
#' @noRd
shift_terms <- function(design, levels, study, threads, fit) {
  room <- room_for_terms(study)
  if (room == 0L || length(design$blocks) == 0L) {
    return(NULL)
  }
  full <- with_first_levels(design, levels)
  pieces <- column_pieces(full, source_size(study))
  count <- sum(pieces$role == "bend") + choose(sum(pieces$role == "parent"), 2L)
  scores <- if (count > 0) participation_scores(design, study, threads, fit)
  if (is.null(scores)) {
    return(NULL)
  }
  sums <- function(terms, weights = scores$variance, leading = nrow(terms)) {
    cpp_term_sums(full, pieces, terms, leading, scores$score, weights, threads)
  }
  threshold <- stats::qchisq(1 - shift_rules$level / count, 1)
  plain <- cbind(which(pieces$role == "plain"), 1L)
  tried <- likely_terms(pieces, sums, scores$score, threshold / 2)
  chosen <- choose_terms(plain, tried, sums, threshold, room)
  terms <- whole_curves(tried, chosen, pieces)
  columns <- term_columns(utils::head(terms, room), pieces, full)
  Filter(\(x) rests_on_enough(x, design, study), columns)
}

#' @param plain,tried Matrices of terms: those in the model, and the others.
#' @inheritParams likely_terms
#' @param threshold Number: the least chi-squared that admits a term.
#' @param room Number: the most terms to admit.
#' @return Integer: positions among the others.
#' @noRd
choose_terms <- function(plain, tried, sums, threshold, room) {
  given <- seq_len(nrow(plain))
  all <- sums(rbind(plain, tried), leading = length(given))
  # The others' products with one another matter only once one is admitted.
  if (length(cpp_select_terms(all, length(given), threshold, 1L)) == 0L) {
    return(integer())
  }
  all$products[-given, -given] <- sums(tried)$products
  cpp_select_terms(all, length(given), threshold, room)
}

# A covariate with one bend gets all of them. The outcome may bend elsewhere.
whole_curves <- function(terms, chosen, pieces) {
  curve <- pieces$column[terms[, 1L]] * (terms[, 2L] == 1L)
  more <- which(curve > 0L & curve %in% curve[chosen])
  terms[union(chosen, more), , drop = FALSE]
}

room_for_terms <- function(study) {
  if (is_alone(study) || !target_kind(study)$has_rows) {
    return(0L)
  }
  counts <- if (isTRUE(study$classed)) outcome_counts(study$rows)
  floor(min(
    shift_rules$most_terms,
    source_size(study) / shift_rules$rows_a_term,
    counts / shift_rules$events_a_term
  ))
}

#' @inheritParams shift_terms
#' @return A list of each row's `score` and its `variance`; `NULL` if the model
#'   cannot be fitted.
#' @noRd
participation_scores <- function(design, study, threads, fit) {
  amount <- row_weights(study)
  family <- response_families$binary
  if (
    !identical(list(fit$design$blocks, fit$family), list(design$blocks, family))
  ) {
    fit <- solve_glm(design, source_span(study), cbind(amount), family, threads)
  }
  if (!fit$columns[[1L]]$converged) {
    return(NULL)
  }
  score <- cpp_pad(fit$score(), length(fit$score()), design$rows)
  # A score is the fitted chance or its complement, with a sign.
  variance <- weighted_by(abs(score) - score^2, amount)
  count <- study$rows$count
  # Uneven sampling weights add to a score's variance.
  if (!identical(amount, count)) {
    variance <- variance *
      (cpp_dot(variance, amount / count) / cpp_total(variance))
  }
  list(score = weighted_by(score, amount), variance = variance)
}

#' The terms that are worth an exact test
#'
#' Each product and square is first tested alone, in two sweeps of the rows.
#' @param pieces From `column_pieces()`.
#' @param sums A function of terms and weights, as `cpp_term_sums()`.
#' @param score Double, by row.
#' @param least Number: the chi-squared that a product must exceed.
#' @return A matrix of terms.
#' @noRd
likely_terms <- function(pieces, sums, score, least) {
  parents <- which(pieces$role == "parent")
  bends <- which(pieces$role == "bend")
  alone <- sums(cbind(parents, 1L), score)$products^2 /
    sums(cbind(parents, parents))$products
  pairs <- which(upper.tri(alone) & alone > least)
  pairs <- utils::head(pairs[order(-alone[pairs])], shift_rules$shortlist)
  bent <- pieces$column[parents][order(-diag(alone))]
  bent <- among(bent, pieces$column[bends])
  bends <- bends[pieces$column[bends] %in% bent[seq_len(shift_rules$bent)]]
  cbind(
    c(bends, parents[row(alone)[pairs]]),
    c(rep(1L, length(bends)), parents[col(alone)[pairs]])
  )
}

# What a few source rows alone tell apart would be fitted exactly, and so would
# seem to have no error.
rests_on_enough <- function(column, design, study) {
  labelled <- study$rows$labelled
  family <- response_families$signed
  fit <- fit_glm(design, column, cbind(as.double(labelled)), family, 1L)
  squares <- (column[labelled] - fit$eta[labelled])^2
  isTRUE(
    mean(squares) > 1e-6 * stats::var(column) &&
      cpp_effective_size(squares) >= shift_rules$least_rows
  )
}
