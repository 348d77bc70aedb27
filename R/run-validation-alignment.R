# Putting the folds' predictions on one scale.
#
# Each fold's model has a level and a spread of its own, which owe something to
# the outcomes of the other folds. Pooled as they stand, the predictions of a
# fold with bad luck rank high, and the AUC and the calibration slope come out
# low. So each model also predicts a fixed set of reference rows, and those two
# metrics read a prediction against its own model's values there.

#' @param study A study with one model's predictions.
#' @return A list of populations: the whole, then any subgroups. Each has the
#'   `subgroup`'s number (`NULL` for the whole) and its reference `rows`.
#' @noRd
reference_populations <- function(study) {
  rows <- study$rows
  amount <- row_weights(study)
  usable <- if (anyNA(rows$prediction)) rows$labelled else study$rows$target
  population <- function(among, subgroup = NULL) {
    list(subgroup = subgroup, rows = among[spread_evenly(amount[among], 200L)])
  }
  usable <- which(usable)
  groups <- if (!is.null(rows$subgroup)) split(usable, rows$subgroup[usable])
  c(
    list(population(usable)),
    unname(Map(population, groups, seq_along(groups))[lengths(groups) > 0L])
  )
}

# Positions at equal steps of the running total, so heavy rows recur.
spread_evenly <- function(amount, count) {
  if (length(amount) == 0L) {
    return(integer())
  }
  total <- cumsum(amount)
  steps <- (seq_len(count) - 0.5) / count * total[length(total)]
  findInterval(steps, total) + 1L
}

#' @param study A study with one model's predictions.
#' @param parts A list with, for each fold, its `rows`, their predicted
#'   `values`, and its model's values in the `reference` rows of each
#'   population.
#' @param populations From `reference_populations()`.
#' @return A list of `prediction` and `aligned`, and with subgroups
#'   `aligned_within`. Those are matrices, as from `align_folds()`.
#' @noRd
pool_folds <- function(study, parts, populations) {
  prediction <- study$rows$prediction
  for (part in parts) {
    prediction[part$rows] <- part$values
  }
  kind <- outcome_kind(study$outcome)
  pooled <- list(prediction = kind$check(prediction))
  subgroup <- as.integer(study$rows$subgroup)
  for (j in seq_along(populations)) {
    number <- populations[[j]]$subgroup
    own <- lapply(parts, function(part) {
      kept <- if (is.null(number)) TRUE else subgroup[part$rows] == number
      list(
        rows = part$rows[kept],
        values = part$values[kept],
        reference = part$reference[[j]]
      )
    })
    name <- if (is.null(number)) "aligned" else "aligned_within"
    pooled[[name]] <- align_folds(
      pooled[[name]] %||% unaligned(length(prediction)),
      own,
      kind$score
    )
  }
  pooled
}

unaligned <- function(rows) {
  names <- c("rank", "level", "emphasis")
  matrix(c(0.5, 0, 1), rows, 3L, TRUE, list(NULL, names))
}

#' @param aligned A matrix to fill in: by row, its `rank` among the reference
#'   rows; its fold's `level`, or mean score less that of all folds; and its
#'   fold's `emphasis`, which makes each model count alike in a slope.
#' @param parts As in `pool_folds()`, for one population.
#' @param score A function from predictions to the scale of calibration.
#' @noRd
align_folds <- function(aligned, parts, score) {
  scores <- vapply(parts, \(x) score(x$reference), parts[[1L]]$reference)
  level <- colMeans(scores)
  spread <- colMeans((scores - rep(level, each = nrow(scores)))^2)
  # A model that hardly varies has a slope that is all noise.
  emphasis <- project(mean(spread) / spread, c(0, 4))
  emphasis[!is.finite(emphasis)] <- 1
  for (k in seq_along(parts)) {
    rows <- parts[[k]]$rows
    aligned[rows, "rank"] <- rank_among(parts[[k]]$values, parts[[k]]$reference)
    aligned[rows, "level"] <- level[k] - mean(level)
    aligned[rows, "emphasis"] <- emphasis[k]
  }
  # Predictions that are equal, as hard classes or points are, stay tied.
  rows <- unlist(field_of(parts, "rows"))
  values <- unlist(field_of(parts, "values"))
  if (anyDuplicated(values) > 0L) {
    tie <- match(values, values)
    totals <- cpp_sum_by(aligned[rows, "rank"], tie, length(tie))
    aligned[rows, "rank"] <- signif(
      (totals / tabulate(tie, length(tie)))[tie],
      12L
    )
  }
  aligned
}

# The share of the reference below each value, ties counting half. It rises
# between the reference's values and beyond them, so no order is lost.
rank_among <- function(values, reference) {
  both <- cpp_join_ties(c(reference, values))
  values <- both[-seq_along(reference)]
  reference <- both[seq_along(reference)]
  ends <- range(both)
  if (ends[1L] == ends[2L]) {
    return(rep(0.5, length(values)))
  }
  runs <- rle(sort.int(reference, method = "quick"))
  shares <- (cumsum(runs$lengths) - runs$lengths / 2) / length(reference)
  margin <- max(diff(ends), 1e-9 * abs(ends))
  stats::approx(
    c(ends[1L] - margin, runs$values, ends[2L] + margin),
    c(0, shares, 1),
    values,
    ties = "ordered"
  )$y
}
