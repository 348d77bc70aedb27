# Rubin's rules.

#' @param estimates A list of numeric vectors, one an imputation.
#' @param vcovs A list of their covariance matrices.
#' @param dfs A list of their degrees of freedom.
#' @return A list of the pooled `estimate`, `vcov` and `df`. The last is Barnard
#'   and Rubin's, which never exceeds the complete data's.
#' @noRd
rubin <- function(estimates, vcovs, dfs) {
  m <- length(estimates)
  between <- (1 + 1 / m) * stats::cov(do.call(rbind, estimates))
  vcov <- average(vcovs) + between
  share <- ifelse(diag(vcov) > 0, diag(between) / diag(vcov), 0)
  complete <- average(dfs)
  observed <- (1 - 2 / (complete + 3)) * complete * (1 - share)
  noise <- share^2 / (m - 1) + ifelse(is.infinite(complete), 0, 1 / observed)
  list(estimate = average(estimates), vcov = vcov, df = unname(1 / noise))
}

#' @param tables A list of cells, one an imputation.
#' @param vcovs A list of their covariance matrices, or `NULL`.
#' @return A list of the pooled `cells` and `vcov`.
#' @noRd
pool_cells <- function(tables, vcovs = NULL) {
  cells <- tables[[1L]]
  if (length(tables) == 1L) {
    return(list(cells = cells, vcov = vcovs[[1L]]))
  }
  if (length(unique(field_of(tables, "id"))) > 1L) {
    refuse("rows", c(
      "Some subgroup is empty in some imputations.",
      i = "Merge rare levels in {.arg by}."
    ))
  }
  vcovs <- vcovs %||% lapply(tables, \(x) diag(x$std_error^2, nrow(x)))
  pooled <- rubin(field_of(tables, "raw"), vcovs, field_of(tables, "df"))
  cells$raw <- pooled$estimate
  cells$std_error <- sqrt(diag(pooled$vcov))
  cells$df <- pooled$df
  cells$trials <- average(field_of(tables, "trials"))
  for (name in c("undefined", "withheld")) {
    cells[[name]] <- Reduce(
      \(x, y) ifelse(is.na(x), y, x),
      field_of(tables, name)
    )
  }
  cells$parts <- do.call(Map, c(list(pool_parts), field_of(tables, "parts")))
  list(cells = cells, vcov = pooled$vcov)
}

pool_parts <- function(...) {
  parts <- list(...)
  if (all(lengths(parts) > 0L)) {
    pooled <- pool_cells(field_of(parts, "rates"), field_of(parts, "vcov"))
    list(
      formula = parts[[1L]]$formula,
      rates = pooled$cells,
      vcov = pooled$vcov,
      stretch = average(lapply(parts, function(x) x$stretch %||% 1))
    )
  }
}

#' The first result, with what any imputation has to warn of
#' @param results A list of results, one an imputation.
#' @noRd
first_of_imputations <- function(results) {
  pooled <- results[[1L]]
  weightings <- field_of(results, "weighting")
  pooled$weighting$overlap$alarms <- Find(
    length,
    lapply(weightings, function(x) x$overlap$alarms)
  )
  pooled$weighting$imputed <- length(results)
  pooled
}

#' @param results A list of `transport_performance`, one an imputation.
#' @noRd
pool_performances <- function(results) {
  if (length(results) == 1L) {
    return(results[[1L]])
  }
  pooled <- first_of_imputations(results)
  pooled[c("cells", "vcov")] <- pool_cells(
    field_of(results, "cells"),
    field_of(results, "vcov")
  )
  if (!is.null(pooled$differences)) {
    pooled$differences <- pool_cells(field_of(results, "differences"))$cells
  }
  pooled$sites <- pool_sites(field_of(results, "sites"))
  if (!is.null(pooled$shift)) {
    pooled$shift <- pool_cells(field_of(results, "shift"))$cells
  }
  for (name in names(pooled$horizons)) {
    pooled$horizons[[name]] <- pool_performances(lapply(results, \(x) {
      x$horizons[[name]]
    }))
  }
  pooled$notes <- unique(unlist(field_of(results, "notes")))
  pooled$influence <- NULL
  pooled$imputations <- results
  pooled
}

#' @param fits A list of `transport_model`, one an imputation.
#' @param data Their `transport_data`.
#' @noRd
pool_models <- function(fits, data) {
  if (length(fits) == 1L) {
    return(fits[[1L]])
  }
  pooled <- first_of_imputations(fits)
  for (name in c("tailored", "unweighted")) {
    pooled[[name]] <- pool_coefficients(field_of(fits, name))
  }
  pooled$payoff <- pool_payoffs(field_of(fits, "payoff"))
  pooled$source_hash <- source_hash(data)
  pooled$imputations <- fits
  pooled
}

pool_coefficients <- function(fits) {
  fit <- fits[[1L]]
  coefficients <- field_of(fits, "coefficients")
  if (!is.null(fit$vcov)) {
    fit[c("coefficients", "vcov", "df")] <-
      rubin(coefficients, field_of(fits, "vcov"), field_of(fits, "df"))
    fit$infinite <- unique(unlist(field_of(fits, "infinite")))
    fit$withheld <- unlist(field_of(fits, "withheld"))[1L]
  } else if (!is.null(fit$coefficients)) {
    fit$coefficients <- average(coefficients)
  }
  fit
}

pool_payoffs <- function(payoffs) {
  if (all(lengths(payoffs) > 0L)) {
    change <- rubin(
      lapply(payoffs, function(x) x$tailored - x$unweighted),
      lapply(payoffs, function(x) cbind(x$std_error^2)),
      field_of(payoffs, "df")
    )
    list(
      tailored = average(field_of(payoffs, "tailored")),
      unweighted = average(field_of(payoffs, "unweighted")),
      std_error = sqrt(drop(change$vcov)),
      df = change$df
    )
  }
}

#' Combine chi-squared tests by their roots' spread (the rule known as D2)
#' @param tests A list of data frames of `statistic`, `df` and `p.value`.
#' @noRd
pool_tests <- function(tests) {
  m <- length(tests)
  if (m == 1L) {
    return(tests[[1L]])
  }
  statistics <- do.call(cbind, field_of(tests, "statistic"))
  df <- tests[[1L]]$df
  extra <- (1 + 1 / m) * apply(sqrt(statistics), 1L, stats::var)
  ratio <- pmax(rowMeans(statistics) / df - extra * (m + 1) / (m - 1), 0) /
    (1 + extra)
  residual_df <- df^(-3 / m) * (m - 1) * (1 + 1 / extra)^2
  data.frame(
    statistic = ratio * df,
    df = df,
    p.value = stats::pf(ratio, df, residual_df, lower.tail = FALSE)
  )
}
