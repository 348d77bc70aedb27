#' @rdname weights_methods
#' @export
weights_discrete <- function() new_method("discrete")

discrete_method <- function() {
  new_weight_method(
    function(options) "discrete ratios",
    discrete_weighter,
    remedy = "Discrete weights need every pattern of the target in the source:
              group numbers with {.fn cut}, or choose another {.arg method}.",
    balances = FALSE
  )
}

# The target's total in a covariate pattern, over the source's.
discrete_weighter <- function(study, design, options, threads) {
  columns <- lapply(matrix_columns(design_matrix(design)), single_precision)
  pattern <- row_patterns(columns, design$rows)
  labelled <- study$rows$labelled
  total <- function(x) cpp_sum_by(x, pattern, max(pattern))[pattern]
  function(row_weights) {
    source <- apply(row_weights * labelled, 2L, total)
    target <- apply(row_weights * !labelled, 2L, total)
    odds <- ifelse(source > 0, target / source, 0)
    new_weighted(
      study,
      odds,
      pullback = function() {
        pull <- drop((!labelled) - labelled * odds) / drop(source)
        each_column(\(slope) total(slope * labelled) * pull)
      },
      unsupported = lapply(matrix_columns(row_weights * (source == 0)), \(x) {
        which(x > 0)
      }),
      withheld = function() {
        sparse_patterns(study, drop(row_weights * odds), total)
      }
    )
  }
}

#' Why patterns with a source row or two allow no interval
#'
#' A pattern of n source rows shows (n - 1) / n of their variance. The target's
#' rows make up for that only where the weights are near 1.
#' @param study A study.
#' @param mass Double, by row: the part of the target that it stands for.
#' @param total A function that sums within patterns.
#' @noRd
sparse_patterns <- function(study, mass, total) {
  labelled <- study$rows$labelled
  mass <- mass * labelled
  lost <- (mass^2 - mass) / total(as.double(labelled))
  if (sum(lost) > 0.2 * sum(mass^2)) {
    reason <- "much of the target rests on patterns with very few source rows"
    list(weighting = reason, doubly_robust = reason)
  }
}
