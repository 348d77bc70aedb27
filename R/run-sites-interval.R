# The interval for a new site, from the sites' deviations.

#' @param cells Cells.
#' @param sites From `back_test()`.
#' @param level Number.
#' @param without String or `NULL`: a site whose deviations are not to be used.
#' @param noise Double, by cell: a variance to add, on the unbounded scale.
#' @return A data frame of `pred.low` and `pred.high`. They are `NA` but for the
#'   whole target by the estimator that was tested.
#' @noRd
new_site_limits <- function(cells, sites, level, without = NULL, noise = 0) {
  scaled <- unbounded(cells)
  variance <- (scaled$slope * cells$std_error)^2 + noise
  limits <- matrix(NA_real_, vec_size(cells), 2L)
  known <- cells$estimator == sites$estimator &
    is.finite(scaled$value + variance)
  for (i in which(known)) {
    own <- usable_deviations(sites, cells$id[i], without)
    if (length(own$raw) >= site_rules$fewest) {
      fit <- fit_deviations(own$raw, own$std_error^2)
      reach <- stats::qt((1 + level) / 2, length(own$raw) - 2L) *
        sqrt(fit$variance + variance[i])
      scale <- range_scale(c(cells$lowest[i], cells$highest[i]))
      limits[i, ] <- scale$inverse(
        scaled$value[i] + fit$mean + c(-reach, reach)
      )
    }
  }
  new_frame(list(pred.low = limits[, 1L], pred.high = limits[, 2L]))
}

usable_deviations <- function(sites, id, without = NULL) {
  cells <- sites$cells
  used <- cells$estimator == "difference" &
    cells$id == id &
    !is.na(cells$raw) &
    !cells$site %in% without
  list(raw = cells$raw[used], std_error = cells$std_error[used])
}

#' A random-effects model of the deviations, by restricted maximum likelihood
#' @param deviation,noise Double, by site: its value and sampling variance.
#' @return A list: their `mean`, and the `variance` of a new site's about it.
#' @noRd
fit_deviations <- function(deviation, noise) {
  noise <- pmax(noise, 1e-24)
  at <- function(spread) {
    precision <- 1 / (spread^2 + noise)
    mean <- stats::weighted.mean(deviation, precision)
    list(
      mean = mean,
      variance = spread^2 + 1 / sum(precision),
      deviance = log(sum(precision)) +
        sum(precision * (deviation - mean)^2 - log(precision))
    )
  }
  widest <- max(diff(range(deviation)), 1e-12)
  at(
    stats::optimize(
      \(x) at(x)$deviance,
      c(0, widest),
      tol = 1e-8 * widest
    )$minimum
  )
}

# Why some or all of the new-site intervals are absent.
site_notes <- function(sites) {
  if (is.null(sites)) {
    return(NULL)
  }
  cells <- sites$cells
  ids <- distinct(cells$id)
  usable <- vapply(ids, \(id) length(usable_deviations(sites, id)$raw), 0L)
  notes <- if (length(sites$tested) < site_rules$fewest) {
    sprintf(
      paste(
        "A new-site interval needs %d sites that have %d rows, and that would",
        "have %d events at the source's rate if the outcome has events. The",
        "source has %d such sites. Merge small ones, as by region."
      ),
      site_rules$fewest,
      site_rules$least_rows,
      site_rules$least_events,
      length(sites$tested)
    )
  } else if (any(usable < site_rules$fewest)) {
    short <- cells$id %in% ids[usable < site_rules$fewest]
    sprintf(
      "There is no new-site interval for %s, which too few sites gave: %s.",
      toString(distinct(threshold_labels(cells)[short])),
      c(stats::na.omit(cells$undefined[short]), "it was at its limit")[1L]
    )
  }
  caution_each("sites", notes)
  notes
}

# `cell_estimates()`, with any new-site intervals that the result `x` allows.
result_estimates <- function(x, cells, level) {
  table <- cell_estimates(cells, level)
  if (is.null(x[["sites"]])) {
    table
  } else {
    cbind(table, new_site_limits(cells, x$sites, level))
  }
}
