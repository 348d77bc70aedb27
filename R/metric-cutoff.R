#' Choose a threshold by what it must achieve
#'
#' Give one of these as `threshold` in [transport_performance()] when the
#' cut-off is not a known risk, but follows from a ward's capacity or from a
#' requirement.
#'
#' * `top_share(0.1)` is the highest cut-off that flags at least 10% of the
#'   target.
#' * `required_sensitivity(0.9)` is the highest cut-off whose estimated
#'   sensitivity in the target is at least 90%.
#'
#' The cut-off is chosen for the whole target, by the headline estimator, and is
#' printed. Subgroups and the naive estimate use that same cut-off; each model
#' of a comparison gets its own. People with equal predictions are flagged
#' together, so a model that gives few distinct risks can overshoot the aim, and
#' the print then says by how much. With imputed tables, the cut-off is that of
#' the first imputation.
#'
#' Estimates and intervals describe the chosen cut-off as it would be put to
#' use. The interval for its sensitivity therefore shows how far the true
#' sensitivity may fall short of the one that you required.
#'
#' @param share,sensitivity Up to 50 numbers above 0 and below 1.
#' @return An object of class `transport_threshold`.
#' @examples
#' set.seed(1)
#' risk <- function(newdata) plogis(-7 + 0.09 * newdata$age)
#' cohort <- data.frame(age = rnorm(2000, 55, 10))
#' cohort$died <- rbinom(2000, 1, risk(cohort))
#' clinic <- data.frame(age = rnorm(2000, 61, 10))
#'
#' transport_performance(risk, cohort, clinic, c("sensitivity", "ppv"),
#'   adjust = ~age, outcome = "died", threshold = top_share(0.1)
#' )
#' @export
top_share <- function(share) {
  new_threshold_rule(if (!missing(share)) share, "share", "everyone", "top %s")
}

#' @rdname top_share
#' @export
required_sensitivity <- function(sensitivity) {
  new_threshold_rule(
    if (!missing(sensitivity)) sensitivity,
    "sensitivity",
    "event",
    "%s sensitivity"
  )
}

#' @param aims The user's numbers.
#' @param name String: their argument.
#' @param mass String: the mass of which they are shares.
#' @param wording A format that names one.
#' @noRd
new_threshold_rule <- function(aims, name, mass, wording) {
  aims <- check_thresholds(aims, TRUE, name = name)
  names(aims) <- sprintf(wording, paste0(exact_text(100 * aims), "%"))
  structure(list(aims = aims, mass = mass), class = "transport_threshold")
}

is_threshold_rule <- function(x) inherits(x, "transport_threshold")

#' A rule's cut-offs as a metric, whose thresholds are its aims
#' @param rule A `transport_threshold`.
#' @param part String: the "cutoff" itself, or the "share" that it reaches.
#' @noRd
metric_cutoff <- function(rule, part) {
  prepare <- function(cases) {
    steps <- sort(unique(cases$prediction), decreasing = TRUE)
    step <- match(cases$prediction, steps)
    value <- function(masses) {
      flagged <- cumsum(cpp_sum_by(masses[[rule$mass]], step, length(steps)))
      share <- flagged / flagged[length(steps)]
      last <- match(TRUE, share >= cases$threshold - 1e-9)
      list(cutoff = steps, share = share)[[part]][last]
    }
    new_statistic(if (rule$mass == "event") event_responses(cases), value, NULL)
  }
  new_threshold_metric(part, part, prepare, c(0, 1))
}

threshold_text <- function(threshold) {
  if (!is.null(names(threshold))) {
    reached <- attr(threshold, "overshoot")
    ties <- ifelse(
      is.na(reached),
      "",
      paste("; ties make it", percent_text(reached))
    )
    toString(sprintf("%.4g (%s%s)", threshold, names(threshold), ties))
  }
}
