#' The score test that the source's mean loss does not vary with some columns
#' @param basis A matrix, by row.
#' @param loss Double, by row.
#' @param study A study.
#' @return A data frame of `statistic`, `df` and `p.value`; `NA` if nothing
#'   varies, or the independent units are too few.
#' @noRd
modifier_test <- function(basis, loss, study) {
  source <- which(study$rows$labelled)
  share <- proportions(row_weights(study)[source])
  centre <- function(x) x - rep(c(crossprod(share, x)), each = length(source))
  residual <- centre(loss[source])
  basis <- share * centre(basis[source, , drop = FALSE])
  scores <- basis * residual
  unit <- sampling_units(study)$id
  by_unit <- if (is.null(unit)) scores else rowsum(scores, unit[source])
  own <- qr(by_unit)
  if (own$rank == 0L || own$rank >= nrow(by_unit) - 1L) {
    return(data.frame(
      statistic = NA_real_,
      df = NA_integer_,
      p.value = NA_real_
    ))
  }
  # Each quadratic form is the squared length of a projection.
  statistic <- min(
    sum(qr.fitted(own, rep(1, nrow(by_unit)))^2),
    sum(qr.fitted(qr(basis), residual)^2) / sum(share * residual^2)
  )
  data.frame(
    statistic = statistic,
    df = own$rank,
    p.value = stats::pchisq(statistic, own$rank, lower.tail = FALSE)
  )
}
