# The covariates behind a period's change.
#
# A target row's influence says what a person like that adds to the metric. One
# regression of it on the covariates turns each covariate's shift into a share
# of the change.

#' @param part From `analyse_part()`.
#' @return A list: the target's `rows` in the whole, and their `values` (rows by
#'   metrics), whose mean is the transported estimate.
#' @noRd
row_values <- function(part) {
  study <- part$weighting$study
  rows <- part_rows(study, "target")
  own <- part$cells$estimator != "labelled"
  values <- part$influence[rows, own, drop = FALSE] /
    proportions(row_weights(study)[rows])
  values <- values + rep(part$cells$raw[own], each = length(rows))
  list(
    rows = study$rows$place[rows],
    values = `colnames<-`(values, part$cells$id[own])
  )
}

#' @param periods A list from `describe_period()`.
#' @param reference Character: some of their names.
#' @param study The whole study.
#' @param formula The frozen `adjust`.
#' @param threads Integer.
#' @return A data frame of `period`, `id`, `covariate` and `contribution`.
#' @noRd
period_contributions <- function(periods, reference, study, formula, threads) {
  parts <- Filter(length, field_of(periods, "values"))
  columns <- formula_columns(formula)
  others <- Filter(\(x) !is.null(x$values) && !x$name %in% reference, periods)
  if (length(columns) == 0L || length(others) == 0L) {
    return(NULL)
  }
  rows <- unlist(field_of(parts, "rows"))
  values <- do.call(rbind, field_of(parts, "values"))
  bases <- lapply(modifier_bases(study, columns), vec_slice, rows)
  owner <- rep(names(bases), vapply(bases, ncol, 0L))
  x <- do.call(cbind, bases)
  amount <- row_weights(study)[rows]
  period <- study$rows$period[rows]
  totals <- rowsum(cbind(1, x) * amount, period)
  own <- rownames(totals) %in% reference
  centre <- colSums(totals[own, , drop = FALSE])
  shifts <- t(totals[!own, -1L, drop = FALSE] / totals[!own, 1L]) -
    centre[-1L] / centre[1L]
  explain <- function(id) {
    known <- is.finite(values[, id])
    fit <- solve_glm(
      new_design(list(x), length(rows)),
      replace(values[, id], !known, 0),
      cbind(amount * known),
      response_families$signed,
      threads
    )
    shares <- rowsum(shifts * fit$columns[[1L]]$centered[-1L], owner, FALSE)
    new_frame(list(
      period = colnames(shares)[col(shares)],
      id = rep(id, length(shares)),
      covariate = rownames(shares)[row(shares)],
      contribution = c(shares)
    ))
  }
  bind_rows(lapply(colnames(values)[colSums(is.finite(values)) > 0], explain))
}
