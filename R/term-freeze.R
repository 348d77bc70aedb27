# Formulas, cut loose from the workspace in which they were written.

#' Resolve every name in a formula, once
#'
#' A name is a column, a function, or a constant such as a spline's knots. The
#' result carries the last two and nothing else, so it never reads the workspace
#' and stays small when saved.
#' @param formula A formula.
#' @param data A `transport_data`.
#' @param not_covariates Character: columns that `.` does not stand for.
#' @return A formula.
#' @noRd
freeze_formula <- function(formula, data, not_covariates = NULL) {
  source <- data$source
  read <- read_formula(formula)
  if (is.null(read)) {
    read <- read_formula(expand_dot(formula, source, not_covariates))
  }
  env <- attr(formula, ".Environment") %||% globalenv()
  functions <- mget(names(read$functions), env, "function", list(NULL), TRUE)
  frozen <- read$formula
  columns <- read$names
  if (
    !identical(functions, read$functions) ||
      anyNA(match(columns, attr(source$table, "names")))
  ) {
    environment(frozen) <- formula_scope(read, env, data)
    columns <- formula_columns(frozen)
  }
  check_columns(source$table, columns, source$label)
  check_codes_unused(read$numbered, source)
  frozen
}

# Formulas of columns and base R's functions alone share it, and so are equal
# where their code is.
empty_scope <- new.env(parent = baseenv())
lockEnvironment(empty_scope)

#' @param read From `read_formula()`.
#' @param env The environment that it was written in.
#' @inheritParams freeze_formula
#' @return An environment with its constants and functions.
#' @noRd
formula_scope <- function(read, env, data) {
  scope <- new.env(parent = baseenv())
  for (term in formula_variables(read$formula)) {
    for (name in without(all.vars(term), names(data$source$table))) {
      if (is_constant(name, term, env, data)) {
        scope[[name]] <- freeze_value(get(name, env))
      }
    }
  }
  bind_names(names(read$functions), "function", env, scope)
  if ("Surv" %in% without(names(read$functions), names(scope))) {
    rlang::check_installed("survival", "for a censored outcome.")
    bind_value("Surv", survival::Surv, scope)
  }
  scope
}

#' @inheritParams freeze_formula
#' @return `freeze_formula()` for any formula or `NULL`.
#' @noRd
formula_freezer <- function(data, not_covariates) {
  # Models that are compared often have the same formulas.
  freeze <- remember_last(\(x) freeze_formula(x, data, not_covariates))
  function(formula) if (!is.null(formula)) freeze(formula)
}

#' `freeze_formula()` for one expression, in which `-` and `/` are arithmetic
#' @inheritParams freeze_formula
#' @noRd
freeze_expression <- function(formula, data) {
  frozen <- freeze_formula(response_term(formula), data)
  new_formula(.subset2(formula, 2L), attr(frozen, ".Environment"))
}

# Labelled columns become categories, so `sex == 2` would be false in every row.
check_codes_unused <- function(terms, part) {
  for (term in terms) {
    for (name in all.vars(term)) {
      x <- .subset2(part$table, name)
      if (
        !is.null(code_book(x)) && is.factor(plain_column(x, name, part$label))
      ) {
        refuse("term", c(
          "{.code {code_text(term)}} uses the codes of {.field {name}}, a
           labelled column, which is matched by its labels.",
          i = "Compare it with a label; or, if both tables use the same codes,
               remove the labels with {.code haven::zap_labels()}."
        ))
      }
    }
  }
}

expand_dot <- function(formula, part, not_covariates) {
  others <- setdiff(
    readable_names(part$table),
    c(not_covariates, unlist(part$roles), "")
  )
  check_term_count(length(others))
  expanded <- stats::formula(simple_terms(formula, part$table[others]))
  if ("." %in% all.vars(expanded)) {
    refuse("term", c(
      "In {.code {code_text(formula)}}, {.code .} is within a call or is a
       column's name.",
      i = "Write the columns out, and rename any that is called {.code .}."
    ))
  }
  expanded
}

simple_terms <- function(formula, table = NULL) {
  check_expansion(formula[[length(formula)]], length(table))
  terms <- with_cause(
    stats::terms(formula, data = table, simplify = TRUE),
    "term", "Cannot read the formula {.code {code_text(formula)}}.",
    formula = formula
  )
  check_term_count(length(attr(terms, "term.labels")))
  terms
}

#' @return `NULL` if the formula has a `.`. Otherwise a list: the `formula`,
#'   simplified; the `names` that it reads; its `functions`, as base R has them
#'   or else `NA`; and its terms that are `numbered`: computed with a number.
#' @noRd
read_formula <- remember_by_code(function(code) {
  if ("." %in% all.vars(code)) {
    return(NULL)
  }
  terms <- simple_terms(eval(code, empty_scope))
  formula <- stats::formula(terms)
  parsed <- parse_formula(formula)
  if ("|" %in% vapply(parsed$variables, all.names, "", max.names = 1L)) {
    refuse("term", c(
      "Random effects and {.code |} are not supported in a formula.",
      i = "Declare clusters in {.fn transport_data}; wrap a logical \"or\" in
           {.fn I}."
    ))
  }
  names <- all.vars(formula)
  functions <- setdiff(all.names(formula), c(names, "~"))
  list(
    formula = formula,
    names = names,
    functions = mget(functions, baseenv(), "function", list(NA)),
    numbered = Filter(has_number, parsed$computed)
  )
})

has_number <- function(x) {
  is.numeric(x) || (is.call(x) && any(vapply(as.list(x), has_number, TRUE)))
}

# A workspace value is a constant only beside a real column, and only if it
# could not itself be a column that was forgotten or misspelt.
is_constant <- function(name, term, env, data) {
  columns <- names(data$source$table)
  value <- get0(name, env)
  sizes <- c(nrow(data$source$table), nrow(data$target$table))
  all(
    !is.null(value),
    !is.list(value),
    !is.environment(value),
    any(all.vars(term) %in% columns),
    !name %in% names(data$target$table),
    !tolower(name) %in% tolower(readable_names(data$source$table)),
    NROW(value) == 1L || !NROW(value) %in% c(sizes, sum(sizes))
  )
}

#' The outcome as a term, which `a + b` or `y / 10` is not until it is wrapped
#' @noRd
response_term <- function(response) {
  code <- .subset2(response, 2L)
  if (is.name(code)) {
    return(response)
  }
  new_formula(call("identity", code), environment(response))
}
