# Stand-ins for missing values and rare labels. A recoded frame has the stand-in
# under the column's own name, so every term can use it, and keeps the column as
# it was given for the models that read it themselves.

missing_label <- "(missing)"
pooled_label <- "(other)"

indicator_name <- function(name) sprintf("%s (missing)", name)

given_name <- function(name) sprintf("%s (as given)", name)

#' @param x A plain column.
#' @param labelled Logical, by row: the source.
#' @param indicate Flag: whether it has missing values to stand in for.
#' @param least Whole number or `NULL`: the source rows that a label needs.
#' @return A list: the value to `fill` gaps with, and the labels that are `kept`
#'   and `pooled`. `NULL` if the column needs none of them.
#' @noRd
learn_recoding <- function(x, labelled, indicate, least) {
  recoding <- c(
    if (indicate) list(fill = stand_in_value(x, labelled)),
    if (!is.null(least) && is_text(x)) pooled_labels(x, labelled, least)
  )
  if (length(recoding) > 0L) recoding
}

# Beside an indicator, any value gives a main effect the same fit. A typical one
# suits splines and interactions too.
stand_in_value <- function(x, labelled) {
  if (is_text(x)) {
    return(missing_label)
  }
  known <- sort(x[labelled & is.finite(x)])
  known[ceiling(length(known) / 2)]
}

# The pool must be as large as a label has to be, so it may take the rarest of
# those that are large enough.
pooled_labels <- function(x, labelled, least) {
  labels <- sort(distinct_labels(x), method = "radix")
  counts <- tabulate(match(x[labelled], labels), length(labels))
  rarest <- order(counts)
  pooled <- max(sum(counts < least), sum(cumsum(counts[rarest]) < least) + 1L)
  if (any(counts < least)) {
    pooled <- labels[utils::head(rarest, pooled)]
    list(kept = without(labels, pooled), pooled = pooled)
  }
}

#' @param frame A data frame of plain columns.
#' @param recodings A list from `learn_recoding()`, named by column.
#' @return The recoded frame.
#' @noRd
recode_frame <- function(frame, recodings) {
  for (name in among(names(recodings), names(frame))) {
    recoding <- recodings[[name]]
    x <- frame[[given_name(name)]] <- frame[[name]]
    gaps <- seq_along(x) %in% missing_rows(x)
    if (!is.null(recoding$pooled)) {
      x <- with_label(x, !gaps & !x %in% recoding$kept, pooled_label)
    }
    if (!is.null(recoding$fill)) {
      frame[[indicator_name(name)]] <- as.double(gaps)
      x <- if (is_text(x)) {
        with_label(x, gaps, recoding$fill)
      } else {
        replace(x, gaps, recoding$fill)
      }
    }
    frame[[name]] <- x
  }
  frame
}

# The new label comes last, so that it is no model's reference.
with_label <- function(x, rows, label) {
  levels <- union(levels(as.factor(x)), label)
  factor(replace(as.character(x), rows, label), levels, ordered = is.ordered(x))
}

#' @param frame A data frame, perhaps recoded.
#' @param columns Character.
#' @return It with those columns' missing values back; `NULL` if they had none.
#' @noRd
with_gaps <- function(frame, columns) {
  columns <- columns[indicator_name(columns) %in% names(frame)]
  for (name in columns) {
    frame[[name]][frame[[indicator_name(name)]] == 1] <- NA
  }
  if (length(columns) > 0L) frame
}

#' A term that has a value for a gap, as `is.na(x)` does, needs no stand-in
#' there
#' @param values The term's, from the stand-ins.
#' @param compute A function that gives the term in a frame.
#' @param frame From `with_gaps()`.
#' @noRd
seeing_gaps <- function(values, compute, frame) {
  own <- if (!is.null(frame)) tryCatch(compute(frame), error = nothing)
  if (NROW(own) != NROW(values)) {
    return(values)
  }
  gaps <- missing_rows(own)
  if (length(gaps) == 0L) {
    return(own)
  }
  # A basis or a set of levels must come whole from one or the other.
  if (is.null(attributes(unclass(values)))) {
    replace(own, gaps, values[gaps])
  } else {
    values
  }
}

#' Undo `recode_frame()`
#' @inheritParams recode_frame
#' @noRd
restore_frame <- function(frame, recodings) {
  if (length(recodings) == 0L) {
    return(frame)
  }
  names <- among(names(recodings), names(frame))
  frame[names] <- frame[given_name(names)]
  drop_columns(frame, c(given_name(names), indicator_name(names)))
}

#' @param formula A frozen one-sided formula, or `NULL`.
#' @inheritParams recode_frame
#' @return The formula, with a term for the gaps in each column that it reads. A
#'   category that is only a term by itself has a level for them already.
#' @noRd
with_indicators <- function(formula, recodings) {
  for (name in among(names(recodings), formula_columns(formula))) {
    fill <- recodings[[name]]$fill
    has_level <- is.character(fill) &&
      list(as.name(name)) %in% formula_terms(formula) &&
      !name %in% unlist(lapply(parse_formula(formula)$computed, all.vars))
    wanted <- !is.null(fill) && !indicator_name(name) %in% all.vars(formula)
    if (wanted && !has_level) {
      formula[[2L]] <- call("+", formula[[2L]], as.name(indicator_name(name)))
    }
  }
  formula
}

# The terms as they were before `with_indicators()`.
without_indicators <- function(formula, recodings) {
  if (length(recodings) == 0L) {
    return(formula)
  }
  added <- lapply(indicator_name(names(recodings)), as.name)
  terms <- Filter(\(x) !list(x) %in% added, formula_terms(formula))
  new_formula(sum_of(terms), environment(formula))
}
