# Building statistics from target means, and from one another.

#' A target mean: the sum, over masses, of a coefficient times the mass
#' @param coefficients A named list of doubles, by row or scalar.
#' @param responses A named list: the responses among those masses.
#' @return A statistic.
#' @noRd
new_moment <- function(coefficients, responses = list()) {
  value <- function(masses) {
    total <- 0
    for (name in names(coefficients)) {
      total <- total + mass_total(masses, name, coefficients[[name]])
    }
    total
  }
  new_statistic(responses, value, function(masses) coefficients)
}

#' A smooth function of other statistics
#' @param parts A named list of statistics.
#' @param value A function of their values, by name.
#' @param partials A function of the same, giving the derivative in each.
#' @param ... Passed to `new_statistic()`.
#' @return A statistic.
#' @noRd
combine_statistics <- function(parts, value, partials, ...) {
  values <- function(masses) lapply(parts, function(part) part$value(masses))
  slopes <- function(masses) {
    partial <- do.call(partials, values(masses))
    slopes <- factors <- NULL
    for (name in names(parts)) {
      own <- parts[[name]]$slopes(masses)
      slopes <- c(slopes, own)
      factors <- c(factors, partial[[name]] * slope_factors(own))
    }
    `attr<-`(slopes, "factors", factors)
  }
  responses <- NULL
  for (part in parts) {
    responses <- c(responses, part$responses)
  }
  new_statistic(
    responses,
    function(masses) do.call(value, values(masses)),
    slopes,
    ...
  )
}

slope_factors <- function(slopes) {
  attr(slopes, "factors", exact = TRUE) %||% rep.int(1, length(slopes))
}

# The whole slope in one mass: a number, or by row.
slope_in <- function(slopes, name) {
  own <- names(slopes) == name
  Reduce(
    `+`,
    Map(\(x, by) by_row(x) * by, slopes[own], slope_factors(slopes)[own]),
    0
  )
}

#' @param top,bottom Statistics.
#' @inheritParams combine_statistics
#' @noRd
ratio_statistic <- function(top, bottom, ...) {
  combine_statistics(
    list(top = top, bottom = bottom),
    function(top, bottom) {
      top / replace(bottom, bottom <= 1e-12 * abs(top), NaN)
    },
    function(top, bottom) list(top = 1 / bottom, bottom = -top / bottom^2),
    ...
  )
}

#' The target mean of `if_event` or `otherwise`, as a binary outcome falls
#' @param if_event,otherwise Double, by row or scalar.
#' @param cases From `evaluation_cases()`.
#' @noRd
event_moment <- function(if_event, otherwise, cases) {
  new_moment(
    list(one = otherwise, event = if_event - otherwise),
    event_responses(cases)
  )
}

#' The target mean of one response
#' @param name String: the response's name, unique to its values.
#' @inheritParams new_response
#' @noRd
response_moment <- function(name, values, kind, cases, of) {
  new_moment(
    `names<-`(list(1), name),
    `names<-`(list(new_response(values, kind, cases, of = of)), name)
  )
}

# The outcome's mean, with the `anchor` that its response is measured from.
outcome_moment <- function(cases) {
  shared_by_metrics(cases, "outcome", new_outcome_moment(cases))
}

new_outcome_moment <- function(cases) {
  own <- cases$kind$response(cases)
  response <- new_response(
    less(cases$y, own$anchor),
    own$kind,
    cases,
    of = own$of
  )
  moment <- new_moment(
    `names<-`(list(own$anchor, 1), c("one", own$name)),
    `names<-`(list(response), own$name)
  )
  c(moment, own["anchor"])
}
