# A fit whose linear predictor is a sum of one effect for each variable. For
# many rows, predict() spends nearly all its time and memory on a model matrix
# that such a fit does not need.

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
  class(model)[1L] %in%
    c("lm", "glm", "coxph") &&
    all(
      identical(distinct(attr(model$terms, "order")), 1L),
      is.null(model[["offset"]]),
      !is.na(model$coefficients),
      !duplicated(names(model$coefficients))
    )
}

#' @inheritParams linear_predictor
#' @return The sum of the effects; `NULL` unless it agrees with `link()` in rows
#'   that show every level.
#' @noRd
additive_predictor <- function(model, frame, link) {
  terms <- stats::delete.response(model$terms)
  values <- stats::model.frame(terms, frame, na.action = stats::na.pass)
  values <- .subset(values, apply(attr(terms, "factors") > 0L, 2L, which))
  blocks <- Map(effect_block, values, as.list(model$xlevels)[names(values)])
  if (any(lengths(blocks) == 0L)) {
    return(NULL)
  }
  shown <- lapply(Filter(is.list, blocks), `[[`, "rows")
  rows <- c(spread_rows(vec_size(frame), 50L), unlist(shown, use.names = FALSE))
  few <- vec_slice(frame, rows)
  known <- link(few)
  x <- suppressWarnings(new_model_matrix(model, few)$x)
  if (!all(names(model$coefficients) %in% colnames(x))) {
    return(NULL)
  }
  slopes <- block_slopes(blocks, model, x, rows)
  eta <- cpp_design_product(
    new_design(blocks, vec_size(frame)),
    0 * slopes,
    slopes
  )
  if (isTRUE(all(abs(eta[rows] - known) <= 1e-10 * max(abs(known))))) eta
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
#' @inheritParams linear_predictor
#' @return Double: the constant, and then a slope for each column of the blocks.
#' @noRd
block_slopes <- function(blocks, model, x, rows) {
  # A Cox model has none for its strata, and is centred for its constant.
  slopes <- replace(
    numeric(ncol(x)),
    match(names(model$coefficients), colnames(x)),
    model$coefficients
  )
  term <- attr(x, "assign")
  constant <- sum(slopes[term == 0L]) -
    sum(model[["means"]] * model$coefficients)
  each <- function(block, own) {
    if (is.list(block)) {
      x[match(block$rows, rows), term == own, drop = FALSE] %*%
        slopes[term == own]
    } else {
      slopes[term == own]
    }
  }
  c(constant, unlist(Map(each, blocks, seq_along(blocks)), use.names = FALSE))
}
