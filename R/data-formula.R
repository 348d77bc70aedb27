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
  env <- environment(formula) %||% globalenv()
  formula <- expand_formula(formula, data$source, not_covariates)
  parsed <- parse_formula(formula)
  columns <- names(data$source$table)
  scope <- new.env(parent = baseenv())
  for (term in parsed$variables[!all(parsed$names %in% columns)]) {
    for (name in without(all.vars(term), columns)) {
      if (is_constant(name, term, env, data)) scope[[name]] <- get(name, env)
    }
  }
  for (name in parsed$functions) {
    bind_function(name, env, scope)
  }
  environment(formula) <- scope
  check_columns(data$source$table, formula_columns(formula), data$source$label)
  check_codes_unused(parsed$computed, data$source)
  formula
}

#' @inheritParams freeze_formula
#' @return `freeze_formula()` for any formula or `NULL`.
#' @noRd
formula_freezer <- function(data, not_covariates) {
  function(formula) {
    if (!is.null(formula)) freeze_formula(formula, data, not_covariates)
  }
}

#' @param formulas A list of frozen one-sided formulas.
#' @return One with all their terms.
#' @noRd
join_formulas <- function(formulas) {
  if (length(formulas) == 1L) {
    return(formulas[[1L]])
  }
  scopes <- lapply(unname(formulas), function(x) as.list(environment(x)))
  new_formula(
    sum_of(unlist(lapply(formulas, formula_terms))),
    list2env(do.call(c, scopes), parent = baseenv())
  )
}

#' `freeze_formula()` for one expression, in which `-` and `/` are arithmetic
#' @inheritParams freeze_formula
#' @noRd
freeze_expression <- function(formula, data) {
  frozen <- freeze_formula(response_term(formula), data)
  new_formula(formula[[2L]], environment(frozen))
}

# Labelled columns become categories, so `sex == 2` would be false in every row.
check_codes_unused <- function(terms, part) {
  has_number <- function(x) {
    is.numeric(x) || (is.call(x) && any(vapply(as.list(x), has_number, TRUE)))
  }
  for (term in terms[vapply(terms, has_number, TRUE)]) {
    for (name in among(all.vars(term), names(part$table))) {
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

expand_formula <- function(formula, part, not_covariates) {
  read <- function(code) {
    with_cause(
      code, "term", "Cannot read the formula {.code {code_text(formula)}}.",
      formula = formula
    )
  }
  if ("." %in% all.vars(formula)) {
    others <- setdiff(
      readable_names(part$table),
      c(not_covariates, unlist(part$roles), "")
    )
    check_term_count(length(others))
    formula <- read(stats::formula(
      stats::terms(formula, data = part$table[others], simplify = TRUE)
    ))
  }
  read(simplify_formula(`attributes<-`(formula, NULL)))
}

simplify_formula <- remember_by_code(function(code) {
  terms <- stats::terms(eval(code, baseenv()), simplify = TRUE)
  check_term_count(length(attr(terms, "term.labels")))
  if (
    "|" %in% vapply(formula_variables(terms), all.names, "", max.names = 1L)
  ) {
    refuse("term", c(
      "Random effects and {.code |} are not supported in a formula.",
      i = "Declare clusters in {.fn transport_data}; wrap a logical \"or\" in
           {.fn I}."
    ))
  }
  stats::formula(terms)
})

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

# A package's function is stored by name, so a saved fit uses the installed one.
bind_function <- function(name, env, scope) {
  fn <- get0(name, env, mode = "function")
  if (is.null(fn) && name == "Surv") {
    rlang::check_installed("survival", "for a censored outcome.")
    fn <- survival::Surv
  }
  if (is.null(fn) || identical(fn, get0(name, baseenv()))) {
    return(invisible())
  }
  home <- environment(fn)
  if (
    isNamespace(home) &&
      name %in% getNamespaceExports(home) &&
      identical(fn, getExportedValue(home, name))
  ) {
    lookup <- call("::", as.name(getNamespaceName(home)), as.name(name))
    makeActiveBinding(name, as.function(list(lookup), baseenv()), scope)
  } else {
    scope[[name]] <- fn
  }
}
