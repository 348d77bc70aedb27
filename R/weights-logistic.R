#' @rdname weights_methods
#' @export
weights_logistic <- function() new_method("logistic")

logistic_method <- function() {
  new_weight_method(
    function(options) "logistic",
    function(study, design, options, threads) {
      log_linear_weighter(study, design, "binomial", threads)
    }
  )
}

#' Odds whose log is linear in the design
#' @param study A study.
#' @param design A design.
#' @param distribution String: the solver's name for the loss that fits them.
#' @param threads Integer.
#' @return A weighter, which gives its `fit` too.
#' @noRd
log_linear_weighter <- function(study, design, distribution, threads) {
  labelled <- study$rows$labelled
  family <- list(distribution = distribution, link = "logit")
  member <- source_span(study)
  own <- as.double(is_nested(study))
  function(row_weights) {
    fit <- solve_glm(design, member, row_weights, family, threads)
    odds <- function(rows, own) {
      cpp_glm_odds(design, fit$columns, rows, own, threads)
    }
    weights <- odds(source_size(study), own)
    weighted <- new_weighted(
      study,
      weights = weights,
      anywhere = function() odds(design$rows, 0),
      pullback = function() {
        through_fit <- glm_pullback(fit)
        odds <- if (own == 0) weights else weights - member
        function(slope) -through_fit(slope * odds)
      },
      unsupported = lapply(fit$columns, function(column) {
        column$separated[!labelled[column$separated]]
      })
    )
    c(weighted, list(fit = fit))
  }
}
