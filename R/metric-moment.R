# Metrics that are smooth functions of a few target means.

#' A target mean: the sum, over responses, of a coefficient times the response
#' @param coefficients A named list of doubles, by row or scalar.
#' @param responses A named list: the responses other than `one`.
#' @noRd
new_moment <- function(coefficients, responses = list()) {
  list(coefficients = coefficients, responses = responses)
}

#' @param moments A named list of moments.
#' @param value A function of their values, by name.
#' @param partials A function of the same, giving the derivative in each.
#' @inheritParams new_statistic
#' @return A statistic.
#' @noRd
moment_statistic <- function(moments, value, partials, range = NULL) {
  evaluate <- function(masses) lapply(moments, moment_value, masses)
  new_statistic(
    do.call(c, unname(lapply(moments, `[[`, "responses"))),
    value = function(masses) do.call(value, evaluate(masses)),
    slopes = function(masses) {
      chain_moments(moments, do.call(partials, evaluate(masses)))
    },
    range = range
  )
}

moment_value <- function(moment, masses) {
  parts <- Map(
    function(k, mass) colSums(k * mass),
    moment$coefficients,
    masses[names(moment$coefficients)]
  )
  Reduce(`+`, parts)
}

chain_moments <- function(moments, partials) {
  slopes <- list()
  for (moment in names(moments)) {
    coefficients <- moments[[moment]]$coefficients
    for (name in names(coefficients)) {
      slopes[[name]] <- (slopes[[name]] %||% 0) +
        partials[[moment]] * coefficients[[name]]
    }
  }
  slopes
}

#' The target mean of `if_event` or `otherwise`, as a binary outcome falls
#' @param if_event,otherwise Double, by row or scalar.
#' @param cases From `evaluation_cases()`.
#' @noRd
event_moment <- function(if_event, otherwise, cases) {
  new_moment(
    list(one = otherwise, event = if_event - otherwise),
    list(event = new_response(cases$y, "binary", cases))
  )
}

#' The target mean of one response
#' @param name String: the response's name, unique to its values.
#' @inheritParams new_response
#' @noRd
response_moment <- function(name, values, kind, cases) {
  new_moment(
    stats::setNames(list(1), name),
    stats::setNames(list(new_response(values, kind, cases)), name)
  )
}
