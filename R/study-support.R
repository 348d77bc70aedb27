# Target rows that have no counterpart in the source. A gap is a list of `rows`
# of the study and a `cause` in words, perhaps with a `remedy`.

#' Levels, and cells of interactions, that only the target has
#' @param terms From `study_terms()`.
#' @param in_source Logical, by row.
#' @return A list of gaps, main effects first.
#' @noRd
category_gaps <- function(terms, labelled) {
  coding <- attr(terms$parsed$terms, "factors")
  values <- terms$values
  discrete <- terms$shared
  source_rows <- cpp_leading(labelled)
  for (j in seq_along(values)[discrete]) {
    discrete[j] <- is_discrete(values[[j]], source_rows)
  }
  if (length(coding) == 0L || !any(discrete)) {
    return(list())
  }
  sets <- apply(
    coding,
    2L,
    function(x) which(x > 0 & discrete),
    simplify = FALSE
  )
  sets <- unique(lapply(c(which(discrete & rowSums(coding) > 0), sets), unname))
  gaps <- lapply(Filter(length, sets), function(i) {
    cell_gap(values[i], labelled)
  })
  Filter(Negate(is.null), gaps)
}

# A number that takes one or two values in the source tells nothing of a third.
is_discrete <- function(x, source_rows) {
  is.null(attr(x, "dim")) &&
    (is_category(x) || count_to_three(x, source_rows) <= 2L)
}

# Some formats store no more.
single_precision <- function(x) {
  if (is.numeric(x) && is.double(x)) {
    x <- ifelse(x == round(x), x, signif(x, 6L))
  }
  x
}

cell_gap <- function(values, labelled) {
  x <- values[[1L]]
  if (length(values) == 1L && is.factor(x) && all(labelled[first_rows(x)])) {
    return(NULL)
  }
  cell <- row_patterns(lapply(values, single_precision))
  rows <- which(!cell %in% cell[labelled])
  if (length(rows) == 0L) {
    return(NULL)
  }
  examples <- rows[!duplicated(cell[rows])]
  cells <- Map(
    function(x, name) {
      x <- x[utils::head(examples, 3L)]
      quote <- if (is_text(x)) '"' else ""
      paste(name, "=", encodeString(as.character(x), quote = quote))
    },
    values,
    names(values)
  )
  cells <- do.call(paste, c(unname(cells), sep = " with "))
  if (length(examples) > 3L) {
    cells <- c(cells, paste(length(examples) - 3L, "more such values"))
  }
  list(
    rows = rows,
    labels = if (all(vapply(values, is_text, TRUE))) TRUE,
    cause = paste("no source row has", paste(cells, collapse = ", or "))
  )
}

#' Target rows that the participation model tells apart from every source row
#' @param study A study.
#' @param rows Integer: those rows.
#' @param columns Character: the adjustment covariates.
#' @return A list of at most one gap.
#' @noRd
separation_gaps <- function(study, rows, columns, remedy = NULL) {
  if (length(rows) == 0L) {
    return(list())
  }
  beyond <- vapply(
    study$frame[columns],
    function(x) {
      if (is_text(x)) {
        return(0)
      }
      limits <- range(x[study$rows$labelled])
      mean(x[rows] < limits[1L] | x[rows] > limits[2L])
    },
    0
  )
  cause <- if (max(beyond) > 0.5) {
    range_text(study, names(which.max(beyond)), rows)
  } else {
    paste("no source row is like them in", toString(columns), "taken together")
  }
  list(list(rows = rows, cause = cause, remedy = remedy))
}

range_text <- function(study, name, rows) {
  span <- function(x) {
    ends <- range(x)
    if (is.numeric(ends)) {
      ends <- signif(ends, 4L)
    }
    paste(unique(as.character(ends)), collapse = " to ")
  }
  x <- study$frame[[name]]
  sprintf(
    "%s is %s there, but %s in the source",
    name,
    span(x[rows]),
    span(x[study$rows$labelled])
  )
}

#' Stop at a gap, or leave its rows out of the target on request
#' @param study A study.
#' @param gaps A list of gaps.
#' @param restrict Flag.
#' @return The study, without the gaps.
#' @noRd
settle_support <- function(study, gaps, restrict) {
  if (length(gaps) == 0L) {
    return(study)
  }
  if (!restrict && !is.null(study$rows$period)) {
    rest <- drop_periods(study, gaps)
    if (!all(rest$rows$labelled)) {
      return(rest)
    }
  }
  amount <- row_weights(study) * study$rows$target
  remaining <- study$remaining %||% 1
  extent <- function(rows) {
    sprintf(
      "%s (%s of the target)",
      part_rows_text(study$rows$index[rows], study$parts$target),
      percent_text(remaining * sum(amount[rows]) / sum(amount))
    )
  }
  rows <- unique(unlist(lapply(gaps, `[[`, "rows")))
  some_left <- length(rows) < sum(!study$rows$labelled)
  if (!restrict || !some_left) {
    refuse("support", c(
      "The source cannot stand for {extent(gaps[[1]]$rows)}:
       {gaps[[1]]$cause}.",
      i = "Check that both tables use the same spelling, codes and units.",
      i = gaps[[1L]]$remedy,
      i = if (some_left && !is.null(gaps[[1L]]$labels)) {
        "To pool rare and new labels, use {.arg pool_levels}."
      },
      i = if (some_left) {
        "Or use {.code restrict = TRUE} to estimate for the rest of the target."
      }
    ))
  }
  new_rows <- function(i) {
    setdiff(gaps[[i]]$rows, unlist(lapply(gaps[seq_len(i - 1L)], `[[`, "rows")))
  }
  telling <- Filter(function(i) length(new_rows(i)) > 0L, seq_along(gaps))
  study$remaining <- remaining * (1 - sum(amount[rows]) / sum(amount))
  drop_study_rows(
    study,
    rows,
    sprintf(
      "Restricted the target by leaving out %s: %s.",
      extent(rows),
      paste(vapply(gaps[telling], `[[`, "", "cause"), collapse = "; ")
    )
  )
}
