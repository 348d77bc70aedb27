# Intervals for predictive values and likelihood ratios. These are steep
# functions of rates that may rest on few cases, so a standard error on their
# own scale misleads. They are built from each rate's own interval instead (the
# method of variance estimates recovery).

#' Store with each derived estimate the rates that it comes from
#' @param cells From `add_errors()`.
#' @param state From `fit_nuisances()`, for the point estimate.
#' @return `cells`, with their `parts`.
#' @noRd
add_parts <- function(cells, state) {
  # Metrics at one threshold share their rates.
  known <- list()
  for (id in names(state$statistics)) {
    statistic <- state$statistics[[id]]
    if (!is.list(statistic) || length(statistic$parts) < 2L) {
      next
    }
    metric <- state$plan$metrics[[id]]
    key <- toString(c(metric$threshold, sort(names(statistic$parts))))
    known[[key]] <- known[[key]] %||%
      rate_errors(statistic$parts, metric, state)
    errors <- known[[key]]
    for (i in which(cells$id == id & !is.na(cells$std_error))) {
      own <- which(errors$cells$estimator == cells$estimator[i])
      cells$parts[[i]] <- list(
        formula = statistic$formula,
        rates = slice_frame(errors$cells, own),
        vcov = errors$vcov[own, own]
      )
    }
  }
  cells
}

rate_errors <- function(parts, metric, state) {
  metric$range <- c(0, 1)
  state$statistics <- parts
  state$plan$metrics <- lapply(parts, function(part) metric)
  add_errors(
    describe_cells(state),
    pipeline_influence(state),
    NULL,
    state$plan$sample,
    exact = "p"
  )
}

#' @param cell One row of the cells, with `parts`.
#' @param level Number.
#' @return Double: the two limits; `NULL` if a rate's interval is unusable.
#' @noRd
interval_from_parts <- function(cell, level) {
  parts <- cell$parts[[1L]]
  rates <- cell_estimates(parts$rates, level)
  point <- stats::setNames(as.list(rates$estimate), parts$rates$id)
  proportion <- is.finite(cell$highest)
  scaled <- function(values) {
    value <- eval(parts$formula, values, baseenv())
    if (proportion) stats::qlogis(value) else log(value)
  }
  centre <- scaled(point)
  moves <- vapply(
    seq_along(point),
    function(j) {
      limits <- c(rates$conf.low[j], rates$conf.high[j])
      scaled(replace(point, j, list(limits))) - centre
    },
    numeric(2L)
  )
  if (!all(is.finite(moves))) {
    return(NULL)
  }
  direction <- sign(moves[2L, ] - moves[1L, ])
  correlation <- parts$vcov / tcrossprod(pmax(rates$std.error, 1e-9))
  diag(correlation) <- 1
  reach <- function(side) {
    distance <- direction * apply(side * moves, 2L, max)
    side * sqrt(max(drop(distance %*% correlation %*% distance), 0))
  }
  limits <- centre + c(reach(-1), reach(1))
  if (proportion) stats::plogis(limits) else exp(limits)
}
