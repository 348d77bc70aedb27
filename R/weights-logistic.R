#' @rdname weights_methods
#' @export
weights_logistic <- function() new_method("logistic")

logistic_method <- function() {
  new_weight_method(
    function(options) "logistic",
    function(sample, design, options, threads) {
      log_linear_weighter(sample, design, "binomial", threads)
    }
  )
}

#' Odds whose log is linear in the design
#' @param sample A sample.
#' @param design A design.
#' @param distribution String: the solver's name for the loss that fits them.
#' @param threads Integer.
#' @return A weighter.
#' @noRd
log_linear_weighter <- function(sample, design, distribution, threads) {
  in_source <- sample$rows$in_source
  family <- list(distribution = distribution, link = "logit")
  function(row_weights) {
    fit <- fit_glm(design, as.double(in_source), row_weights, family, threads)
    odds <- exp(-fit$eta)
    separated <- lapply(fit$columns, `[[`, "separated")
    # A source row unlike any target row has odds that tend to 0.
    for (j in seq_along(separated)) {
      odds[separated[[j]], j] <- 0
    }
    new_weighted(
      sample,
      odds,
      pullback = function() {
        through_fit <- glm_pullback(fit)
        source_odds <- replace(odds, !in_source, 0)
        function(slope) through_fit(-slope * source_odds)
      },
      unsupported = lapply(separated, function(rows) rows[!in_source[rows]])
    )
  }
}
