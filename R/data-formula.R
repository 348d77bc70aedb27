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
  scope <- new.env(parent = baseenv())
  for (term in formula_variables(formula)) {
    for (name in setdiff(all.vars(term), names(data$source$table))) {
      if (is_constant(name, term, env, data)) scope[[name]] <- get(name, env)
    }
  }
  for (name in all.names(formula, unique = TRUE)) {
    if (!name %in% all.vars(formula)) bind_function(name, env, scope)
  }
  environment(formula) <- scope
  check_columns(data$source$table, formula_columns(formula), data$source$label)
  check_codes_unused(formula, data$source)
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

formula_terms <- function(formula) {
  lapply(attr(stats::terms(formula), "term.labels"), str2lang)
}

#' `freeze_formula()` for one expression, in which `-` and `/` are arithmetic
#' @inheritParams freeze_formula
#' @noRd
freeze_expression <- function(formula, data) {
  frozen <- freeze_formula(response_term(formula), data)
  new_formula(formula[[2L]], environment(frozen))
}

# Labelled columns become categories, so `sex == 2` would be false in every row.
check_codes_unused <- function(formula, part) {
  has_number <- function(x) {
    is.numeric(x) || (is.call(x) && any(vapply(as.list(x), has_number, TRUE)))
  }
  for (term in Filter(has_number, formula_variables(formula))) {
    for (name in intersect(all.vars(term), names(part$table))) {
      x <- part$table[[name]]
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
  others <- setdiff(
    readable_names(part$table),
    c(not_covariates, unlist(part$roles), "")
  )
  if ("." %in% all.vars(formula)) {
    check_term_count(length(others))
  }
  terms <- with_cause(
    stats::terms(formula, data = part$table[others], simplify = TRUE),
    "term", "Cannot read the formula {.code {code_text(formula)}}.",
    formula = formula
  )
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

#' @param formula A formula or terms object.
#' @return A named list of the expressions that make its model frame.
#' @noRd
formula_variables <- function(formula) {
  variables <- as.list(attr(stats::terms(formula), "variables"))[-1L]
  stats::setNames(variables, vapply(variables, code_text, ""))
}

#' @param formula A frozen formula, or `NULL`.
#' @return Character: the columns that it reads.
#' @noRd
formula_columns <- function(formula) {
  if (!is.null(formula)) setdiff(all.vars(formula), names(environment(formula)))
}

new_formula <- function(right, env = baseenv()) {
  structure(call("~", right), class = "formula", .Environment = env)
}

left_side <- function(formula) new_formula(formula[[2L]], environment(formula))

right_side <- function(formula) {
  new_formula(formula[[length(formula)]], environment(formula))
}

sum_of <- function(terms) {
  if (length(terms) == 0L) 1 else Reduce(function(a, b) call("+", a, b), terms)
}

main_effects <- function(columns) new_formula(sum_of(lapply(columns, as.name)))

#' The participation model's formula
#' @param adjust The user's one-sided formula, or `NULL`.
#' @param default The model's own terms, or `NULL` where they are unknown.
#' @param predictors Character: the model's columns, where known.
#' @param data A `transport_data`.
#' @param outcome Character: the columns that make the outcome.
#' @param not_covariates Character: other columns that `.` does not stand for.
#' @return A list: `formula` (frozen, with an intercept and no offset), the
#'   predictors `added` to it, and those `unseen` in the target.
#' @noRd
resolve_adjust <- function(
  adjust,
  data,
  default = NULL,
  predictors = NULL,
  outcome = NULL,
  not_covariates = NULL
) {
  if (!is.null(data$target$summary)) {
    if (!is.null(adjust)) {
      refuse("argument", "A published table is its own {.arg adjust}: leave that
                          out.")
    }
    adjust <- data$target$summary$adjust
  }
  if (is.null(adjust %||% default)) {
    refuse("argument", c(
      "{.arg adjust} is needed, as in {.code adjust = ~ age + sex}.",
      i = "List the covariates that differ between the populations and bear on
           the outcome or the prediction."
    ))
  }
  formula <- freeze_formula(
    adjust %||% default,
    data,
    c(outcome, not_covariates)
  )
  terms <- formula_terms(formula)
  formula <- new_formula(sum_of(terms), environment(formula))
  check_not_outcome(formula, outcome, "adjust")
  left_out <- setdiff(predictors, formula_columns(formula))
  added <- observed_columns(data$target, left_out)
  formula[[2L]] <- sum_of(c(terms, lapply(added, as.name)))
  list(formula = formula, added = added, unseen = setdiff(left_out, added))
}

check_not_outcome <- function(formula, outcome, argument) {
  if (length(outcome) > 0L && all(outcome %in% formula_columns(formula))) {
    refuse("argument", c(
      "{.arg {argument}} uses the outcome, {.field {outcome}}.",
      i = "It may hold covariates only: the target's outcomes are never read."
    ))
  }
}
