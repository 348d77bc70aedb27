#' The weighting methods, by the name that `method` takes
#'
#' A method is a `function(sample, design, threads)`. It returns a weighter: a
#' function of a matrix of row weights (rows by analyses) that gives a list of
#'
#' * `weights`: a matrix of that shape; 0 outside the source, `NaN` on failure;
#' * `anywhere`: the weight that a source row would get in each row's place;
#' * `unsupported`: for each column, target rows that no source row stands for;
#' * `pullback()`: for one column, makes the function that turns derivatives in
#'   the weights into derivatives in the row weights.
#' @param sample A sample.
#' @param design The design of the adjustment terms.
#' @param threads Integer.
#' @noRd
weight_methods <- function() list(logistic = weights_logistic)

#' @inheritParams weight_methods
#' @param settings A list with `method`, `trim`, `threads`, and perhaps a
#'   `reweight` such as `prevalence_tilt()` gives.
#' @return A weighter.
#' @noRd
new_weighter <- function(sample, design, settings) {
  weighter <- weight_methods()[[settings$method]](
    sample,
    design,
    settings$threads
  )
  if (!is.null(settings$reweight)) {
    weighter <- settings$reweight(weighter, sample, design, settings$threads)
  }
  if (is.null(settings$trim)) {
    return(weighter)
  }
  function(row_weights) {
    trim_weights(weighter(row_weights), row_weights, settings$trim)
  }
}

#' Cap each column of weights at its quantile among the rows that have weight
#' @param weighted What a weighter returned.
#' @param row_weights The matrix that it was given.
#' @param trim Number: the quantile.
#' @return `weighted`, with the rows that were `capped` in its last column.
#' @noRd
trim_weights <- function(weighted, row_weights, trim) {
  for (j in seq_len(ncol(row_weights))) {
    w <- weighted$weights[, j]
    rows <- which(w * row_weights[, j] > 0)
    rows <- rows[order(w[rows])]
    share <- cumsum(row_weights[rows, j]) / sum(row_weights[rows, j])
    cap <- rows[which(share >= trim - 1e-12)[1L]]
    weighted$capped <- which(w > w[cap])
    weighted$weights[weighted$capped, j] <- w[cap]
  }
  untrimmed <- weighted$pullback
  weighted$pullback <- function() {
    pullback <- untrimmed()
    function(slope) pullback(uncap_slope(slope, weighted$capped, cap))
  }
  weighted
}

#' Weight a sample, and settle any target rows that turn out to lack support
#' @param sample A sample.
#' @param adjust From `resolve_adjust()`.
#' @param settings From `check_settings()`.
#' @return A list: the final `sample`, its adjustment `design`, the `weighter`,
#'   what that gave (`weighted`), and the `transport_weights` `result`.
#' @noRd
weigh_sample <- function(sample, adjust, settings) {
  encoding <- learn_encoding(adjust$formula, sample$frame)
  design <- encode(encoding, sample$frame)
  weighter <- new_weighter(sample, design, settings)
  weighted <- weighter(cbind(row_weights(sample)))
  if (anyNA(weighted$weights)) {
    refuse("convergence", c(
      "The participation model did not converge.",
      i = "Look for extreme covariate values, or simplify {.arg adjust}."
    ))
  }
  columns <- formula_columns(adjust$formula)
  gaps <- separation_gaps(sample, weighted$unsupported[[1L]], columns)
  if (length(gaps) == 0L) {
    check <- if (is.null(sample$strata)) {
      check_overlap
    } else {
      check_overlap_by_disease
    }
    overlap <- check(sample, weighted, columns)
    gaps <- if (settings$restrict) overlap$gaps
  }
  if (length(gaps) > 0L) {
    sample <- settle_support(sample, gaps, settings$restrict)
    return(weigh_sample(sample, adjust, settings))
  }
  overlap$gaps <- NULL
  warn_overlap(overlap$alarms)
  result <- new_result(
    list(
      sample = sample,
      size = sample_size(sample),
      notes = sample$notes,
      adjust = c(adjust, list(encoding = encoding)),
      method = settings$method,
      trim = settings$trim,
      capped = length(weighted$capped),
      weights = drop(weighted$weights),
      density_ratio = density_ratio(sample, weighted),
      overlap = overlap
    ),
    "transport_weights"
  )
  list(
    sample = sample,
    design = design,
    weighter = weighter,
    weighted = weighted,
    result = result
  )
}

#' The makings of `weigh_sample()`'s weights, from the result that it stored
#' @param weighting A `transport_weights`.
#' @param threads Integer.
#' @noRd
restore_weighting <- function(weighting, threads) {
  sample <- stored_sample(weighting)
  design <- encode(weighting$adjust$encoding, sample$frame)
  settings <- c(weighting[c("method", "trim")], threads = threads)
  weighter <- new_weighter(sample, design, settings)
  list(
    sample = sample,
    design = design,
    weighter = weighter,
    result = weighting
  )
}

sample_size <- function(sample) {
  rows <- sample$rows
  list(
    source = sum(rows$in_source),
    target = sum(rows$count[in_target(sample)]),
    clusters = length(unique(stats::na.omit(rows$cluster))),
    nested = sample$nested,
    alone = all(rows$in_source)
  )
}
