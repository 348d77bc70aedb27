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
    scaled <- Map(
      function(part, partial) lapply(part$slopes(masses), `*`, partial),
      parts,
      do.call(partials, values(masses))[names(parts)]
    )
    Reduce(add_slopes, scaled)
  }
  new_statistic(
    do.call(c, unname(lapply(parts, `[[`, "responses"))),
    function(masses) do.call(value, values(masses)),
    slopes,
    ...
  )
}

add_slopes <- function(slopes, more) {
  for (name in names(more)) {
    slopes[[name]] <- add_vectors(slopes[[name]], more[[name]])
  }
  slopes
}

#' @param top,bottom Statistics.
#' @inheritParams combine_statistics
#' @noRd
ratio_statistic <- function(top, bottom, ...) {
  combine_statistics(
    list(top = top, bottom = bottom),
    function(top, bottom) ifelse(bottom > 1e-12 * abs(top), top / bottom, NaN),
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
  response <- new_response(cases$y - own$anchor, own$kind, cases, of = own$of)
  moment <- new_moment(
    `names<-`(list(own$anchor, 1), c("one", own$name)),
    `names<-`(list(response), own$name)
  )
  c(moment, own["anchor"])
}
