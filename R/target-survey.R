# A target that is a survey design.

is_survey <- function(x) inherits(x, c("survey.design", "svyrep.design"))

#' @param design A design from the survey package.
#' @return A part with its weights, its sampling units as clusters, and the
#'   `survey` itself, less its variables.
#' @noRd
survey_part <- function(design) {
  rlang::check_installed("survey", "for a survey design.")
  known <- inherits(design, c("survey.design2", "pps", "svyrep.design"))
  if (!known || !is.data.frame(design$variables)) {
    refuse("argument", "A survey {.arg target} must come from {.fn svydesign} or
                        {.fn svrepdesign}, with its data in memory.")
  }
  table <- as_table(design$variables, "target")
  weights <- as.vector(unlist(stats::weights(design, "sampling")))
  table[["(survey weight)"]] <- positive_weights(weights)
  roles <- list(weight = "(survey weight)")
  units <- paste("survey", design$strata[[1L]], design$cluster[[1L]])
  if (anyDuplicated(units) > 0L) {
    table[["(survey unit)"]] <- units
    roles$cluster <- "(survey unit)"
  }
  c(
    new_part(table, "target", roles),
    list(survey = bare_design(design), signed = if (any(weights < 0)) weights)
  )
}

positive_weights <- function(weights) {
  replace(weights, which(weights < 0), mean(abs(weights)) / 100)
}

#' Stand in for the negative weights that linear calibration can give
#'
#' No model can be fitted with them. The nearest positive weights are used that
#' give every term, and its square if possible, the total that they gave it.
#' @param sample A sample.
#' @param formula The frozen `adjust`.
#' @return The sample.
#' @noRd
settle_signed_weights <- function(sample, formula) {
  rows <- part_rows(sample, "target")
  signed <- sample$parts$target$signed[sample$rows$index[rows]]
  if (!any(signed < 0)) {
    return(sample)
  }
  design <- encode(learn_encoding(formula, sample$frame), sample$frame)
  x <- regression_matrix(design_matrix(design, rows))
  rake <- function(x) {
    excess <- x - rep(colSums(x * signed) / sum(signed), each = nrow(x))
    balancing_weights(
      list(list(excess = excess[, -1L, drop = FALSE])),
      positive_weights(signed)
    )
  }
  weights <- if (sum(signed) > 0) rake(cbind(x, x^2)) %||% rake(x)
  if (is.null(weights) || any(weights == 0)) {
    refuse("weights", c(
      "The survey's negative weights give the target totals that no population
       can have.",
      i = "Calibrate it with {.code calfun = \"raking\"} or with {.arg bounds}."
    ))
  }
  sample$rows$weight[rows] <- weights * sum(signed)
  note <- paste(
    "The survey has negative weights. Positive ones with the same totals of",
    "the adjustment terms stand in for them."
  )
  add_notes(sample, without(note, sample$notes))
}

# Its formulas would carry the user's workspace into every saved result.
bare_design <- function(design) {
  design$variables <- design$call <- NULL
  for (name in names(Filter(is.data.frame, unclass(design)))) {
    attr(design[[name]], "terms") <- NULL
  }
  design
}

#' The design's variance of the target's influence, plus the source's own
#'
#' Target rows that were left out have no influence, which makes the rest a
#' domain of the design.
#' @inheritParams influence_variance
#' @noRd
survey_variance <- function(influence, sample) {
  rlang::check_installed("survey", "for a survey design.")
  part <- sample$parts$target
  target <- !sample$rows$in_source
  rows <- slice_columns(sample$rows, which(target))
  values <- matrix(0, length(part$position), ncol(influence))
  values[rows$index, ] <- influence[target, , drop = FALSE] / rows$weight
  values[!is.finite(values)] <- 0
  design <- with_cause(
    matrix(stats::vcov(survey::svytotal(values, part$survey)), ncol(values)),
    "rows", "The survey design gives no variance."
  )
  source <- unit_variance(influence * !target, sample)
  vcov <- source$vcov + design
  noise <- diag(source$vcov)^2 /
    source$df +
    diag(design)^2 / max(survey::degf(part$survey), 1)
  list(vcov = vcov, df = ifelse(noise > 0, diag(vcov)^2 / noise, Inf))
}
