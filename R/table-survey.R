# A target or a source that is a survey design.

# A part with its weights, its sampling units as clusters, and the
# `survey` itself, less its variables.
#' @export
as_part.survey.design <- function(x, source) {
  rlang::check_installed("survey", "for a survey design.")
  known <- inherits(x, c("survey.design2", "pps", "svyrep.design"))
  if (!known || !is.data.frame(x$variables)) {
    refuse("argument", "A survey must come from {.fn svydesign} or
                          {.fn svrepdesign}, with its data in memory.")
  }
  table <- as_table(x$variables, "target")
  weights <- as.vector(unlist(stats::weights(x, "sampling")))
  table[["(survey weight)"]] <- positive_weights(weights)
  roles <- list(weight = "(survey weight)")
  units <- paste("survey", x$strata[[1L]], x$cluster[[1L]])
  if (anyDuplicated(units) > 0L) {
    table[["(survey unit)"]] <- units
    roles$cluster <- "(survey unit)"
  }
  new_part(
    table,
    "target",
    roles,
    class = "table_survey",
    survey = bare_design(x),
    signed = if (any(weights < 0)) weights
  )
}

#' @export
as_part.svyrep.design <- as_part.survey.design

#' @export
source_part.survey.design <- function(x, roles = list()) {
  part <- as_part(x, NULL)
  if (!is.null(part$signed) || !is.null(c(roles$weight, roles$cluster))) {
    refuse("weights", "A survey as {.arg source} must have no negative weights,
                       and takes no weights or clusters beside its own.")
  }
  part$label <- "source"
  add_roles(part, roles[among("site", names(roles))])
}

#' @export
source_part.svyrep.design <- source_part.survey.design

#' @export
as_table.survey.design <- function(x, label) {
  refuse("argument", c(
    "{.arg {label}} cannot be a survey design.",
    i = "Give its data frame, and name its weights and clusters in
         {.fn transport_data} or {.fn transport_cohort}."
  ))
}

#' @export
as_table.svyrep.design <- as_table.survey.design

#' @export
table_kind.table_survey <- function(part) {
  new_table_kind(
    own_design = TRUE,
    suit = suit_survey,
    weights = stand_in_weights,
    variance = survey_variance,
    text = \(part) {
      paste0(rows_text(vec_size(part$table)), ", weights in a survey")
    },
    words = list(name = "survey", package = "survey")
  )
}

suit_survey <- function(settings) {
  if (identical(settings$inference, "bootstrap")) {
    refuse("argument", c(
      "The bootstrap would ignore the survey's design.",
      i = "Use {.code inference = \"influence\"}, which uses any replicate
           weights."
    ))
  }
  settings
}

positive_weights <- function(weights) {
  replace(weights, which(weights < 0), mean(abs(weights)) / 100)
}

# Its formulas would carry the user's workspace into every saved result.
bare_design <- function(design) {
  design$variables <- design$call <- NULL
  for (name in names(Filter(is.data.frame, unclass(design)))) {
    attr(design[[name]], "terms") <- NULL
  }
  design
}

# No model can be fitted with the negative weights that linear calibration can
# give. The nearest positive weights stand in that give every term, and its
# square if possible, the total that they gave it.
stand_in_weights <- function(part, rows, x) {
  signed <- if (!is.null(part$signed)) part$signed[rows$index]
  if (!any(signed < 0)) {
    return(NULL)
  }
  rake <- function(x) {
    excess <- x - rep(colSums(x * signed) / sum(signed), each = nrow(x))
    balancing_weights(excess[, -1L, drop = FALSE], positive_weights(signed))
  }
  weights <- if (sum(signed) > 0) rake(cbind(x, x^2)) %||% rake(x)
  if (is.null(weights) || any(weights == 0)) {
    refuse("weights", c(
      "The survey's negative weights give the target totals that no population
       can have.",
      i = "Calibrate it with {.code calfun = \"raking\"} or with {.arg bounds}."
    ))
  }
  note <- paste(
    "The survey has negative weights. Positive ones with the same totals of",
    "the adjustment terms stand in for them."
  )
  list(weights = weights * sum(signed), note = note)
}

# Rows that were left out have no influence, which makes the rest a domain of
# the design.
survey_variance <- function(part, rows, influence) {
  rlang::check_installed("survey", "for a survey design.")
  values <- matrix(0, length(part$position), ncol(influence))
  values[rows$index, ] <- influence / rows$weight
  values[!is.finite(values)] <- 0
  vcov <- with_cause(
    matrix(stats::vcov(survey::svytotal(values, part$survey)), ncol(values)),
    "rows", "The survey design gives no variance."
  )
  list(vcov = vcov, df = max(survey::degf(part$survey), 1))
}
