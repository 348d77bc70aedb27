# Values that are probably a system's way of writing "missing".

missing_codes <- local({
  nines <- 10^(2:9) - 1
  codes <- c(nines, nines - 1, nines - 2, nines / 9 * 8, nines / 9 * 7)
  c(codes, nines + 0.9, -codes, -9:-7, -1, 9)
})

#' Extreme values that look like codes and stand apart from the rest
#' @param x Double.
#' @return Those values.
#' @noRd
suspect_codes <- function(x) {
  ends <- cpp_extremes(x)
  if (!any(missing_codes == ends[1L], missing_codes == ends[2L])) {
    return(NULL)
  }
  values <- unique(x)
  codes <- sort(intersect(values, missing_codes))
  rest <- setdiff(values, codes)
  if (length(rest) < 2L) {
    return(NULL)
  }
  # Small numbers occur by nature, so they must stand further apart.
  margin <- diff(range(rest)) * ifelse(abs(codes) < 10, 2, 0.5)
  # A heap of nines need not stand as far.
  heaped <- codes %in%
    c(10^(3:9) - 1, 1 - 10^(3:9)) &
    tabulate(match(x, codes), length(codes)) >= 5L
  margin[heaped] <- margin[heaped] / 10
  positive <- min(rest) >= 0 && length(rest) >= 10L
  apart <- codes > max(rest) + margin | codes < min(rest) - margin
  codes[apart | (positive & codes < 0)]
}

missing_labels <- c("na", "n/a", "#n/a", "nan", "null", ".")

# A covariate can have these as a category, but an outcome cannot.
unknown_labels <- c(
  "?",
  "unknown",
  "unk",
  "missing",
  "not known",
  "not recorded",
  "not done",
  "not tested",
  "don't know",
  "refused",
  "pending",
  "lost",
  "lost to follow-up"
)

suspect_labels <- function(x) {
  labels <- distinct_labels(x)
  labels[fold_label(labels) %in% missing_labels]
}

#' Refuse to count an unknown result as a negative one
#' @param labels Character: the distinct values of an outcome or a test.
#' @param named Logical, by label: those that the user called positive.
#' @param name String: the column.
#' @noRd
check_known_results <- function(labels, named, name) {
  numbers <- suppressWarnings(as.double(labels))
  rest <- numbers[!numbers %in% c(7, 8, missing_codes) | named]
  # With two values, or on a scale that reaches it, a number is no code.
  coded <- length(rest) >= 2L &
    numbers %in% c(7, 8, missing_codes) &
    (numbers > max(rest, -Inf) + 2 | (numbers < 0 & all(rest >= 0)))
  worded <- fold_label(labels) %in% c(missing_labels, unknown_labels)
  unknown <- labels[(coded | worded) %in% TRUE & !named]
  if (length(unknown) > 0L) {
    refuse("outcome", c(
      "{.field {name}} holds {.val {unknown}}, which may stand for unknown.",
      i = "If so, set it to NA. If those rows are negative, recode them."
    ))
  }
}
