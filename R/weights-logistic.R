#' Weights from a logistic model of being in the source
#'
#' Inverse odds for separate samples; inverse probabilities, which are one more,
#' for a nested design.
#' @inheritParams weight_methods
#' @noRd
weights_logistic <- function(sample, design, threads) {
  in_source <- sample$rows$in_source
  family <- list(distribution = "binomial", link = "logit")
  function(row_weights) {
    fit <- fit_glm(design, as.double(in_source), row_weights, family, threads)
    odds <- exp(-fit$eta)
    unsupported <- lapply(fit$columns, function(column) {
      column$separated[!in_source[column$separated]]
    })
    # A source row unlike any target row has odds that tend to 0.
    for (j in seq_along(fit$columns)) {
      odds[fit$columns[[j]]$separated, j] <- 0
    }
    anywhere <- odds + sample$nested
    odds[!in_source, ] <- 0
    list(
      weights = odds + sample$nested * in_source,
      anywhere = anywhere,
      unsupported = unsupported,
      pullback = function() {
        through_fit <- glm_pullback(fit)
        function(slope) through_fit(-slope * odds)
      }
    )
  }
}
