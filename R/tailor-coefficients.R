# A tailored GLM's coefficients, and their variance.

#' Each row's influence on each coefficient, through the weights too
#' @param fit From `fit_glm()`, with one column.
#' @param weighting From `weigh_sample()`.
#' @param tailor Number: the power of the weights.
#' @return A matrix, rows by coefficients.
#' @noRd
coefficient_influence <- function(fit, weighting, tailor) {
  sensitivity <- glm_sensitivity(fit)
  through_weights <- weighting$weighted$pullback()
  amount <- row_weights(weighting$sample)
  weights <- drop(weighting$weighted$weights)
  fit_weights <- drop(fit$weights)
  weight_slope <- ifelse(
    weights > 0,
    tailor * fit_weights / weights,
    (tailor == 1) * amount
  )
  gradients <- uncentering(fit$columns[[1L]])
  vapply(
    seq_len(nrow(gradients)),
    function(j) {
      change <- sensitivity(gradients[j, ])
      indirect <- if (tailor > 0) through_weights(change * weight_slope) else 0
      change * fit_weights + amount * indirect
    },
    amount
  )
}

#' Fit the model at one power of the weights, with its sandwich variance
#' @inheritParams finish_learner
#' @return A list: `coefficients` (`NA` if dropped), `vcov`, `df`, the names of
#'   the `infinite` ones, whether it is `saturated`, why its weights leave its
#'   intervals `withheld`, and the `solution` that predicts.
#' @noRd
estimate_coefficients <- function(learner, task, weighting, choice) {
  sample <- task$sample
  design <- task$design
  weights <- row_weights(sample) *
    tailoring_weights(
      weighting$weighted$weights,
      sample$rows$in_source,
      choice$power
    )
  fit <- check_tailored(
    fit_glm(design, task$y, weights, task$family, task$threads)
  )
  column <- fit$columns[[1L]]
  coefficients <- drop(uncentering(column) %*% column$centered)
  coefficients[!seq_along(coefficients) %in% column$kept] <- NA
  infinite <- infinite_coefficients(column, design)
  spread <- influence_variance(
    coefficient_influence(fit, weighting, choice$power),
    sample
  )
  # With a coefficient a row, residuals say nothing about the variance.
  saturated <- length(column$kept) >= effective_size(fit$weights) - 1e-6
  withheld <- if (choice$power > 0) weighting$result$withheld[["weighting"]]
  unknown <- is.na(coefficients) | infinite | saturated | !is.null(withheld)
  spread$vcov[unknown, ] <- spread$vcov[, unknown] <- NA
  dimnames(spread$vcov) <- list(design$names, design$names)
  list(
    coefficients = stats::setNames(coefficients, design$names),
    vcov = spread$vcov,
    df = spread$df,
    infinite = design$names[infinite],
    saturated = saturated,
    withheld = withheld,
    solution = column[c("center", "centered", "null_space")]
  )
}

# Under separation, the coefficients whose drift moves some prediction.
infinite_coefficients <- function(column, design) {
  if (length(column$drift) == 0L) {
    return(logical(length(column$center)))
  }
  sizes <- lapply(design$blocks, function(block) {
    apply(abs(cbind(block)), 2L, max, na.rm = TRUE)
  })
  drift <- drop(uncentering(column) %*% column$drift)
  abs(drift) * c(if (design$intercept) 1, unlist(sizes)) > 1e-3
}
