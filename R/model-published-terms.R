# Matching a published model's coefficients to its formula.

#' A misspelt or forgotten coefficient would otherwise drop its term
#' @param names Character: the coefficients', as the user typed them.
#' @param formula The model's.
#' @return The names, spelt as the formula's variables are.
#' @noRd
coefficient_names <- function(names, formula) {
  check_fixed_terms(formula)
  parsed <- parse_formula(right_side(formula))
  variables <- names(parsed$variables)
  slopes <- names != "(Intercept)"
  parts <- lapply(name_parts(names[slopes]), \(x) {
    vapply(x, respell_part, "", variables)
  })
  owner <- function(part) {
    starts <- variables[startsWith(part, variables)]
    c(starts[order(-nchar(starts))], part)[1L]
  }
  key <- function(x) paste(sort(x), collapse = ":")
  given <- vapply(parts, \(x) key(vapply(x, owner, "")), "")
  coding <- attr(parsed$terms, "factors")
  terms <- vapply(
    seq_along(parsed$labels),
    \(j) key(variables[coding[, j] > 0]),
    ""
  )
  strays <- c(names[slopes][!given %in% terms], without(terms, given))
  if (length(strays) > 0L || length(terms) == 0L) {
    refuse("argument", c(
      "The formula and the coefficients do not agree on {.code {strays}}.",
      i = "Give each term a coefficient, named by the term and, for a category,
           the label."
    ))
  }
  replace(names, slopes, vapply(parts, paste, "", collapse = ":"))
}

# R prints `I(age-60)` with spaces, and a column's name without backticks.
respell_part <- function(part, variables) {
  code <- tryCatch(str2lang(part), error = function(problem) part)
  if (is.language(code) && variable_name(code) %in% variables) {
    variable_name(code)
  } else {
    gsub("`", "", part)
  }
}

check_fixed_terms <- function(formula) {
  called <- without(all.names(formula[[3L]]), all.vars(formula))
  summaries <- among(
    called,
    c("scale", "mean", "median", "sd", "quantile", "min", "max")
  )
  if (length(summaries) > 0L) {
    refuse("term", c(
      "{.fn {summaries}} would be computed afresh in every table.",
      i = "Write the paper's own numbers, as in {.code I(age - 60)}."
    ))
  }
}
