# A fit whose linear predictor is a sum of one effect for each variable. For many
# rows, predict() spends nearly all its time and memory on a model matrix that
# such a fit does not need.

#' @param model An `lm`, `glm` or `coxph` fit.
#' @param frame A data frame.
#' @param link A function of a data frame: the model's own linear predictor.
#' @return `link(frame)`.
#' @noRd
linear_predictor <- function(model, frame, link) {
  quick <- if (vec_size(frame) >= 5000L && is_additive(model)) {
    additive_predictor(model, frame, link)
  }
  quick %||% link(frame)
}

is_additive <- function(model) {
  coefficients <- model$coefficients
  class(model)[1L] %in%
    c("lm", "glm", "coxph") &&
    all(attr(model$terms, "order") == 1L) &&
    is.null(model[["offset"]]) &&
    length(attr(model$terms, "order")) > 0L &&
    !anyNA(coefficients) &&
    !anyDuplicated(names(coefficients))
}

#' @inheritParams linear_predictor
#' @return The sum of the effects; `NULL` unless it agrees with `link()` in rows
#'   that show every level.
#' @noRd
additive_predictor <- function(model, frame, link) {
  terms <- stats::delete.response(model$terms)
  values <- stats::model.frame(terms, frame, na.action = stats::na.pass)
  values <- .subset(values, apply(attr(terms, "factors") > 0L, 2L, which))
  blocks <- Map(
    effect_block,
    values,
    model$xlevels[names(values)] %||% list(NULL)
  )
  if (any(lengths(blocks) == 0L)) {
    return(NULL)
  }
  shown <- lapply(Filter(is.list, blocks), `[[`, "rows")
  rows <- c(spread_rows(vec_size(frame), 50L), unlist(shown, use.names = FALSE))
  few <- vec_slice(frame, rows)
  known <- as.vector(suppressWarnings(link(few)))
  x <- suppressWarnings(new_model_matrix(model, few)$x)
  if (!all(names(model$coefficients) %in% colnames(x))) {
    return(NULL)
  }
  slopes <- block_slopes(blocks, x, model$coefficients, rows)
  design <- new_design(blocks, vec_size(frame))
  sum_in <- \(design, constant) {
    cpp_design_product(
      design,
      numeric(1L + length(slopes)),
      c(constant, slopes)
    )
  }
  own <- sum_in(new_design(slice_blocks(blocks, rows), length(rows)), 0)
  # An intercept, or a Cox model's centring.
  constant <- stats::median(known - own)
  agrees <- all(abs(own + constant - known) <= 1e-12 * max(abs(c(own, known))))
  if (isTRUE(agrees)) sum_in(design, constant)
}

#' @param x A variable of the model frame.
#' @param levels Its levels in the fit, or `NULL`.
#' @return A block. A category's has the first of the `rows` with each of its
#'   levels; it is `NULL` if some row has none of them.
#' @noRd
effect_block <- function(x, levels) {
  if (!is_category(x)) {
    return(`storage.mode<-`(unclass(x), "double"))
  }
  codes <- if (is.logical(x)) x + 1L else unclass(as_factor(x, levels %||% NA))
  if (!anyNA(codes)) {
    rows <- cpp_first_rows(codes, max(length(levels), 2L))
    c(indicator_block(codes, codes[rows]), list(rows = rows))
  }
}

#' @param blocks From `effect_block()`, by term.
#' @param x The model matrix of some `rows`.
#' @param coefficients The fit's. Strata have none.
#' @return Double, by column of the blocks.
#' @noRd
block_slopes <- function(blocks, x, coefficients, rows) {
  slopes <- replace(
    coefficients[colnames(x)],
    !colnames(x) %in% names(coefficients),
    0
  )
  each <- function(block, term) {
    own <- attr(x, "assign") == term
    if (is.list(block)) {
      x[match(block$rows, rows), own, drop = FALSE] %*% slopes[own]
    } else {
      slopes[own]
    }
  }
  unlist(Map(each, blocks, seq_along(blocks)), use.names = FALSE)
}
