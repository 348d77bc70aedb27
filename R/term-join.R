# One formula from several, each with constants and functions of its own.

#' @param formulas A list of frozen one-sided formulas.
#' @return One with all their terms.
#' @noRd
join_formulas <- function(formulas) {
  formulas <- unique.default(formulas)
  if (length(formulas) == 1L) {
    return(formulas[[1L]])
  }
  formulas <- Map(
    rename_bindings,
    formulas,
    seq_along(formulas),
    list(clashing_names(formulas))
  )
  scopes <- lapply(formulas, function(x) as.list(environment(x)))
  new_formula(
    sum_of(unlist(lapply(formulas, formula_terms))),
    list2env(do.call(c, scopes), parent = baseenv())
  )
}

# Formulas that were made in a loop may give one name several values.
clashing_names <- function(formulas) {
  clashes <- function(name) {
    values <- lapply(formulas, function(x) {
      if (name %in% all.names(x)) get0(name, environment(x))
    })
    length(unique(Filter(Negate(is.null), values))) > 1L
  }
  Filter(clashes, unlist(lapply(formulas, \(x) names(environment(x)))))
}

#' @param formula A frozen one-sided formula.
#' @param number Integer: what tells its names from the others'.
#' @param names Character: those to rename, where it binds them.
#' @noRd
rename_bindings <- function(formula, number, names) {
  scope <- as.list(environment(formula))
  old <- among(names(scope), names)
  new <- sprintf("%s[%d]", old, number)
  names(scope)[match(old, names(scope))] <- new
  symbols <- stats::setNames(rlang::syms(new), old)
  new_formula(
    do.call(substitute, list(formula[[2L]], symbols)),
    list2env(scope, parent = baseenv())
  )
}
