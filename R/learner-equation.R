# A model's equation, for reports.

#' @param coefficients Named doubles.
#' @param reading String: how their sum becomes a prediction.
#' @param link String, or `NULL` if none applies: the link of the prediction is
#'   the sum, less the `centre`, plus the `level`.
#' @param centre,level Numbers.
#' @noRd
new_equation <- function(
  coefficients,
  reading,
  link = NULL,
  centre = 0,
  level = 0
) {
  as.list(environment())
}

link_equation <- function(coefficients, link) {
  reading <- if (link == "identity") {
    "The sum, with any offset, is the prediction."
  } else {
    sprintf("The sum, with any offset, is the %s of the prediction.", link)
  }
  new_equation(coefficients, reading, link)
}

#' @inheritParams new_equation
#' @param hazard Number: the cumulative hazard by the `horizon`, at the centre.
#' @noRd
hazard_equation <- function(coefficients, centre, hazard, horizon) {
  shift <- sprintf(" %s %.6g", if (centre < 0) "+" else "-", abs(centre))
  reading <- sprintf(
    "The risk by time %s is 1 - %.*g ^ exp(sum%s), with any offset.",
    horizon,
    as.integer(project(5 - log10(hazard), c(6, 15))),
    exp(-hazard),
    if (centre == 0) "" else shift
  )
  new_equation(coefficients, reading, "cloglog", centre, log(hazard))
}

#' @param equation From `new_equation()`, or `NULL`.
#' @param terms The model's.
#' @return The equation, with `definitions` of what its names do not show: the
#'   bases that were learnt from data, and the offsets.
#' @noRd
with_definitions <- function(equation, terms) {
  if (is.null(equation)) {
    return(NULL)
  }
  code <- function(name) as.list(attr(terms, name))[-1L]
  written <- vapply(code("variables"), code_text, "")
  frozen <- vapply(code("predvars") %||% list(), code_text, "")
  learnt <- setdiff(
    which(frozen != written[seq_along(frozen)]),
    attr(terms, "response")
  )
  equation$definitions <- c(
    sprintf("%s is %s.", written[learnt], frozen[learnt]),
    sprintf("The sum includes %s.", written[attr(terms, "offset")])
  )
  equation
}

equation_text <- function(equation) {
  paste(c(equation$reading, equation$definitions), collapse = " ")
}
