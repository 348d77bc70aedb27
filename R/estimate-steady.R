#' Cap the weights of the doubly robust estimator's correction
#'
#' One row with an extreme covariate can take most of the weight, and its
#' residual is then most of the correction. The cap is the mean weight times the
#' fourth root of the source's size. It rises without limit, so the estimator
#' stays doubly robust in large samples.
#' @param weights A factor.
#' @param row_weights A matrix, rows by analyses.
#' @param plan A plan.
#' @return A factor; `NULL` if no weight is over the cap.
#' @noRd
steady_weights <- function(weights, row_weights, plan) {
  multiple <- cap_multiple(plan$study)
  totals <- cpp_column_dots(row_weights, plan$in_source)
  means <- cpp_column_dots(row_weights, weights$values) / totals
  capped <- cpp_above(weights$values, multiple * means)
  if (length(capped$rows) == 0L) {
    return(NULL)
  }
  steady <- weights$values
  steady[cbind(capped$rows, capped$columns)] <- multiple * means[capped$columns]
  pullback <- function() {
    through_weights <- weights$pullback()
    over <- replace(numeric(length(steady)), capped$rows, 1)
    # The mean's derivatives, in each row's weight and in its row weight.
    share <- multiple / totals * plan$in_source
    in_weight <- share * drop(row_weights)
    in_row_weight <- share * (drop(weights$values) - means)
    function(slope) {
      in_cap <- column_totals(slope, over)
      through_weights(
        slope * (1 - over) + outer_like(slope, in_weight, in_cap)
      ) +
        outer_like(slope, in_row_weight, in_cap)
    }
  }
  list(values = steady, pullback = once(pullback), capped = length(capped$rows))
}

cap_multiple <- function(study) source_size(study)^0.25
