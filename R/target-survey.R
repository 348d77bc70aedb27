# A target that is a survey design.

is_survey <- function(x) inherits(x, c("survey.design", "svyrep.design"))

#' @param design A design from the survey package.
#' @return A part with its weights, its sampling units as clusters, and the
#'   `survey` itself, less its variables.
#' @noRd
survey_part <- function(design) {
  rlang::check_installed("survey", "for a survey design.")
  known <- inherits(design, c("survey.design2", "svyrep.design"))
  if (!known || !is.data.frame(design$variables)) {
    refuse("argument", "A survey {.arg target} must come from {.fn svydesign} or
                        {.fn svrepdesign}, with its data in memory.")
  }
  table <- as_table(design$variables, "target")
  table[["(survey weight)"]] <- as.vector(unlist(stats::weights(
    design,
    "sampling"
  )))
  roles <- list(weight = "(survey weight)")
  units <- paste("survey", design$strata[[1L]], design$cluster[[1L]])
  if (anyDuplicated(units) > 0L) {
    table[["(survey unit)"]] <- units
    roles$cluster <- "(survey unit)"
  }
  c(new_part(table, "target", roles), list(survey = bare_design(design)))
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
