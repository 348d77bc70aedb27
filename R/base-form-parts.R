# Taking forms apart, and putting them together.

#' @param form A form, or `NULL`.
#' @param columns Integer positions, with no repeats.
#' @noRd
form_columns <- function(form, columns) {
  pick <- function(term) {
    places <- match(term$columns, columns)
    kept <- !is.na(places)
    if (any(kept)) {
      term$columns <- places[kept]
      term$coefficients <- term$coefficients[, kept, drop = FALSE]
      term
    }
  }
  terms <- lapply(form$terms, pick)
  with_terms(form, terms[lengths(terms) > 0L], length(columns))
}

#' Set forms among the columns, and perhaps the rows, of a larger one
#' @param forms A list of forms.
#' @param columns,rows Lists, by form, of its positions in the result. `NULL`
#'   stands for all the rows.
#' @param height Number of rows.
#' @noRd
place_forms <- function(forms, columns, rows = NULL, height = NULL) {
  place <- function(form, columns, rows) {
    lapply(form$terms, function(term) {
      term$columns <- columns[term$columns]
      term$rows <- rows %||% term$rows
      term
    })
  }
  terms <- Map(place, forms, columns, rows %||% list(NULL))
  new_form(
    unlist(terms, FALSE, FALSE),
    height %||% forms[[1L]]$height,
    sum(lengths(columns)),
    forms[[1L]]$threads
  )
}

# cbind(), for forms or for matrices.
bind_columns <- function(parts) {
  if (!is_form(parts[[1L]])) {
    return(do.call(cbind, parts))
  }
  widths <- vapply(parts, `[[`, 0, "width")
  place_forms(parts, split(seq_len(sum(widths)), rep(seq_along(parts), widths)))
}

# `x[, columns]`, for a form or a matrix, or `NULL`.
pick_columns <- function(x, columns) {
  if (is_form(x)) {
    form_columns(x, columns)
  } else if (!is.null(x)) {
    x[, columns, drop = FALSE]
  }
}

#' @param form A form.
#' @return A list with an element for each set of `rows` that its terms lie in
#'   (`NULL` for all): the `columns` that they add to, and their own `form`.
#' @noRd
form_parts <- function(form) {
  rows <- field_of(form$terms, "rows")
  if (all(lengths(rows) == 0L)) {
    return(list(list(columns = seq_len(form$width), form = form)))
  }
  group <- vctrs::vec_group_id(rows)
  part <- function(terms) {
    rows <- terms[[1L]]$rows
    columns <- distinct(unlist(field_of(terms, "columns")))
    for (j in seq_along(terms)) {
      terms[[j]]$rows <- NULL
      terms[[j]]$columns <- match(terms[[j]]$columns, columns)
    }
    height <- if (is.null(rows)) form$height else length(rows)
    own <- new_form(terms, height, length(columns), form$threads)
    list(rows = rows, columns = columns, form = own)
  }
  lapply(unname(split(form$terms, group)), part)
}

#' @param form A form whose terms have no `rows` of their own.
#' @param rows Integer positions, in increasing order.
#' @return A form of those rows alone.
#' @noRd
form_rows <- function(form, rows) {
  take <- function(term) {
    basis <- term$basis
    last <- min(basis$rows, lengths(term$scales), form$height)
    within <- if (all(rows[length(rows)] <= last)) rows else rows[rows <= last]
    if (length(within) == 0L) {
      return(NULL)
    }
    basis <- if (is.null(basis$bin)) {
      blocks <- slice_blocks(basis$blocks, within)
      replace(
        basis,
        c("blocks", "rows", "scales"),
        list(blocks, length(within), NULL)
      )
    } else {
      bin_basis(basis$bin[within], basis$width)
    }
    scale <- Reduce(`*`, lapply(term$scales, `[`, within))
    scales <- if (!is.null(scale)) list(scale)
    form_term(basis, term$coefficients, term$columns, scales)
  }
  new_form(
    Filter(length, lapply(form$terms, take)),
    length(rows),
    form$width,
    form$threads
  )
}

#' @param form Any form.
#' @param rows Integer positions, in increasing order.
#' @return A form of those rows, which holds nothing of the rest.
#' @noRd
slice_form <- function(form, rows) {
  parts <- form_parts(form)
  place <- once(\() replace(integer(form$height), rows, seq_along(rows)))
  places <- own <- vector("list", length(parts))
  for (j in seq_along(parts)) {
    taken <- rows
    if (!is.null(parts[[j]]$rows)) {
      found <- place()[parts[[j]]$rows]
      taken <- which(found > 0L)
      places[[j]] <- found[taken]
    }
    own[[j]] <- form_rows(parts[[j]]$form, taken)
  }
  placed <- place_forms(own, field_of(parts, "columns"), places, length(rows))
  with_terms(placed, placed$terms, form$width)
}

# A few columns are quicker to use again, and smaller, as they are.
compact_form <- function(form) {
  if (form$width > 16L) {
    return(form)
  }
  as_form(form_values(form, trim = TRUE), form$threads, form$height)
}
