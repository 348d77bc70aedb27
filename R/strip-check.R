# Looking for rows in what users' own code brought into a result.

#' @param x A result without the rows that the package put in it.
#' @param sizes Double: the heights of its tables, as given and as analysed.
#' @return `x`.
#' @noRd
check_stripped <- function(x, sizes) {
  is_rows <- function(x) {
    (is.data.frame(x) && nrow(x) > 50L) || (NROW(x) > 20L && NROW(x) %in% sizes)
  }
  fits <- c("tailored", "unweighted", "imputations")
  kept <- kept_rows(unclass(x)[without(names(x), fits)], is_rows)
  if (!is.null(kept)) {
    refuse("argument", c(
      "A function or constant in the formula or learner needs
       {.code {kept}}, which seems to hold rows of a table.",
      i = "Give it the few numbers that it needs instead, and fit again."
    ))
  }
  custom <- identical(x[["learner"]]$name, "custom")
  if (custom && !is.null(kept_rows(x$tailored$solution, is_rows, "fit"))) {
    caution(
      "rows",
      paste(
        "What the custom learner's `fit` returned still holds a value for each",
        "row. Have it return only what `predict` needs."
      )
    )
  }
  x
}

#' @param x Anything.
#' @param is_rows A function that tells rows.
#' @param name String: the variable that `x` is part of. Nothing is judged until
#'   there is one.
#' @param seen An environment that lists the environments searched so far.
#' @return The name of a variable that holds rows, or `NULL`.
#' @noRd
kept_rows <- function(x, is_rows, name = NULL, seen = new.env()) {
  if (is.environment(x)) {
    return(environment_rows(x, is_rows, seen))
  }
  if (!is.null(name) && (is.atomic(x) || is.list(x)) && is_rows(x)) {
    return(name)
  }
  inner <- c(
    if (is.list(x)) unclass(x),
    if (is.function(x)) list(environment(x)),
    attributes(x)[".Environment"]
  )
  for (part in Filter(Negate(is.null), inner)) {
    found <- kept_rows(part, is_rows, name, seen)
    if (!is.null(found)) {
      return(found)
    }
  }
}

# The workspace and packages are saved by name alone.
environment_rows <- function(env, is_rows, seen) {
  address <- rlang::obj_address(env)
  if (nzchar(environmentName(env)) || exists(address, seen, inherits = FALSE)) {
    return(NULL)
  }
  seen[[address]] <- TRUE
  for (name in without(names(env), "...")) {
    value <- tryCatch(get(name, env), error = function(problem) NULL)
    found <- kept_rows(value, is_rows, name, seen)
    if (!is.null(found)) {
      return(found)
    }
  }
  environment_rows(parent.env(env), is_rows, seen)
}

# A table that was typed into the call is there in full.
without_literal_tables <- function(call) {
  for (name in among(c("source", "target", "data"), names(call))) {
    if (length(unlist(lapply(calls_to(call[[name]], "c"), as.list))) > 10L) {
      call[name] <- list(NULL)
    }
  }
  call
}
