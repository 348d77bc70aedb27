#' @rdname learners
#' @export
learner_gam <- function(..., grid = NULL) {
  rlang::check_installed("mgcv", "for additive models.")
  new_learner("gam", list(...), grid, c("k", "gamma", "select"))
}

gam_learner <- function() {
  matrix_learner("additive model", fit_gam, predict_gam, offsets = TRUE)
}

# Only the bases and coefficients are kept: mgcv's own object holds every row.
fit_gam <- function(rows, options) {
  table <- as.data.frame(numbered_columns(rows$x))
  distinct <- lengths(lapply(table, unique))
  smooth <- distinct >= 10L
  k <- pmin(options$k %||% 8L, distinct, nrow(table) %/% (5L * sum(smooth)))
  smooth <- smooth & k >= 3L
  linear <- which(!smooth & distinct > 1L)
  terms <- c(
    "1",
    names(table)[linear],
    sprintf("s(%s, bs = 'cr', k = %d)", names(table)[smooth], k[smooth])
  )
  table[c("y", "w", "o")] <- list(rows$y, rows$weights, rows$offset %||% 0)
  options$k <- NULL
  # bam() with binned covariates is several times faster, but needs a smooth.
  options$discrete <- any(smooth)
  fitter <- if (any(smooth)) mgcv::bam else mgcv::gam
  fit <- rlang::inject(fitter(
    stats::reformulate(c(terms, "offset(o)"), "y"),
    r_family(rows$family),
    table,
    weights = !!quote(w),
    !!!options
  ))
  list(linear = linear, smooths = fit$smooth, coefficients = stats::coef(fit))
}

predict_gam <- function(fit, x, offset, family) {
  table <- as.data.frame(numbered_columns(x))
  bases <- lapply(fit$smooths, mgcv::PredictMat, table)
  columns <- do.call(cbind, c(list(1, x[, fit$linear, drop = FALSE]), bases))
  inverse_link(drop(columns %*% fit$coefficients) + (offset %||% 0), family)
}
