# From columns to design matrices. An encoding is learnt once (levels, knots,
# centres) and then gives any rows the same columns.

#' @param formula A frozen one-sided formula.
#' @param frame A data frame: the rows to learn from.
#' @return An encoding: a list of `terms`, `levels` and `ordered`.
#' @noRd
learn_encoding <- function(formula, frame) {
  parsed <- parse_formula(formula)
  terms <- parsed$terms
  environment(terms) <- attr(formula, ".Environment")
  values <- term_values(terms, frame, parsed)
  check_design_size(terms, values, vec_size(frame))
  terms <- freeze_bases(terms, values)
  if (are_numbers(values)) {
    return(list(terms = terms, levels = values[0L], ordered = character()))
  }
  categories <- values[vapply(values, is_category, TRUE)]
  list(
    terms = terms,
    levels = lapply(categories, function(x) {
      if (is.logical(x)) c("FALSE", "TRUE") else levels(as_factor(x))
    }),
    ordered = names(categories)[vapply(categories, is.ordered, TRUE)]
  )
}

#' @param terms A terms object.
#' @param values From `term_values()`.
#' @return The terms, in which `poly()`, `scale()` and splines remember what
#'   they learnt from those values.
#' @noRd
freeze_bases <- function(terms, values) {
  frozen <- attr(terms, "variables")
  for (j in seq_along(values)) {
    if (is.call(frozen[[j + 1L]])) {
      frozen[[j + 1L]] <- stats::makepredictcall(values[[j]], frozen[[j + 1L]])
    }
  }
  attr(terms, "predvars") <- frozen
  terms
}

is_category <- function(x) is_text(x) || (is.logical(x) && is.null(dim(x)))

# Whether every one makes a single column of a design as it is.
are_numbers <- function(values) {
  for (x in values) {
    if (!is.double(x) || !is.null(attr(x, "dim"))) {
      return(FALSE)
    }
  }
  TRUE
}

# The columns of model.frame(), which takes longer than a small fit does.
term_values <- function(terms, frame, parsed = parse_formula(terms)) {
  code <- attr(terms, "predvars") %||% attr(terms, "variables")
  values <- parsed$variables
  for (j in seq_along(values)) {
    values[[j]] <- evaluate_term(code[[j + 1L]], frame, environment(terms))
  }
  values
}

#' @param term A call or a name.
#' @param frame A data frame.
#' @param env The frozen formula's environment.
#' @return A vector or matrix with a value a row. Warnings are muffled because
#'   the NaN that they announce is reported with its row.
#' @noRd
evaluate_term <- function(term, frame, env) {
  column <- if (is.name(term)) .subset2(frame, as.character(term))
  if (!is.null(column)) {
    return(column)
  }
  compute <- function(rows) {
    with_decimal_point(suppressWarnings(eval(term, rows, env)))
  }
  values <- with_cause(
    compute(frame),
    "term", "Cannot compute {.code {code_text(term)}}.", term = term
  )
  if (!is.atomic(values) || NROW(values) != vec_size(frame)) {
    refuse("term", "{.code {code_text(term)}} does not give one value a row.")
  }
  seeing_gaps(values, compute, with_gaps(frame, all.vars(term)))
}

#' @param encoding From `learn_encoding()`.
#' @param frame A data frame.
#' @return A design. Rows with missing values are `NA` in it.
#' @noRd
encode <- function(encoding, frame) {
  terms <- encoding$terms
  rows <- vec_size(frame)
  values <- term_values(terms, frame)
  offsets <- values[attr(terms, "offset")]
  offset <- if (length(offsets) > 0L) as.double(Reduce(`+`, offsets))
  coded <- function(bare) {
    for (name in names(values)) {
      values[[name]] <- code_values(values[[name]], name, encoding, bare)
    }
    values
  }
  dense <- function(terms) {
    values <- structure(new_frame(coded(FALSE), rows), terms = terms)
    matrix_design(stats::model.matrix(terms, values), offset)
  }
  if (attr(terms, "intercept") == 0L) {
    return(dense(terms))
  }
  main <- attr(terms, "order") == 1L
  design <- main_effects_design(
    some_terms(terms, main),
    coded(TRUE),
    rows,
    offset
  )
  if (!all(main)) {
    products <- dense(some_terms(terms, !main))
    design$blocks <- c(design$blocks, products$blocks)
    design$names <- c(design$names, products$names[-1L])
  }
  design
}

# Unlike `terms[kept]`, it codes each interaction as it is beside the rest.
some_terms <- function(terms, kept) {
  if (all(kept)) {
    return(terms)
  }
  structure(
    terms,
    factors = attr(terms, "factors")[, kept, drop = FALSE],
    term.labels = attr(terms, "term.labels")[kept],
    order = attr(terms, "order")[kept]
  )
}

code_values <- function(x, name, encoding, bare) {
  levels <- encoding$levels[[name]]
  if (is.null(levels)) {
    if (is.object(x)) {
      x <- unclass(x)
    }
    if (!is.double(x)) {
      storage.mode(x) <- "double"
    }
    return(x)
  }
  coded <- as_factor(x, levels)
  complete <- !has_gaps(coded)
  if (!complete) {
    check_levels(x, levels, name)
  }
  if (length(levels) == 1L) {
    return(as.double(coded))
  }
  polynomial <- name %in% encoding$ordered && length(levels) <= 20L
  with_contrasts(coded, polynomial, bare && complete)
}

# They are set here so that options("contrasts") cannot change a result. A
# factor that is left `bare` needs only the indicators of its levels.
with_contrasts <- function(x, polynomial, bare) {
  if (polynomial || !bare) {
    contrast <- if (polynomial) stats::contr.poly else stats::contr.treatment
    stats::contrasts(x) <- contrast(levels(x))
  }
  x
}

# Gives model.matrix()'s columns without copying the numeric ones, which keeps a
# million rows within a laptop's memory.
main_effects_design <- function(terms, values, rows, offset) {
  labels <- attr(terms, "term.labels")
  blocks <- values[match(labels, dimnames(attr(terms, "factors"))[[1L]])]
  names <- as.vector(labels, "list")
  for (j in seq_along(blocks)[!are_numbers(blocks)]) {
    x <- blocks[[j]]
    contrasts <- if (is.factor(x)) attr(x, "contrasts")
    suffixes <- if (NCOL(x) > 1L) colnames(x) %||% seq_len(ncol(x))
    if (!is.null(contrasts)) {
      blocks[[j]] <- vec_slice(unname(contrasts), as.integer(x))
      suffixes <- colnames(contrasts) %||% seq_len(ncol(contrasts))
    } else if (is.factor(x)) {
      blocks[[j]] <- indicator_block(x, seq_along(levels(x))[-1L])
      suffixes <- levels(x)[-1L]
    }
    names[[j]] <- paste0(labels[j], suffixes)
  }
  new_design(
    blocks,
    rows,
    c("(Intercept)", names, recursive = TRUE),
    offset = offset
  )
}

check_levels <- function(x, levels, name) {
  new <- without(distinct_labels(x), levels)
  if (length(new) > 0L) {
    refuse("level", c(
      "The model has never seen {.val {new}} in {.field {name}}.",
      i = "Recode those rows as {.or {.val {levels}}}, or leave them out."
    ))
  }
  x
}
