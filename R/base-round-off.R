# Comparing the user's numbers with the data's. `seq(0.1, 0.9, 0.1)[3]` is not
# 0.3, and neither is a 0.3 that was stored in single precision.

#' @param x Double: the data.
#' @param bound Number.
#' @return How far apart a value and the bound can be, and still be equal.
#' @noRd
round_off <- function(x, bound) {
  # A bound that should be 0 has no size of its own to go by.
  if (abs(bound) < 1e-14) 1e-14 * min(1, max(abs(x))) else 1e-7 * abs(bound)
}

at_least <- function(x, bound) x >= bound - round_off(x, bound)

at_most <- function(x, bound) x <= bound + round_off(x, bound)

is_near <- function(x, bound) abs(x - bound) <= round_off(x, bound)
