# Small helpers for vectors and lists.

# unique(), setdiff() and intersect() for names, at a fifth of the cost.
distinct <- function(x) c(x[match(x, x) == seq_along(x)], use.names = FALSE)

without <- function(x, y) x[match(x, y, 0L) == 0L]

among <- function(x, y) x[match(x, y, 0L) > 0L]

matrix_columns <- function(x) lapply(seq_len(ncol(x)), function(j) x[, j])

weighted_median <- function(x, weights) {
  sorted <- order(x)
  x[sorted][which(cumsum(weights[sorted]) >= sum(weights) / 2 - 1e-9)[1L]]
}

#' Move a derivative from capped rows to the row that supplies the cap
#' @param slope Double: derivatives in the capped values.
#' @param capped Integer: the rows that took the value of row `cap`.
#' @param cap Integer scalar.
#' @return Derivatives in the values before capping.
#' @noRd
uncap_slope <- function(slope, capped, cap) {
  if (length(capped) == 0L) {
    return(slope)
  }
  over <- at_cap <- numeric(form_height(slope))
  over[capped] <- at_cap[cap] <- 1
  slope * (1 - over) + outer_like(slope, at_cap, column_totals(slope, over))
}

# Up to `count` positions, evenly spread among `rows`.
spread_rows <- function(rows, count) {
  if (count >= rows) {
    seq_len(rows)
  } else {
    round(seq.int(1, rows, length.out = count))
  }
}

# `x[seq_len(count)]` for numbers, as doubles, in a fraction of the time.
leading <- function(x, count) cpp_pad(x, count, count)

# `x * y` for row weights `y`, with no copy if they are all 1.
weighted_by <- function(x, y) {
  if (length(x) == length(y) && cpp_all_one(y)) x else x * y
}

# `x - y`, with no copy if `y` is 0.
less <- function(x, y) if (identical(y, 0)) x else x - y

project <- function(x, range) pmin(pmax(x, range[1L]), range[2L])

average <- function(values) Reduce(`+`, values) / length(values)

field_of <- function(results, name) lapply(results, .subset2, name)

# Tells repeats of a key apart, so that each training row is matched once.
numbered <- function(key) {
  occurrence <- integer(length(key))
  occurrence[order(key)] <- sequence(tabulate(key))
  key + (occurrence - 1) * 2^31
}

nothing <- function(...) NULL
