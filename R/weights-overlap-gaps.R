# Stretches of a numeric covariate where the target has rows and the source has
# none: beyond either end of the source, or in a hole between its values.

#' @param study A study.
#' @param shares From `population_shares()`.
#' @param sizes From `information_sizes()`.
#' @param covariates Number of covariates searched.
#' @return A function of a numeric covariate and its name. It gives the
#'   Kolmogorov-Smirnov `distance` after weighting, and the three largest `gaps`
#'   that chance does not explain; `src/core/scan.cpp` has the rules.
#' @noRd
covariate_scanner <- function(study, shares, sizes, covariates) {
  source_rows <- source_size(study)
  people <- once(function() study$rows$count * study$rows$target)
  rules <- c(
    sizes,
    chance = overlap_rules$gap_chance / covariates,
    share = overlap_rules$gap_share,
    remote = overlap_rules$remote
  )
  sorted_scan <- function(x, name) {
    scan <- cpp_scan(x, source_rows, shares, people(), rules)
    gaps <- scan$gaps
    widest <- if (ncol(gaps) > 0L) utils::head(order(-gaps[3L, ]), 3L)
    scan$gaps <- lapply(widest, function(i) {
      stretch_gap(x, name, gaps[1L, i], gaps[2L, i], gaps[3L, i])
    })
    scan
  }
  function(x, name) {
    screen_covariate(x, source_rows, shares) %||% sorted_scan(x, name)
  }
}

#' @param x The covariate, by row.
#' @param name String.
#' @param from,to,share Numbers: the stretch's ends, and the target within.
#' @return A gap, as in `settle_support()`, with the target's `share` in it.
#' @noRd
stretch_gap <- function(x, name, from, to, share) {
  shown <- function(value) {
    if (inherits(x, c("Date", "POSIXct"))) {
      format(x[1L] + (value - as.double(x[1L])))
    } else {
      as.character(signif(value, 4L))
    }
  }
  where <- if (is.infinite(from)) {
    paste("below", shown(to))
  } else if (is.infinite(to)) {
    paste("above", shown(from))
  } else {
    paste("between", shown(from), "and", shown(to))
  }
  values <- as.double(x)
  list(
    rows = which(values > from & values < to),
    cause = paste("no source row has", name, where),
    share = share
  )
}

gap_alarm <- function(gap) {
  sprintf(
    "For %s of the target, %s. Check units and codes, or use %s",
    percent_text(gap$share),
    gap$cause,
    "`restrict = TRUE` to leave those rows out."
  )
}
