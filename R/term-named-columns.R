# A design matrix from its columns' names alone, as a matrix model or a paper
# gives them: "age", "sexmale", "sex_male", "age:sexmale".

#' @param values A named list: a table, or the evaluated variables of a formula.
#' @param wanted Character: the columns' names.
#' @param references Character: those that are of a reference level, which
#'   leaves no label to go without a column.
#' @return A matrix with those columns.
#' @noRd
named_columns <- function(values, wanted, references = NULL) {
  parts <- name_parts(wanted)
  whole <- wanted %in% names(values)
  parts[whole] <- as.list(wanted[whole])
  names <- distinct(unlist(parts))
  owner <- vapply(names, column_owner, "", values)
  columns <- list()
  for (variable in distinct(owner)) {
    own <- names[owner == variable]
    columns[own] <- variable_columns(
      values[[variable]],
      variable,
      own,
      references
    )
  }
  product <- function(part) Reduce(`*`, columns[part])
  x <- matrix(unlist(lapply(parts, product)), ncol = length(wanted))
  `colnames<-`(x, wanted)
}

# The variable that a column's name is, or else the longest that it starts with.
column_owner <- function(name, values) {
  variables <- names(values)
  has_levels <- vapply(values, \(x) is_category(x) || is.matrix(x), TRUE)
  starts <- startsWith(make.names(name), make.names(variables)) & has_levels
  owners <- c(
    variables[variables == name],
    variables[make.names(variables) == name],
    variables[starts][order(-nchar(variables[starts]))]
  )
  if (length(owners) == 0L) {
    refuse("column", c(
      "The model needs {.field {name}}, which is neither a column nor a column's
       name followed by one of its labels.",
      i = "Add it to both tables, or pass a function that builds it."
    ))
  }
  owners[1L]
}

#' @param x A variable.
#' @param variable String: its name.
#' @param names Character: the columns that it must give.
#' @inheritParams named_columns
#' @return A list of doubles.
#' @noRd
variable_columns <- function(x, variable, names, references) {
  if (is.matrix(x)) {
    given <- paste0(variable, colnames(x) %||% seq_len(ncol(x)))
    place <- match(make.names(names), make.names(given))
    if (ncol(x) > 1L && anyNA(place)) {
      refuse_columns(variable, names, given)
    }
    return(matrix_columns(x)[if (ncol(x) > 1L) place else 1L])
  }
  if (!is_text(x) && all(make.names(names) == make.names(variable))) {
    return(rep(list(as.double(x)), length(names)))
  }
  level_columns(x, variable, names, references)
}

# One label may have no column, as the reference. A column may have no label,
# where these rows lack that level.
level_columns <- function(x, variable, names, references) {
  labels <- distinct_labels(x)
  suffixes <- substring(names, nchar(variable) + 1L)
  place <- match(suffixes, labels)
  for (loose in list(suffixes, sub("^[_.]", "", suffixes))) {
    place <- ifelse(
      is.na(place),
      match(fold_label(loose), fold_label(labels)),
      place
    )
  }
  # These may be a label that was made into a name, or an interaction with it.
  absent <- make.names(sprintf("v%s", suffixes[is.na(place)]))
  known <- make.names(paste0("v", labels))
  mangled <- outer(sprintf("%s.", absent), sprintf("%s.", known), startsWith) &
    make.names(names[is.na(place)]) == names[is.na(place)]
  spare <- if (any(names %in% references)) 0L else 1L
  if (
    any(mangled, !nzchar(suffixes)) ||
      length(setdiff(seq_along(labels), place)) > spare
  ) {
    refuse_columns(variable, names, labels)
  }
  lapply(place, \(j) {
    as.double(replace(x %in% labels[j] & !is.na(j), is.na(x), NA))
  })
}

refuse_columns <- function(variable, names, labels) {
  refuse("level", c(
    "The model has {.field {names}}, which do{?es/} not fit the values of
     {.field {variable}}: {.val {utils::head(labels, 8)}}.",
    i = "Every label but one needs a column: the variable, then the label."
  ))
}

# A formula's variables in some rows; with no formula, the rows' own columns.
model_variables <- function(formula, newdata) {
  if (is.null(formula)) {
    return(newdata)
  }
  terms <- right_side(formula)
  lapply(formula_variables(terms), evaluate_term, newdata, environment(terms))
}

# The factors of each interaction. Colons within brackets are a term's own.
name_parts <- function(names) {
  strsplit(names, "(\\((?:[^()]|(?1))*\\)|::)(*SKIP)(*F)|:", perl = TRUE)
}

#' `named_columns()` for a model that sees one table after another
#'
#' A name that was once a column stays one. Otherwise a target that lacks
#' `smoke_years` would seem to lack only that label of `smoke`.
#' @inheritParams named_columns
#' @return A function of `values`.
#' @noRd
column_reader <- function(wanted) {
  force(wanted)
  columns <- NULL
  function(values) {
    for (name in without(columns, names(values))) {
      refuse("column", "The model needs {.field {name}} in both tables.")
    }
    columns <<- among(wanted, names(values))
    named_columns(values, wanted)
  }
}
