# The tilt that matches what is known of the target.

#' @param tilter From `new_tilter()`.
#' @param settings The checked arguments of `transport_tilt()`.
#' @return The cells at the anchor, with one for `eta` first.
#' @noRd
anchored_cells <- function(tilter, settings) {
  anchor <- if (is.null(settings$anchor)) "(gap)" else 1L
  eta <- solve_anchor(tilter, anchor, settings$anchor %||% 0)
  state <- tilter$state(eta)
  cells <- describe_cells(state)
  anchor <- if (is.null(settings$anchor)) nrow(cells) else 1L
  # A recalibrated model is judged as it would be published, with eta fixed.
  step <- tilter$step * tilter$unit
  rise <- tilted_values(tilter, eta + step, eta) -
    tilted_values(tilter, eta - step, eta)
  follows <- unname(c(2 * step, rise[-anchor]) / rise[anchor])
  influence <- as.matrix(pipeline_influence(state))
  influence <- cbind(0, influence[, -anchor, drop = FALSE]) -
    outer(influence[, anchor], follows)
  cells <- vec_slice(cells, c(anchor, seq_len(nrow(cells))[-anchor]))
  cells[1L, c("id", "metric", "label")] <- "eta"
  cells[1L, c("raw", "lowest", "highest", "trials")] <- list(eta, -Inf, Inf, 0)
  cells <- add_errors(
    cells,
    list(influence = influence),
    state$plan$study,
    exact = cells$id
  )$cells
  variance <- cells$std_error^2 + (follows * settings$anchor_se)^2
  cells$df <- cells$df * ifelse(variance > 0, variance / cells$std_error^2, 1)^2
  cells$std_error <- sqrt(variance)
  cells
}

#' @inheritParams anchored_cells
#' @param anchor The name or position of a metric that rises with `eta`.
#' @param value Number: what it must be.
#' @noRd
solve_anchor <- function(tilter, anchor, value) {
  excess <- function(eta) tilted_values(tilter, eta)[[anchor]] - value
  direction <- -sign(excess(0))
  if (isTRUE(direction == 0)) {
    return(0)
  }
  for (far in direction * tilter$unit * 2^(0:3)) {
    if (isTRUE(!is.na(far) && direction * excess(far) >= 0)) {
      return(
        stats::uniroot(excess, sort(c(0, far)), tol = 1e-10 * tilter$unit)$root
      )
    }
  }
  if (anchor == "(gap)") {
    refuse("support", c(
      "No prevalence explains the target's mean prediction.",
      i = "Label shift does not hold here, or the model barely tells cases from
           non-cases. Give {.arg prevalence}."
    ))
  }
  refuse("support", c(
    "No tilt brings the outcome from {signif(excess(0) + value, 3)} to
     {value}.",
    i = "Check the anchor's units, and that the source has such outcomes."
  ))
}
