# Intervals for proportions. Near 0 or 1 a proportion's standard error rests on
# a few rows and says little, so these use the variance that each candidate
# value would have. With equal weights that is Wilson's interval.

#' @param cell A list with `raw`, `std_error` and `trials`.
#' @param df,level Numbers.
#' @return Double: the two limits.
#' @noRd
score_interval <- function(cell, df, level) {
  quantile <- stats::qt((1 + level) / 2, df)
  estimate <- project(cell$raw, 0:1)
  variance <- cell$std_error^2
  # The rows of the rarer result show how much such a row weighs. One of average
  # weight is counted with them, in case they are few.
  rarer <- min(estimate, 1 - estimate)
  seen <- if (rarer > 1e-9) rarer^2 * (1 - rarer) / variance else 0
  weight <- (rarer + 1 / cell$trials) / (seen + 1)
  # The roots of (p - estimate)^2 = quantile^2 * (variance + the change in a
  # binomial variance from the estimate to p).
  bend <- quantile^2 * weight
  lean <- bend * (0.5 - estimate)
  reach <- sqrt(lean^2 + (1 + bend) * quantile^2 * variance)
  project(estimate + (lean + c(-reach, reach)) / (1 + bend), 0:1)
}

# The interval that a value from 0 to 1 would have if it were a proportion.
widest_interval <- function(cell, level) {
  estimate <- project(cell$raw, 0:1)
  binomial <- sqrt(estimate * (1 - estimate) / cell$trials)
  if (binomial > cell$std_error) {
    # What is added to the variance is not estimated, and so has no noise.
    cell$df <- cell$df * (binomial / cell$std_error)^4
    cell$std_error <- binomial
  }
  score_interval(cell, score_df(cell), level)
}

#' A variance's degrees of freedom, less the noise that rarity alone explains
#'
#' The score interval allows for that already. What is left comes from uneven
#' weights or few clusters.
#' @param cells A list with `raw`, `std_error` and `df`.
#' @return Double, by cell.
#' @noRd
score_df <- function(cells) {
  p <- project(cells$raw, 0:1)
  binomial <- cells$std_error^2 * (p^3 + (1 - p)^3) / (p * (1 - p))^2
  binomial[p * (1 - p) < 1e-9] <- Inf
  evenness <- pmin(binomial * cells$df, 1)
  # Unless the weights are all but even, it has the noise of a mean's too.
  of_mean <- (1 - evenness^8) * cells$std_error^2 / pmax(p * (1 - p), 1e-9)
  noise <- 1 / cells$df - binomial + of_mean
  ifelse(noise > 1e-6, 1 / noise, Inf)
}
