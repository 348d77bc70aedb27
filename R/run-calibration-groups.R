# What a calibration plot shows beside its curve.

#' @param x From `as_performance()`.
#' @param headline String: the estimator.
#' @param level Number.
#' @param threads Integer.
#' @return A list of data frames: the outcome in `groups` of the target's
#'   predictions, and the `spread` of the predictions in each population.
#' @noRd
calibration_details <- function(x, headline, level, threads) {
  study <- stored_study(x$weighting)
  cases <- evaluation_cases(study)
  prediction <- cases$prediction
  shares <- population_shares(study, x$weighting$weights)
  target <- if (cases$predicts_target) shares$target else shares$weighted
  edges <- tenths(prediction, target)
  group <- findInterval(prediction, edges, left.open = TRUE) + 1L
  metrics <- expand_metrics(list(metric_group_mean(edges)), seq_len(max(group)))
  trace <- function(x) {
    cells <- estimate_state(restore_analysis(
      x,
      metrics,
      headline,
      threads
    ))$cells
    vec_slice(cells, cells$estimator == headline)
  }
  cells <- pool_cells(lapply(imputations(x), trace))$cells
  total <- function(x) cpp_sum_by(x, group, max(group))
  list(
    groups = cbind(
      prediction = total(target * prediction) / total(target),
      cell_estimates(cells, level)
    ),
    spread = prediction_spread(
      prediction,
      list(target = target, source = shares$source)
    )
  )
}

# The upper ends of up to ten groups of equal share, but for the last.
tenths <- function(x, share) {
  order <- order(x)
  reached <- cumsum(share[order])
  edges <- x[order][findInterval(1:9 / 10 - 1e-9, reached) + 1L]
  unique(edges[edges < max(x[share > 0])])
}

prediction_spread <- function(prediction, shares) {
  bins <- even_bins(prediction, 40L)
  total <- function(share) cpp_sum_by(share, bins$group, length(bins$middle))
  data.frame(prediction = bins$middle, lapply(shares, total))
}

# The outer two take the tails, so that no bin marks an extreme row.
even_bins <- function(x, count) {
  ends <- stats::quantile(x, c(0.005, 0.995), names = FALSE)
  edges <- seq(ends[1L], ends[2L], length.out = count + 1L)
  list(
    group = findInterval(x, edges, all.inside = TRUE),
    middle = (edges[-1L] + edges[-count - 1L]) / 2
  )
}
