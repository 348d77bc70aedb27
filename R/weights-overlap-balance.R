# Comparing one covariate between the source, the weighted source and the
# target.

#' Each row's share of the three populations
#' @param study A study.
#' @param weights Double, by row.
#' @return A list of `source`, `weighted` and `target`, each summing to 1.
#' @noRd
population_shares <- function(study, weights) {
  amount <- row_weights(study)
  source <- source_size(study)
  weighted <- weighted_by(weights, amount)
  list(
    source = cpp_shares(amount, 0L, source),
    weighted = cpp_shares(weighted, 0L, length(amount)),
    target = cpp_shares(amount, before_target(study), length(amount))
  )
}

is_indicator <- function(x) {
  is.numeric(x) && x[1L] %in% 0:1 && all(x == 0 | x == 1)
}

#' @param x A covariate, by row.
#' @param shares From `population_shares()`.
#' @param spans See `cpp_moments()`.
#' @return A matrix of its three means, then its three standard deviations: one
#'   column for a number, or a named one for each level.
#' @noRd
covariate_moments <- function(x, shares, spans) {
  if (is_category(x) || is_indicator(x)) {
    x <- as_factor(x)
    means <- do.call(rbind, lapply(shares, cpp_sum_by, x, nlevels(x)))
    colnames(means) <- levels(x)
    return(rbind(means, sqrt(pmax(means * (1 - means), 0))))
  }
  x <- if (inherits(x, "POSIXct")) as.double(x) / 86400 else as.double(x)
  cbind(cpp_moments(x, shares, spans), deparse.level = 0L)
}

#' @param covariates A named list of columns.
#' @param shares From `population_shares()`.
#' @param study A study.
#' @return A data frame. Dates are in days.
#' @noRd
balance_table <- function(covariates, shares, study) {
  source <- c(0L, source_size(study))
  spans <- cbind(
    source,
    source,
    c(before_target(study), study_height(study))
  )
  parts <- lapply(unname(covariates), covariate_moments, shares, spans)
  levels <- lapply(parts, function(part) colnames(part) %||% NA_character_)
  moments <- matrix(as.double(unlist(parts)), 6L)
  # One scale for both differences, so that only the means can change them.
  scale <- sqrt((moments[4L, ]^2 + moments[6L, ]^2) / 2)
  standardize <- function(mean) {
    replace((mean - moments[3L, ]) / scale, scale <= 1e-7 * abs(mean), 0)
  }
  dates <- vapply(unname(covariates), column_kind, "") == "date"
  new_frame(list(
    variable = rep(as.character(names(covariates)), lengths(levels)),
    level = as.character(unlist(levels)),
    is_date = rep(dates, lengths(levels)),
    source = moments[1L, ],
    weighted = moments[2L, ],
    target = moments[3L, ],
    source_sd = moments[4L, ],
    weighted_sd = moments[5L, ],
    target_sd = moments[6L, ],
    difference_before = standardize(moments[1L, ]),
    difference_after = standardize(moments[2L, ])
  ))
}

#' @param balance From `balance_table()`.
#' @param column String: which difference.
#' @return Its row with the largest difference.
#' @noRd
worst_balance <- function(balance, column) {
  vec_slice(balance, which.max(abs(balance[[column]])))
}
