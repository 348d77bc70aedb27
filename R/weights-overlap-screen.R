#' Clear a numeric covariate of every rule without sorting it
#'
#' A histogram bounds the distance and the gaps that a sort would find. With
#' many rows those bounds are nearly always within the rules; if not, the sort
#' decides.
#' @param x Double, by row.
#' @param source_rows Integer: how many come first.
#' @param shares From `population_shares()`.
#' @return As a `covariate_scanner()`, with a bound for the `distance`; or
#'   `NULL`.
#' @noRd
screen_covariate <- function(x, source_rows, shares) {
  if (length(x) < 5000L) {
    return(NULL)
  }
  bins <- cpp_histogram(x, source_rows, shares, 1024L)
  rownames(bins) <- c("weighted", "target", "low", "high", "has_source")
  empty <- bins["has_source", ] == 0
  # A bin of one value, which the source has, hides nothing.
  mixed <- empty | bins["low", ] < bins["high", ]
  distance <- max(abs(cumsum(bins["weighted", ] - bins["target", ]))) +
    max(0, bins[c("weighted", "target"), mixed])
  # A stretch reaches at most into the bins on either side of its empty ones.
  inside <- c(0, cumsum(bins["target", ] * mixed))
  edges <- c(1L, which(!empty), length(empty))
  from <- edges[-length(edges)]
  unmatched <- inside[edges[-1L] + 1L] - inside[from]
  # One within two neighbouring bins is too narrow to count, unless a tail.
  wide <- diff(edges) > 1L | seq_along(from) %in% c(1L, length(from))
  ends <- range(bins[c("low", "high"), !empty])
  overhang <- max(ends[1L] - bins["low", ], bins["high", ] - ends[2L])
  clear <- distance < overlap_rules$least_distance &&
    max(unmatched[wide]) < overlap_rules$gap_share &&
    overhang <= overlap_rules$remote * diff(ends)
  if (clear) list(distance = distance)
}
