# Taking formulas apart and putting them together. No table is read here.

#' @param formula A formula or terms object, without `.`.
#' @return A list: its `terms`, which have no environment; their `labels` as
#'   code, and the `sum` of those; the `variables` that make its model frame,
#'   named as there, the names that each `reads`, and those of them that are
#'   `computed`; and whether all are `arithmetic`.
#' @noRd
parse_formula <- remember_by_code(function(code) {
  terms <- stats::terms(eval(code, baseenv()))
  environment(terms) <- NULL
  variables <- as.list(attr(terms, "variables"))[-1L]
  names(variables) <- vapply(variables, variable_name, "")
  labels <- lapply(attr(terms, "term.labels"), str2lang)
  list(
    terms = terms,
    labels = labels,
    sum = sum_of(labels),
    variables = variables,
    reads = lapply(variables, all.vars),
    computed = Filter(is.call, variables),
    arithmetic = all(vapply(variables, is_arithmetic, TRUE))
  )
})

# Base R's, which take bare numbers one row at a time.
arithmetic_functions <- c(
  "(",
  "+",
  "-",
  "*",
  "/",
  "^",
  "<",
  "<=",
  "==",
  "!=",
  ">=",
  ">",
  "&",
  "|",
  "!",
  "I",
  "abs",
  "exp",
  "log",
  "log10",
  "log1p",
  "log2",
  "sqrt"
)

is_arithmetic <- function(code) {
  if (!is.call(code)) {
    return(is.name(code) || (is.atomic(code) && length(code) == 1L))
  }
  is.name(code[[1L]]) &&
    as.character(code[[1L]]) %in% arithmetic_functions &&
    all(vapply(as.list(code)[-1L], is_arithmetic, TRUE))
}

variable_name <- function(x) {
  if (is.name(x)) as.character(x) else deparse1(x, backtick = is.call(x))
}

formula_variables <- function(formula) parse_formula(formula)$variables

formula_terms <- function(formula) parse_formula(formula)$labels

#' @param formula A frozen formula, or `NULL`.
#' @return Character: the columns that it reads.
#' @noRd
formula_columns <- function(formula) {
  if (is.null(formula)) {
    return(NULL)
  }
  scope <- attr(formula, ".Environment")
  names <- all.vars(formula)
  if (identical(scope, empty_scope)) names else without(names, names(scope))
}

is_two_sided <- function(x) inherits(x, "formula") && length(x) == 3L

new_formula <- function(right, env = baseenv()) {
  formula <- call("~", right)
  attributes(formula) <- list(class = "formula", .Environment = env)
  formula
}

left_side <- function(formula) {
  new_formula(.subset2(formula, 2L), attr(formula, ".Environment"))
}

right_side <- function(formula) {
  code <- unclass(formula)
  new_formula(code[[length(code)]], attr(formula, ".Environment"))
}

sum_of <- function(terms) {
  if (length(terms) == 0L) 1 else Reduce(function(a, b) call("+", a, b), terms)
}

main_effects <- function(columns) new_formula(sum_of(lapply(columns, as.name)))

#' @param formula A frozen one-sided formula, or `NULL`.
#' @param frame A data frame.
#' @return The formula, less the terms that have one value in those rows.
#' @noRd
varying_terms <- function(formula, frame) {
  alike <- function(x) all(x == x[!is.na(x)][1L], na.rm = TRUE)
  is_constant <- function(x) alike(.subset(x, 1:100)) && alike(unclass(x))
  columns <- .subset(frame, formula_columns(formula))
  varying <- names(Filter(Negate(is_constant), columns))
  if (length(varying) == length(columns)) {
    return(formula)
  }
  dropped <- Filter(\(x) !any(all.vars(x) %in% varying), formula_terms(formula))
  formula[[2L]] <- Reduce(\(x, term) call("-", x, term), dropped, formula[[2L]])
  right_side(stats::formula(simple_terms(formula)))
}
