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
  positive <- min(rest) >= 0 && length(rest) >= 10L
  apart <- codes > max(rest) + margin | codes < min(rest) - margin
  codes[apart | (positive & codes < 0)]
}

suspect_labels <- function(x) {
  labels <- distinct_labels(x)
  labels[fold_label(labels) %in% c("na", "n/a", "#n/a", "nan", "null", ".")]
}

#' @param sample A sample.
#' @param columns Character: the adjustment covariates.
#' @return Character: an alarm for each covariate, or outcome, with such values.
#' @noRd
code_alarms <- function(sample, columns) {
  variables <- .subset(sample$frame, columns)
  if (isFALSE(sample$outcome$binary)) {
    variables[[sample$outcome$label]] <- source_outcomes(sample$rows, NULL)
  }
  alarms <- NULL
  for (name in names(variables)) {
    x <- variables[[name]]
    codes <- if (is_text(x)) suspect_labels(x) else suspect_codes(as.double(x))
    if (length(codes) > 0L) {
      alarms <- c(
        alarms,
        phrase(c(
          "{name} holds {.val {codes}}, unlike its other values. If that",
          "stands for missing, set it to NA."
        ))
      )
    }
  }
  alarms
}
