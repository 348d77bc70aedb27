# Fitting the tailored model, and the variance of its coefficients.

#' Check `family`, or leave it to the outcome
#' @param family As in `glm()`, or `NULL`.
#' @return A list of `distribution` and `link`, or `NULL`.
#' @noRd
check_family <- function(family) {
  if (is.null(family)) {
    return(NULL)
  }
  known <- c(names(glm_links), "quasibinomial", "quasipoisson")
  if (rlang::is_string(family, known)) {
    family <- getExportedValue("stats", family)
  }
  if (is.function(family)) {
    family <- with_cause(family(), "argument", "{.arg family} is not a family.")
  }
  checked <- if (inherits(family, "family")) glm_family(family)
  if (is.null(checked)) {
    refuse_argument(
      "family",
      paste(
        "gaussian, binomial, poisson or Gamma, with a link listed in",
        "?transport_model"
      )
    )
  }
  checked
}

#' @param family From `check_family()`.
#' @param sample A sample with its outcome.
#' @return The family, or the outcome's default, once the outcome fits it.
#' @noRd
settle_family <- function(family, sample) {
  outcome <- sample$outcome
  family <- family %||%
    glm_family(if (outcome$binary) stats::binomial() else stats::gaussian())
  y <- sample$rows$y[sample$rows$in_source]
  problem <- switch(
    family$distribution,
    binomial = if (all(y == y[1L])) "both events and non-events",
    poisson = if (any(y < 0) || all(y == 0)) "values of 0 or more, not all 0",
    Gamma = if (any(y <= 0)) "values above 0"
  )
  if (!is.null(problem)) {
    refuse("outcome", c(
      "A {family$distribution} model needs {problem}, but
       {.field {outcome$label}} in the source runs from {min(y)} to {max(y)}.",
      i = "Check the outcome's coding, or choose another {.arg family}."
    ))
  }
  family
}

#' The weights of the tailored fit, per unit of row weight
#'
#' Source rows unlike any target row keep a vanishing weight. It moves no other
#' coefficient, and lets a level that only the source has be estimated.
#' @param weights A matrix from a weighter.
#' @param in_source Logical, by row.
#' @param tailor Number: the power of the weights.
#' @noRd
tailoring_weights <- function(weights, in_source, tailor) {
  powered <- weights^tailor
  floor <- 1e-11 * colMeans(powered[in_source, , drop = FALSE])
  in_source * (powered + (weights == 0) * rep(floor, each = nrow(weights)))
}

#' @param sample A sample with its outcome.
#' @param design The design of the model's terms.
#' @param weights A matrix from a weighter.
#' @param row_weights The matrix that the weighter was given.
#' @param spec A list with `family`, `tailor` and `threads`.
#' @return A fit, from `fit_glm()`.
#' @noRd
fit_tailored <- function(sample, design, weights, row_weights, spec) {
  per_row <- tailoring_weights(weights, sample$rows$in_source, spec$tailor)
  fit <- fit_glm(
    design,
    sample$rows$y,
    row_weights * per_row,
    spec$family,
    spec$threads
  )
  check_converged(
    fit,
    "model",
    paste(
      "Its best fit may lie at the edge of what the link allows. Use the",
      "family's default link, or fewer terms."
    )
  )
}

#' Each row's influence on each coefficient, through the weights too
#' @param fit From `fit_tailored()`, with one column.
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
  weight_slope <- ifelse(weights > 0, tailor * fit_weights / weights, 0)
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
#' @inheritParams coefficient_influence
#' @inheritParams fit_tailored
#' @return A list: `coefficients` (`NA` if dropped), `vcov`, `df`, the names of
#'   the `infinite` ones, whether it is `saturated`, and the `solution` that
#'   predicts.
#' @noRd
estimate_coefficients <- function(weighting, design, spec) {
  sample <- weighting$sample
  fit <- fit_tailored(
    sample,
    design,
    weighting$weighted$weights,
    cbind(row_weights(sample)),
    spec
  )
  column <- fit$columns[[1L]]
  coefficients <- drop(uncentering(column) %*% column$centered)
  coefficients[!seq_along(coefficients) %in% column$kept] <- NA
  infinite <- infinite_coefficients(column, design)
  spread <- influence_variance(
    coefficient_influence(fit, weighting, spec$tailor),
    sample
  )
  # With a coefficient a row, residuals say nothing about the variance.
  saturated <- length(column$kept) >= effective_size(fit$weights) - 1e-6
  unknown <- is.na(coefficients) | infinite | saturated
  spread$vcov[unknown, ] <- spread$vcov[, unknown] <- NA
  dimnames(spread$vcov) <- list(design$names, design$names)
  list(
    coefficients = stats::setNames(coefficients, design$names),
    vcov = spread$vcov,
    df = spread$df,
    infinite = design$names[infinite],
    saturated = saturated,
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
