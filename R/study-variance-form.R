# Sums over independent rows, of influence values that are held as a form.

#' @param form A form with a row for each unit.
#' @param counts Double: the units that each row stands for.
#' @param covary Flag: whether covariances are wanted, or else left at 0.
#' @return A list of `vcov` and `df`, as `influence_variance()`.
#' @noRd
form_variance <- function(form, counts, covary) {
  if (!cpp_all_one(counts)) {
    form <- form * (1 / sqrt(counts))
    counts <- 1 / counts
  }
  parts <- separate_parts(form)
  spread <- matrix(0, 2L, form$width)
  vcov <- matrix(0, form$width, form$width)
  whole <- Find(\(part) is.null(part$rows), parts)
  for (part in parts) {
    own <- part$form
    spread[, part$columns] <- form_spread(
      own,
      if (is.null(part$rows)) counts else counts[part$rows]
    )
    if (covary && form$width > 1L) {
      beside <- if (!is.null(part$rows)) whole
      columns <- c(part$columns, beside$columns)
      if (!is.null(beside)) {
        own <- bind_columns(list(own, form_rows(beside$form, part$rows)))
      }
      products <- form_products(own, length(part$columns))
      vcov[part$columns, columns] <- products
      vcov[columns, part$columns] <- t(products)
    }
  }
  # These keep their digits where terms cancel, as they do in a perfect score.
  diag(vcov) <- spread[1L, ]
  list(vcov = vcov, df = replace(spread[2L, ], spread[1L, ] == 0, Inf))
}

#' @param form A form.
#' @param weights Double, by row: the share that one unit is of it.
#' @return A matrix: each column's sum of squares, and their effective number.
#' @noRd
form_spread <- function(form, weights) {
  coefficients <- form_coefficients(form)
  powers <- \(x) cpp_form_powers(form$terms, x, weights, form$threads)
  sums <- powers(coefficients)
  variance <- sums[1L, ]
  # Fourth powers of such sizes are out of a double's range.
  extreme <- which(variance > 0 & abs(log10(variance)) > 100)
  if (length(extreme) > 0L) {
    unit <- rep(sqrt(variance[extreme]), each = nrow(coefficients))
    sums[, extreme] <- powers(coefficients[, extreme, drop = FALSE] / unit)
  }
  rbind(variance, sums[1L, ]^2 / sums[2L, ], deparse.level = 0L)
}

# Parts that share no column, and no row but with the whole.
separate_parts <- function(form) {
  parts <- form_parts(form)
  shared <- function(name) max(tabulate(unlist(field_of(parts, name)))) > 1L
  if (length(parts) > 1L && (shared("columns") || shared("rows"))) {
    return(form_parts(as_form(as.matrix(form), form$threads)))
  }
  parts
}

# The first `count` rows of `crossprod(form)`.
form_products <- function(form, count) {
  coefficients <- form_coefficients(form)
  gram <- cpp_form_gram(form$terms, form$height, form$threads)
  left <- matrix_product(gram, coefficients[, seq_len(count), drop = FALSE])
  matrix_product(t(left), coefficients)
}

# `x %*% y`, by the core, which skips the zeros of `y`.
matrix_product <- function(x, y) {
  if (length(y) < 1000L) {
    return(x %*% y)
  }
  term <- form_term(column_basis(list(x), nrow(x), FALSE), NULL, NULL)
  cpp_form_values(list(term), nrow(x), y, 1L)
}
