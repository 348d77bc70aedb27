# Taking formulas apart and putting them together. No table is read here.

#' @param formula A formula or terms object, without `.`.
#' @return A list: its `terms`, which have no environment; their `labels` as
#'   code; the `variables` that make its model frame, named as there, and those
#'   of them that are `computed`; and the `names` and `functions` that it uses.
#' @noRd
parse_formula <- function(formula) parse_code(`attributes<-`(formula, NULL))

parse_code <- remember_by_code(function(code) {
  terms <- stats::terms(eval(code, baseenv()))
  environment(terms) <- NULL
  variables <- as.list(attr(terms, "variables"))[-1L]
  names(variables) <- vapply(variables, variable_name, "")
  list(
    terms = terms,
    labels = lapply(attr(terms, "term.labels"), str2lang),
    variables = variables,
    computed = Filter(is.call, variables),
    names = all.vars(code),
    functions = setdiff(all.names(code), c(all.vars(code), "~"))
  )
})

variable_name <- function(x) {
  if (is.name(x)) as.character(x) else deparse1(x, backtick = is.call(x))
}

parse_terms <- function(formula) {
  `environment<-`(parse_formula(formula)$terms, environment(formula))
}

formula_variables <- function(formula) parse_formula(formula)$variables

formula_terms <- function(formula) parse_formula(formula)$labels

#' @param formula A frozen formula, or `NULL`.
#' @return Character: the columns that it reads.
#' @noRd
formula_columns <- function(formula) {
  if (!is.null(formula)) without(all.vars(formula), names(environment(formula)))
}

is_two_sided <- function(x) inherits(x, "formula") && length(x) == 3L

new_formula <- function(right, env = baseenv()) {
  formula <- call("~", right)
  attributes(formula) <- list(class = "formula", .Environment = env)
  formula
}

left_side <- function(formula) new_formula(formula[[2L]], environment(formula))

right_side <- function(formula) {
  new_formula(formula[[length(formula)]], environment(formula))
}

sum_of <- function(terms) {
  if (length(terms) == 0L) 1 else Reduce(function(a, b) call("+", a, b), terms)
}

main_effects <- function(columns) new_formula(sum_of(lapply(columns, as.name)))
