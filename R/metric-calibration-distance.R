# How far the smooth calibration curve lies from the predictions: the mean
# distance (the integrated calibration index), its median and its 90th centile.

distance_metrics <- function() {
  metric <- function(name, label, summarise) {
    prepare <- function(cases) distance_statistic(cases, summarise)
    new_metric(
      name,
      label,
      prepare,
      c(0, Inf),
      by_prediction = TRUE,
      contrasts = TRUE,
      ideal = 0
    )
  }
  list(
    metric("ici", "ICI", mean_distance),
    metric("e50", "E50", function(...) centile_distance(..., share = 0.5)),
    metric("e90", "E90", function(...) centile_distance(..., share = 0.9))
  )
}

#' @param cases From `evaluation_cases()`.
#' @param summarise A function like `mean_distance()`.
#' @noRd
distance_statistic <- function(cases, summarise) {
  score <- calibration_score(cases)
  if (is.character(score)) {
    return(score)
  }
  x <- shared_by_metrics(cases, "basis", calibration_basis(score, cases))
  curve <- shared_by_metrics(
    cases,
    "curve",
    calibration_fit(columns_design(x), score, cases)
  )
  at <- function(fit, mass) {
    gap <- fit$mean() + curve$anchor - cases$prediction
    if (anyNA(gap)) {
      return(list(value = NaN))
    }
    c(summarise(abs(gap), mass / sum(mass)), list(sign = sign(gap)))
  }
  value <- function(masses) {
    found <- Map(at, curve$fits(masses), matrix_columns(masses$everyone))
    vapply(found, function(x) x$value, 0)
  }
  slopes <- function(masses) {
    fit <- curve$fits(masses)[[1L]]
    found <- at(fit, drop(masses$everyone))
    if (is.na(found$value)) {
      return(list(one = NaN))
    }
    steepness <- if (curve$logistic) fit$mean() * (1 - fit$mean()) else 1
    gradient <- crossprod(x, found$in_distance * found$sign * steepness)
    c(
      curve$slopes(fit, gradient),
      list(everyone = found$in_share / sum(masses$everyone))
    )
  }
  new_statistic(
    curve$responses,
    value,
    slopes,
    dimensions = ncol(x),
    failure = "its regression has no finite solution"
  )
}

#' @param distance,share Double, by row. The shares sum to 1.
#' @return A list: the `value`, and its derivatives in each row's distance and,
#'   with the total held at 1, in its share.
#' @noRd
mean_distance <- function(distance, share) {
  value <- sum(share * distance)
  list(value = value, in_distance = share, in_share = distance - value)
}

# A centile is a staircase, so its derivatives are taken over a window.
centile_distance <- function(distance, shares, share) {
  order <- order(distance)
  reached <- cumsum(shares[order])
  at <- function(share) distance[order[match(TRUE, reached >= share - 1e-9)]]
  value <- at(share)
  ends <- c(at(share - 0.05), at(share + 0.05))
  near <- shares * (distance >= ends[1L] & distance <= ends[2L])
  list(
    value = value,
    in_distance = near / sum(near),
    in_share = (share - (distance <= value)) * diff(ends) / 0.1
  )
}
