# From each row's influence to a variance, by the study's sampling design.

#' The sandwich variance, and how far to trust it
#'
#' The degrees of freedom are the effective number of units behind a variance.
#' They are few when a few units dominate it, as with heavy-tailed losses, and
#' the interval widens.
#' @param influence A form or a matrix, rows by estimates.
#' @param study A study.
#' @param covary Flag: whether the covariances are needed.
#' @return A list: `vcov`, and `df` for each estimate.
#' @noRd
influence_variance <- function(influence, study, covary = TRUE) {
  influence <- as_form(influence)
  labelled <- study$rows$labelled
  designed <- function(name) {
    ask_part(
      study,
      name,
      "variance",
      as.matrix(slice_form(influence, part_rows(study, name)))
    )
  }
  among_units <- function(rows) {
    unit_variance(influence * as.double(rows), study, covary)
  }
  source <- designed("source")
  target <- designed("target")
  if (is.null(source %||% target)) {
    return(unit_variance(influence, study, covary))
  }
  add_variances(
    source %||% among_units(labelled),
    target %||% among_units(!labelled)
  )
}

#' The variance of a sum of two independent parts, with Satterthwaite's `df`
#' @param first,second As from `influence_variance()`. The first may be `NULL`.
#' @noRd
add_variances <- function(first, second) {
  if (is.null(first)) {
    return(second)
  }
  vcov <- first$vcov + second$vcov
  noise <- function(x) {
    ifelse(diag(x$vcov) > 0, (diag(x$vcov) / diag(vcov))^2 / x$df, 0)
  }
  list(vcov = vcov, df = 1 / (noise(first) + noise(second)))
}

unit_variance <- function(influence, study, covary) {
  units <- sampling_units(study)
  if (is.null(units$id)) {
    return(form_variance(influence, units$count, covary))
  }
  alone <- is.na(study$rows$cluster)
  variance <- if (any(alone)) {
    form_variance(influence * as.double(alone), units$count[units$id], covary)
  }
  for (rows in cluster_batches(replace(units$id, alone, NA), influence$width)) {
    values <- as.matrix(slice_form(influence, rows))
    id <- vec_group_id(units$id[rows])
    totals <- matrix(cpp_sum_by(values, id, max(id)), max(id))
    totals <- as_form(totals, influence$threads)
    own <- form_variance(totals, rep(1, totals$height), covary)
    variance <- add_variances(variance, own)
  }
  variance
}

#' Whole clusters, few enough at a time that their influence values are small
#' @param id Integer, by row: its cluster, or `NA`.
#' @param estimates Their number.
#' @return A list of rows, each in increasing order.
#' @noRd
cluster_batches <- function(id, estimates) {
  batch <- as.integer(cumsum(tabulate(id)) %/% max(2^20 %/% estimates, 1))
  unname(split(seq_along(id), batch[id]))
}

#' The most that sampling the target adds to a standard error, as a share
#' @param influence As in `influence_variance()`. It is evaluated only for a
#'   sampled target.
#' @param study A study.
#' @return A number; `NULL` if the target was not sampled.
#' @noRd
sampling_cost <- function(influence, study) {
  if (is.null(ask_target(study, "people"))) {
    return(NULL)
  }
  whole <- diag(influence_variance(influence, study, FALSE)$vcov)
  sampled <- as_form(influence) * sqrt(1 - 1 / study_people(study))
  added <- diag(form_variance(sampled, rep(1, sampled$height), FALSE)$vcov)
  max(0, sqrt(whole / pmax(whole - added, 0)) - 1, na.rm = TRUE)
}

#' @param refits From `refit_terms()`.
#' @param aligned Logical, by cell: whether the metric is blind to a model's
#'   scale, and the model is smooth. It can flip when such a model is weak, and
#'   then only one of `A[k, l]` and `A[l, k]` moves. So it gets the sum's upper
#'   bound, the sum of squares.
#' @return Double, by cell.
#' @noRd
refit_variance <- function(refits, aligned) {
  blocks <- sqrt(nrow(refits))
  mirrored <- refits[
    c(t(matrix(seq_len(nrow(refits)), blocks))),
    ,
    drop = FALSE
  ]
  mirrored[, aligned] <- refits[, aligned]
  # A model that lacks a block is that much noisier than the whole sample's.
  pmax(colSums(refits * mirrored), 0) * (blocks - 1) / blocks
}

# The correlations stay as they are.
add_refit_variance <- function(vcov, refits, aligned = NULL) {
  if (is.null(refits)) {
    return(vcov)
  }
  stretch <- sqrt(1 + refit_variance(refits, aligned) / diag(vcov))
  vcov * tcrossprod(replace(stretch, !is.finite(stretch), 1))
}
