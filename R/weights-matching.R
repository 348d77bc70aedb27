# What nearest-neighbour, genetic and kernel weights share: each target row
# spreads its mass over the source rows near it.

#' @param describe As in `new_weight_method()`.
#' @param spreader A `function(options, threads, search)`, where `search` stands
#'   for `nearest_links()`. It gives a function of the source's and the target's
#'   `occupied_sites()`, which gives the mass that each source site receives.
#' @param settle `NULL`, or a function of the options and `occupied_strata()`.
#' @noRd
matching_method <- function(describe, spreader, settle = NULL) {
  new_weight_method(
    function(options) {
      exact <- sprintf(" within %s,", toString(options$exact))
      paste0(describe(options), if (!is.null(options$exact)) exact)
    },
    function(study, design, options, threads) {
      space <- matching_space(study, design, options$exact)
      # The local means often repeat the matching's own search.
      search <- remember_last(\(...) nearest_links(..., threads), 2L)
      matching_weighter(
        study,
        space,
        spreader(options, threads, search),
        search
      )
    },
    function(options, study, design) {
      if (is.null(settle)) {
        return(options)
      }
      space <- matching_space(study, design, options$exact)
      settle(options, occupied_strata(space, row_weights(study)))
    },
    no_bootstrap = "resampling does not mimic how often a row is matched"
  )
}

matching_weighter <- function(study, space, spread, search) {
  labelled <- study$rows$labelled
  function(row_weights) {
    matches <- lapply(matrix_columns(row_weights), match_rows, space, spread)
    odds <- matches[[1L]]$odds
    amount <- row_weights[, 1L]
    smoother <- remember_last(function() local_means(space, amount, search))
    new_weighted(
      study,
      vapply(matches, `[[`, odds, "odds"),
      # A match does not move with the row weights, so its derivative would miss
      # the source's noise. This is the influence of the limit that matching
      # tends to, with local means for the conditional expectation.
      pullback = function() {
        each_column(\(slope) smoother()(slope / amount) * ((!labelled) - odds))
      },
      anywhere = function() smoother()(odds),
      unsupported = lapply(matches, `[[`, "unsupported"),
      withheld = function() matching_bias(occupied_strata(space, amount), odds)
    )
  }
}

#' @param amount Double, by row: one analysis's row weights.
#' @param space From `matching_space()`.
#' @param spread See `matching_method()`.
#' @return A list of the `odds`, by row, and the `unsupported` rows.
#' @noRd
match_rows <- function(amount, space, spread) {
  odds <- numeric(length(amount))
  for (stratum in occupied_strata(space, amount)) {
    source <- stratum$source
    received <- spread(source, stratum$target)
    odds[source$rows] <- (received / source$mass)[source$site]
  }
  orphans <- lapply(space, function(stratum) {
    rows <- stratum$target$rows
    if (!any(amount[stratum$source$rows] > 0)) rows[amount[rows] > 0]
  })
  list(odds = odds, unsupported = unlist(orphans, use.names = FALSE))
}

#' @inheritParams match_rows
#' @param search See `matching_method()`.
#' @return A function of values, by row, that gives each source row the mean
#'   among its 20 nearest, and each target row that of its nearest source row.
#' @noRd
local_means <- function(space, amount, search) {
  strata <- lapply(occupied_strata(space, amount), function(stratum) {
    source <- stratum$source
    c(
      stratum,
      list(
        around = search(source, source$x, 20L),
        across = search(source, stratum$target$x, 1L)
      )
    )
  })
  linked_mean <- function(values, links) {
    cpp_sum_by(values[links$to] * links$share, links$from, max(links$from))
  }
  function(values) {
    means <- numeric(length(amount))
    for (stratum in strata) {
      source <- stratum$source
      own <- site_sums(source, values * amount) / source$mass
      local <- linked_mean(own, stratum$around)
      means[source$rows] <- local[source$site]
      target <- stratum$target
      means[target$rows] <- linked_mean(local, stratum$across)[target$site]
    }
    means
  }
}

#' Why matches that leave an imbalance allow weighting no interval
#'
#' The imbalance in the whitened columns and their squares bounds the bias for a
#' quadratic loss. It is compared with the standard error of a weighted mean.
#' @param strata From `occupied_strata()`.
#' @param odds Double, by row.
#' @noRd
matching_bias <- function(strata, odds) {
  squared_ratio <- function(stratum) {
    source <- stratum$source
    received <- source$mass * site_sums(source, odds) / source$size
    moments <- function(x, mass) {
      c(crossprod(x, mass), crossprod(x^2, mass) / sqrt(2)) / sum(mass)
    }
    gap <- moments(source$x, received) -
      moments(stratum$target$x, stratum$target$mass)
    sum(gap^2) * cpp_effective_size(received, source$size)
  }
  if (mean(vapply(strata, squared_ratio, 0)) > 0.5^2) {
    list(weighting = "the matches are too distant, which leaves a bias")
  }
}
