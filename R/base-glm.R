# The R face of the C++ GLM solver, which fits the participation model, the
# outcome models and the tailored model.

glm_links <- list(
  gaussian = c("identity", "log", "inverse"),
  binomial = c("logit", "probit", "cloglog", "cauchit", "log", "identity"),
  poisson = c("log", "identity", "sqrt"),
  Gamma = c("inverse", "log", "identity")
)

#' @param family An R family object.
#' @return A list of `distribution` and `link`, or `NULL` if the solver lacks
#'   them. Standard errors never use the dispersion, so quasi families are their
#'   parents.
#' @noRd
glm_family <- function(family) {
  distribution <- sub("quasi", "", family$family, fixed = TRUE)
  if (family$link %in% unlist(glm_links[distribution])) {
    list(distribution = distribution, link = family$link)
  }
}

#' Fit one GLM for each column of weights
#' @param design A design.
#' @param y Double, by row.
#' @param weights A double matrix, rows by fits.
#' @param family A list of `distribution` and `link`.
#' @param threads Integer.
#' @return A list: `columns` (each as `GlmFit` in `src/core/glm.h`); the inputs;
#'   and, for one column, a function giving each row's `score`.
#' @noRd
solve_glm <- function(design, y, weights, family, threads) {
  columns <- cpp_fit_glm(design, y, weights, family, threads)
  list(
    columns = columns,
    design = design,
    y = y,
    weights = weights,
    family = family,
    score = once(\() cpp_glm_score(design, columns[[1L]], y, weights, family))
  )
}

#' @inheritParams solve_glm
#' @return As `solve_glm()`, with `eta`: rows by fits, `NaN` where one failed.
#' @noRd
fit_glm <- function(design, y, weights, family, threads) {
  fit <- solve_glm(design, y, weights, family, threads)
  fit$eta <- cpp_glm_links(design, fit$columns, threads)
  fit
}

#' @param fit From `fit_glm()`.
#' @param role String naming the model.
#' @param remedy String.
#' @noRd
check_converged <- function(fit, role, remedy) {
  for (column in fit$columns) {
    if (!column$converged) {
      refuse("convergence", c("The {role} did not converge.", i = "{remedy}"))
    }
  }
  invisible(fit)
}

#' @param column One of a fit's `columns`.
#' @param design A design with the fit's columns.
#' @return The linear predictor, by row.
#' @noRd
glm_eta <- function(column, design) {
  eta <- cpp_design_product(design, column$center, column$centered)
  if (is.null(design$offset)) eta else eta + design$offset
}

inverse_link <- function(eta, family) {
  if (length(eta) == 0L || family$link == "identity") {
    return(eta)
  }
  stats::make.link(family$link)$linkinv(eta)
}

#' The matrix that turns centred coefficients into the usual ones
#' @inheritParams glm_eta
#' @noRd
uncentering <- function(column) {
  map <- diag(length(column$center))
  map[1L, ] <- map[1L, ] - column$center
  map
}

#' @inheritParams glm_eta
#' @return The usual coefficients; `NA` for a column that was dropped.
#' @noRd
glm_coefficients <- function(column) {
  coefficients <- column$centered
  coefficients[1L] <- coefficients[1L] - sum(column$center * coefficients)
  coefficients[match(seq_along(coefficients), column$kept, 0L) == 0L] <- NA
  coefficients
}

#' Rows whose prediction needs a coefficient that the fit could not estimate
#' @inheritParams glm_eta
#' @return Integer positions.
#' @noRd
unidentified_rows <- function(column, design) {
  rows <- NULL
  for (j in seq_len(dim(column$null_space)[2L])) {
    direction <- column$null_space[, j]
    distance <- cpp_design_product(design, column$center, direction)
    rows <- union(rows, which(abs(distance) > 1e-4))
  }
  rows
}

#' How a function of the coefficients responds to each row's weight
#' @param fit From `solve_glm()` or `fit_glm()`, with one column.
#' @return A function of that function's gradient in the centred coefficients,
#'   giving its derivative by row.
#' @noRd
glm_sensitivity <- function(fit) {
  column <- fit$columns[[1L]]
  score <- fit$score()
  function(gradient) cpp_glm_leverage(fit$design, column, gradient, score)
}

glm_basis <- function(fit) {
  x <- fit$design
  column_basis(x$blocks, x$rows, x$intercept, fit$columns[[1L]]$center)
}

#' Carry derivatives in the linear predictors back to the fit's weights
#' @param fit From `solve_glm()` or `fit_glm()`, with one column.
#' @return A function from one double vector by row, or one form, to the other.
#' @noRd
glm_pullback <- function(fit) {
  column <- fit$columns[[1L]]
  score <- fit$score()
  basis <- glm_basis(fit)
  function(slope) {
    form <- as_form(if (is_form(slope)) slope else cbind(as.double(slope)))
    gradient <- form_crossprod(list(form_term(basis, NULL, NULL)), form)
    step <- column$root %*% crossprod(column$root, gradient)
    change <- with_terms(
      form,
      list(form_term(basis, step, seq_len(form$width), list(score)))
    )
    if (is_form(slope)) change else drop(form_values(change))
  }
}
