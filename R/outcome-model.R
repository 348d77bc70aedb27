# Regressions of a response on the covariates, fitted in the source and used in
# the target.

response_families <- list(
  binary = list(distribution = "binomial", link = "logit"),
  positive = list(distribution = "poisson", link = "log"),
  signed = list(distribution = "gaussian", link = "identity")
)

#' @param response A response.
#' @param design The outcome model's design.
#' @param row_weights A matrix, rows by analyses; 0 outside the source.
#' @param bounded Flag: keep a log-link model within the values that it takes in
#'   the source. It would otherwise grow without limit beyond them.
#' @param threads Integer.
#' @return A list: the `fit`, `fitted` (rows by analyses), and `pullback()`,
#'   which for one analysis makes the function that turns derivatives in
#'   `fitted` into derivatives in the row weights.
#' @noRd
fit_outcome_model <- function(response, design, row_weights, bounded, threads) {
  family <- response_families[[response$kind]]
  fit <- fit_glm(design, response$values, row_weights, family, threads)
  eta <- fit$eta
  capped <- cap <- integer()
  if (bounded && response$kind == "positive") {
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
  list(fit = fit, fitted = fitted, pullback = pullback)
}
