# A tailored model's coefficients, and their variance.

#' @param weighting From `weigh_study()`.
#' @param power Number: the power of the weights.
#' @return The weights of the final fit, as one column.
#' @noRd
fitting_weights <- function(weighting, power) {
  cpp_tailoring_weights(
    weighting$weighted$weights,
    source_size(weighting$study),
    power,
    row_weights(weighting$study)
  )
}

#' Each row's influence on each coefficient, through the weights too
#' @param change A function of a coefficient's position: its derivative in each
#'   row's fitting weight.
#' @param count Number of coefficients.
#' @param fit_weights Double, by row.
#' @inheritParams fitting_weights
#' @return A matrix, rows by coefficients.
#' @noRd
coefficient_influence <- function(
  change,
  count,
  fit_weights,
  weighting,
  power
) {
  through_weights <- if (power > 0) {
    weighting$weighted$pullback()
  } else {
    held_fixed()
  }
  amount <- row_weights(weighting$study)
  weights <- drop(weighting$weighted$weights)
  weight_slope <- power * fit_weights / weights
  weight_slope[weights == 0] <- (power == 1) * amount[weights == 0]
  influence <- function(j) {
    direct <- change(j)
    direct * fit_weights + amount * through_weights(direct * weight_slope)
  }
  vapply(seq_len(count), influence, amount)
}

#' Fit a GLM at one power of the weights, with its sandwich variance
#' @inheritParams finish_learner
#' @return As `summarise_coefficients()`.
#' @noRd
estimate_coefficients <- function(learner, task, weighting, choice) {
  design <- task$design
  weights <- fitting_weights(weighting, choice$power) * weighting$seen
  fit <- solve_glm(design, task$y, weights, task$family, task$threads)
  column <- check_tailored(fit)$columns[[1L]]
  summarise_coefficients(
    `names<-`(glm_coefficients(column), design$names),
    glm_influence(fit, weighting, choice$power),
    infinite = infinite_coefficients(column, design),
    lone = lone_coefficients(column, design, weights),
    # With a coefficient a row, residuals say nothing about the variance.
    saturated = length(column$kept) >= cpp_effective_size(weights) - 1e-6,
    solution = column[c("center", "centered", "null_space")],
    weighting,
    choice
  )
}

glm_influence <- function(fit, weighting, power) {
  gradients <- uncentering(fit$columns[[1L]])
  sensitivity <- glm_sensitivity(fit)
  coefficient_influence(
    function(j) sensitivity(gradients[j, ]),
    dim(gradients)[1L],
    drop(fit$weights),
    weighting,
    power
  )
}

lone_coefficients <- function(column, design, weights) {
  gradients <- uncentering(column)
  lone <- logical(length(column$center))
  for (j in seq_along(lone)) {
    pull <- cpp_glm_leverage(design, column, gradients[j, ], weights)
    lone[j] <- rests_on_one_row(pull)
  }
  lone
}

#' @param coefficients Named doubles; `NA` if dropped.
#' @param influence From `coefficient_influence()`.
#' @param infinite,lone Logical, by coefficient.
#' @param saturated Flag: whether the rows are too few for any variance.
#' @param solution What predicts.
#' @param choice As in `fit_tailored()`. If it is `brief`, no variance is
#'   computed.
#' @inheritParams fitting_weights
#' @return A list of those, with `vcov`, `df`, and why the weights leave the
#'   intervals `withheld`.
#' @noRd
summarise_coefficients <- function(
  coefficients,
  influence,
  infinite,
  lone,
  saturated,
  solution,
  weighting,
  choice
) {
  if (!is.null(choice$brief)) {
    return(list(
      coefficients = coefficients,
      infinite = names(coefficients)[infinite],
      solution = solution
    ))
  }
  spread <- influence_variance(influence, weighting$study)
  withheld <- if (choice$power > 0) weighting$result$withheld[["weighting"]]
  unknown <- is.na(coefficients) |
    infinite |
    lone |
    saturated |
    !is.null(withheld)
  spread$vcov[unknown, ] <- spread$vcov[, unknown] <- NA
  dimnames(spread$vcov) <- list(names(coefficients), names(coefficients))
  list(
    coefficients = coefficients,
    vcov = spread$vcov,
    df = spread$df,
    infinite = names(coefficients)[infinite],
    lone = names(coefficients)[lone & !infinite & !saturated],
    saturated = saturated,
    withheld = withheld,
    sampling_cost = sampling_cost(influence, weighting$study),
    solution = solution
  )
}

# Such a row is fitted exactly, so its residual hides the coefficient's error.
rests_on_one_row <- function(pull) {
  identical(max(cpp_extremes(pull)^2) > 0.8 * cpp_dot(pull, pull), TRUE)
}

# Under separation, the coefficients whose drift moves some prediction.
infinite_coefficients <- function(column, design) {
  if (length(column$drift) == 0L) {
    return(logical(length(column$center)))
  }
  sizes <- lapply(design$blocks, function(block) {
    x <- design_matrix(new_design(list(block), design$rows))
    apply(abs(x), 2L, max, na.rm = TRUE)
  })
  drift <- drop(uncentering(column) %*% column$drift)
  abs(drift) * c(if (design$intercept) 1, unlist(sizes)) > 1e-3
}
