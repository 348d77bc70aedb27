# Looking for rows in what users' own code brought into a result.

#' @param stripped A result without the rows that the package put in it.
#' @param weighting The `transport_weights` that it had.
#' @return `stripped`.
#' @noRd
check_stripped <- function(stripped, weighting) {
  if (isTRUE(stripped[["holds_model"]])) {
    refuse("argument", c(
      "This holds the model that it recalibrates, and so perhaps that model's
       training rows.",
      i = "Share its equation instead: give {.fn model_equation}'s coefficients
           to {.fn published_model}."
    ))
  }
  fits <- c("tailored", "unweighted", "imputations")
  kept <- long_values(unclass(stripped)[without(names(stripped), fits)])
  rows <- Filter(function(x) looks_like_rows(x, weighting), kept)
  if (length(rows) > 0L) {
    refuse("argument", c(
      "A function or constant in the formula or learner needs
       {.code {names(rows)[1]}}, which seems to hold rows of a table.",
      i = "Give it the few numbers that it needs instead, and fit again."
    ))
  }
  if (
    !is.null(stripped[["learner"]]) && learner_kind(stripped$learner)$foreign
  ) {
    kept <- c(
      kept,
      long_values(stripped$tailored$solution, "the learner's fit")
    )
  }
  kept <- Filter(function(x) NROW(x) > 50L, kept)
  if (length(kept) > 0L) {
    caution(
      "rows",
      phrase(c(
        "Your own code has kept {count_text(NROW(kept[[1]]))} values in",
        "{names(kept)[1]}. Check that they are not those of people."
      ))
    )
  }
  stripped
}

# It is as long as a table, or repeats a column's measurements.
looks_like_rows <- function(x, weighting) {
  shares <- function(column) {
    is.double(column) && length(intersect(column[column %% 1 != 0], x)) > 20L
  }
  NROW(x) %in%
    weighting$size$flow ||
    (is.double(x) &&
      any(vapply(Filter(is.numeric, weighting$study$frame), shares, TRUE)))
}

#' @param x Anything.
#' @param name String: the variable that `x` is part of. Nothing is collected
#'   until there is one.
#' @param seen An environment that lists the environments searched so far.
#' @return A list of the vectors in it that have over 20 rows, named by
#'   variable.
#' @noRd
long_values <- function(x, name = NULL, seen = new.env()) {
  if (is.environment(x)) {
    return(long_variables(x, seen))
  }
  inner <- c(
    if (is.list(x)) unclass(x),
    if (is.function(x)) list(environment(x)),
    Filter(Negate(is.atomic), attributes(x))
  )
  c(
    if (!is.null(name) && is.atomic(x) && NROW(x) > 20L) {
      stats::setNames(list(x), name)
    },
    do.call(
      c,
      unname(lapply(Filter(Negate(is.null), inner), long_values, name, seen))
    )
  )
}

# The workspace and packages are saved by name alone.
long_variables <- function(env, seen) {
  address <- rlang::obj_address(env)
  if (nzchar(environmentName(env)) || !is.null(seen[[address]])) {
    return(NULL)
  }
  seen[[address]] <- TRUE
  found <- lapply(
    names(which(!rlang::env_binding_are_active(env))),
    function(name) {
      value <- if (name == "...") {
        eval(quote(list(...)), env)
      } else {
        value_of(name, env)
      }
      long_values(value, name, seen)
    }
  )
  c(do.call(c, found), long_variables(parent.env(env), seen))
}

# A table that was typed into the call is there in full.
without_literal_tables <- function(call) {
  count_values <- function(code) {
    if (is.call(code)) {
      sum(vapply(as.list(code), count_values, 0))
    } else {
      is.atomic(code)
    }
  }
  for (name in among(table_arguments, names(call))) {
    if (count_values(call[[name]]) > 10) {
      call[name] <- list(NULL)
    }
  }
  call
}
