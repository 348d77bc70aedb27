# The weights for late entry, and their derivatives.

#' Groups of source rows that are alike in when they enter
#'
#' A Cox model in reversed time only ranks the rows. Its hazards are far from
#' proportional when some people are followed from the start. The groups grow in
#' number with the source, so that the bias left within them stays well under
#' the standard error.
#' @param study A study with `rows$entry` and its `censoring`.
#' @return A list of vectors of places in the source.
#' @noRd
entry_groups <- function(study) {
  source <- part_rows(study, "source")
  rows <- slice_columns(study$rows[c("entry", "time")], source)
  x <- censoring_columns(study)
  y <- survival::Surv(-rows$time, -rows$entry, rows$entry > min(rows$entry))
  cox <- weighted_cox(x, y, (study$rows$weight * study$rows$count)[source])
  rank <- vctrs::vec_rank(round(drop(x %*% cox$coefficients), 8L))
  size <- ceiling(2 * sqrt(length(rank)))
  # A group that is ever empty cannot speak for those who had left by then.
  repeat {
    count <- max(length(rank) %/% size, 1)
    groups <- split(seq_along(rank), ceiling(rank * count / length(rank)))
    gaps <- vapply(groups, \(at) has_gap(rows$entry[at], rows$time[at]), NA)
    if (count == 1 || !any(gaps)) {
      return(unname(groups))
    }
    size <- ceiling(1.5 * size)
  }
}

# Had everyone who entered earlier left when someone entered?
has_gap <- function(entry, exit) {
  by_entry <- order(entry)
  any(entry[by_entry][-1L] >= cummax(exit[by_entry])[-length(exit)])
}

#' The chance of having entered by each row's exit
#' @inheritParams entry_groups
#' @param multipliers Double, by row, or 1.
#' @param groups From `entry_groups()`.
#' @return A list: the inverse of that chance as `values`, which are 1 outside
#'   the source; and `pullback()`, from derivatives in their logs to those in
#'   the logs of the row weights.
#' @noRd
fit_entry <- function(study, multipliers, groups = entry_groups(study)) {
  source <- part_rows(study, "source")
  rows <- slice_columns(study$rows[c("entry", "time", "status")], source)
  amount <- (study$rows$weight * study$rows$count * multipliers)[source]
  fits <- lapply(groups, \(at) {
    entry_weights(slice_columns(rows, at), amount[at])
  })
  in_order <- function(parts) {
    values <- unlist(parts)[order(unlist(groups))]
    cpp_pad(values, length(source), study_height(study))
  }
  list(
    values = exp(in_order(field_of(fits, "log_weight"))),
    pullback = function(slope) {
      slope <- slope[source]
      in_order(Map(\(fit, at) fit$pullback(slope[at]), fits, groups))
    }
  )
}

#' The weights of one group
#'
#' They share out the number of people that the group stands for. That number
#' comes from the chance of having no event before entry, since people are lost
#' to follow-up only after they enter.
#' @param rows A list of `entry`, `time` and `status`.
#' @param amount Double, by row.
#' @return As `product_limit()`.
#' @noRd
entry_weights <- function(rows, amount) {
  late <- rows$entry > min(rows$entry)
  entered <- product_limit(rows$entry, rows$time, late, amount)
  lasted <- product_limit(-rows$time, -rows$entry, rows$status > 0, amount)
  weights <- \(limit) ifelse(amount > 0, amount * exp(limit$log_weight), 0)
  in_log_total <- function(limit) {
    share <- weights(limit) / sum(weights(limit))
    share + limit$pullback(share)
  }
  scale <- sum(weights(lasted)) / sum(weights(entered))
  list(
    log_weight = entered$log_weight + log(scale),
    pullback = function(slope) {
      entered$pullback(slope) +
        sum(slope) * (in_log_total(lasted) - in_log_total(entered))
    }
  )
}

#' The inverse chance that an entry comes before each row's exit
#'
#' In reversed time an entry is an event. With times negated and the two ends
#' exchanged, this is Kaplan-Meier's inverse chance of lasting until entry.
#' @param entry,exit,amount Double, by row.
#' @param late Logical, by row: does its entry count?
#' @return A list: each row's `log_weight`; and `pullback()`, from derivatives
#'   in those to derivatives in the logs of `amount`.
#' @noRd
product_limit <- function(entry, exit, late, amount) {
  times <- sort(unique(entry[late]))
  # A row is present from the time numbered `first`, and has left at `gone`.
  first <- findInterval(entry, times, left.open = TRUE) + 1L
  gone <- findInterval(exit, times, left.open = TRUE) + 1L
  total <- \(x, place) {
    cpp_sum_by(x, place, length(times) + 1L)[seq_along(times)]
  }
  left <- function(x) cumsum(total(x, gone))
  entries <- loss_hazard(
    amount,
    1,
    list(
      at_risk = function(x) cumsum(total(x, first)) - left(x),
      leaving = function(x) total(x * late, first),
      up_to = function(x) c(0, cumsum(x))[gone] - c(0, cumsum(x))[first],
      at_loss = function(x) c(x, 0)[first] * late
    )
  )
  staying <- pmax(1 - entries$hazard, 0)
  list(
    log_weight = c(rev(cumsum(rev(-log(staying)))), 0)[gone],
    pullback = function(slope) {
      pull <- left(slope)
      amount * entries$in_amount(ifelse(pull == 0, 0, pull / staying))
    }
  )
}
