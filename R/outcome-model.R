# Regressions of a response on the covariates, fitted in the source and used in
# the target.

response_families <- list(
  binary = list(distribution = "binomial", link = "logit"),
  positive = list(distribution = "poisson", link = "log"),
  signed = list(distribution = "gaussian", link = "identity")
)

#' @param response A response.
#' @param plan A plan.
#' @param row_weights A matrix, rows by analyses.
#' @return A list: its `fits`, `fitted` (rows by analyses), and `pullback()`,
#'   which for one analysis makes the function that turns derivatives in
#'   `fitted` into derivatives in the row weights.
#' @noRd
fit_outcome_model <- function(response, plan, row_weights) {
  row_weights <- row_weights * plan$sample$rows$in_source
  family <- response_families[[response$kind]]
  fit <- fit_glm(
    plan$outcome_design,
    response$values,
    row_weights,
    family,
    plan$threads
  )
  eta <- fit$eta
  capped <- cap <- integer()
  # A log-link model would grow without limit beyond the source.
  if (plan$default_outcome_model && response$kind == "positive") {
    for (j in seq_len(ncol(eta))) {
      cap <- which.max(replace(eta[, j], row_weights[, j] == 0, NA))
      capped <- which(eta[, j] > eta[cap, j])
      eta[capped, j] <- eta[cap, j]
    }
  }
  fitted <- switch(
    response$kind,
    binary = stats::plogis(eta),
    positive = exp(eta),
    signed = eta
  )
  pullback <- function() {
    through_fit <- glm_pullback(fit)
    mean_slope <- switch(
      response$kind,
      binary = fitted * (1 - fitted),
      positive = fitted,
      signed = 1
    )
    function(slope) through_fit(uncap_slope(slope * mean_slope, capped, cap))
  }
  list(fits = list(fit), fitted = fitted, pullback = pullback)
}
