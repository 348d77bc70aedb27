# Intervals for predictive values and likelihood ratios. These are steep
# functions of rates that may rest on few cases, so a standard error on their
# own scale misleads. They are built from each rate's own interval instead (the
# method of variance estimates recovery).

has_parts <- function(statistic) {
  is.list(statistic) && length(statistic$parts) > 1L
}

#' Store with each derived estimate the rates that it comes from
#' @param result A list of the `cells` from `add_errors()`, and their
#'   `error_sources()`.
#' @param state One population's, for the point estimate.
#' @param ids Character: the metrics that have parts.
#' @param study The whole study.
#' @return The cells, with their `parts`.
#' @noRd
add_parts <- function(result, state, ids, study) {
  state$populations <- NULL
  cells <- result$cells
  # Metrics at one threshold share their rates.
  known <- list()
  for (id in ids) {
    statistic <- state$statistics[[id]]
    metric <- state$plan$metrics[[id]]
    key <- toString(c(metric$threshold, sort(names(statistic$parts))))
    known[[key]] <- known[[key]] %||%
      rate_errors(statistic$parts, metric, state)
    errors <- known[[key]]
    for (i in which(cells$id == id & !is.na(cells$std_error))) {
      own <- which(errors$cells$estimator == cells$estimator[i])
      cells$parts[[i]] <- list(
        formula = statistic$formula,
        rates = vec_slice(errors$cells, own),
        vcov = errors$vcov[own, own],
        stretch = bootstrap_stretch(result, i, study)
      )
    }
  }
  cells
}

# The rates have influence errors alone, and the bootstrap's may be larger.
bootstrap_stretch <- function(result, i, study) {
  if (!is.null(result$draws)) {
    own <- influence_variance(pick_columns(result$influence, i), study)$vcov
    if (own > 1e-18) result$cells$std_error[i] / sqrt(drop(own))
  }
}

rate_errors <- function(parts, metric, state) {
  metric$range <- c(0, 1)
  state$statistics <- lapply(parts, `[[<-`, "proportion", TRUE)
  state$plan$metrics <- lapply(parts, function(part) metric)
  add_errors(
    describe_cells(state),
    list(influence = pipeline_influence(state)),
    state$plan$study,
    exact = "p",
    covary = TRUE
  )
}

#' @param cell One row of the cells, with `parts`.
#' @param level Number.
#' @return Double: the two limits; `NULL` if a rate's interval is unusable.
#' @noRd
interval_from_parts <- function(cell, level) {
  parts <- cell$parts[[1L]]
  rates <- cell_estimates(parts$rates, level)
  point <- stats::setNames(as.list(snap_rate(rates$estimate)), parts$rates$id)
  proportion <- is.finite(cell$highest)
  scaled <- function(values) {
    value <- eval(parts$formula, values, baseenv())
    if (proportion) stats::qlogis(value) else log(value)
  }
  unscaled <- if (proportion) stats::plogis else exp
  centre <- scaled(point)
  ends <- vapply(
    seq_along(point),
    function(j) {
      scaled(replace(point, j, list(c(rates$conf.low[j], rates$conf.high[j]))))
    },
    numeric(2L)
  )
  # At a bound, only the rate that is at its own bound can move it.
  if (is.infinite(centre)) {
    return(unscaled(range(centre, ends, na.rm = TRUE)))
  }
  moves <- (ends - centre) * (parts$stretch %||% 1)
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
  unscaled(centre + c(reach(-1), reach(1)))
}
