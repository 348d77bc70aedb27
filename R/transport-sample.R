#' Choose which of the target's rows to label
#'
#' Finding a person's outcome, as by reviewing their chart, is costly. This says
#' how many such *labels* a given precision needs, and draws the rows to label.
#' Give their outcomes and probabilities to [transport_data()], as
#' `target_outcome` and `label_probability`.
#'
#' A row is more likely to be drawn if its outcome is uncertain and bears on the
#' metric. A fifth of the labels are spread evenly, so every row has a chance
#' and every other metric can be estimated too. The draw is random: use
#' `set.seed()`.
#'
#' The width assumes that outcomes vary in the target as they do in the source,
#' and that labels are independent. If events are commoner there, or cluster,
#' the interval will be wider. The estimate is valid either way. Label every row
#' that is drawn: those whose outcomes are easiest to find are no random sample.
#'
#' @inheritParams transport_modifiers
#' @param x A result of [transport_performance()] or [transport_mse()], or a
#'   [transport_model()], whose target is a data frame with a row a person.
#' @param n Whole number or `NULL`: how many rows to label.
#' @param ... Must be empty.
#' @param width Number or `NULL`: in place of `n`, the full width that the
#'   metric's confidence interval should have.
#' @param metric String or `NULL`: the metric to plan for, as `coef(x)` names
#'   it. The default is the first.
#' @return An object of class `transport_sample`. `$n` is the number of labels,
#'   and `$width` the interval's expected width. `tidy()` and `as.data.frame()`
#'   give a row for each of the target's, in order, with its `probability` and
#'   whether it is `selected`. A row that `x` left out has a probability of
#'   `NA`.
#' @examples
#' set.seed(1)
#' risk <- function(newdata) plogis(-7 + 0.09 * newdata$age)
#' cohort <- data.frame(age = rnorm(2000, 55, 10))
#' cohort$died <- rbinom(2000, 1, risk(cohort))
#' clinic <- data.frame(age = rnorm(5000, 61, 10))
#' judge <- function(...) {
#'   transport_performance(risk, ...,
#'     metrics = "oe_ratio", adjust = ~age, outcome = "died"
#'   )
#' }
#'
#' plan <- transport_sample(judge(cohort, clinic), width = 0.4)
#' plan
#' clinic <- cbind(clinic, tidy(plan))
#'
#' # The charts are reviewed, and show more deaths than the source suggests.
#' clinic$died <- ifelse(clinic$selected, runif(5000) < 1.5 * risk(clinic), NA)
#' judge(transport_data(cohort, clinic,
#'   target_outcome = "died", label_probability = "probability"
#' ))
#' @export
transport_sample <- function(
  x,
  n = NULL,
  ...,
  width = NULL,
  metric = NULL,
  level = NULL,
  threads = 2L
) {
  check_dots(...)
  threads <- check_whole(threads, 1L, limits$threads)
  x <- imputations(as_performance(if (!missing(x)) x, threads))[[1L]]
  study <- check_labellable(x)
  if (is.null(n) == is.null(width)) {
    refuse("argument", "Give either {.arg n} or {.arg width}.")
  }
  level <- check_level(level %||% x$level)
  metrics <- planned_metric(x, metric)
  variances <- with_progress(
    list(x),
    \(x) label_variances(x, metrics, threads),
    "Planning"
  )[[1L]]
  width_with <- function(chance) {
    variance <- variances$known + sum(variances$noise / chance)
    2 * stats::qnorm((1 + level) / 2) * sqrt(variance)
  }
  width_at <- function(n) width_with(label_probabilities(variances$noise, n))
  size <- length(variances$noise)
  n <- if (is.null(n)) {
    labels_needed(width_at, check_number(width, 0, Inf), size)
  } else {
    check_whole(n, 2L, size)
  }
  chance <- label_probabilities(variances$noise, n)
  index <- study$rows$index[part_rows(study, "target")]
  place <- match(seq_along(study$parts$target$position), index)
  new_result(
    list(
      n = n,
      width = width_with(chance),
      even_width = width_with(n / size),
      label = threshold_labels(metrics[[1L]]),
      level = level,
      probability = chance[place],
      selected = draw_labels(chance)[place] %in% TRUE
    ),
    "transport_sample"
  )
}

check_labellable <- function(x) {
  study <- stored_study(x$weighting)
  if (
    is_nested(study) ||
      !target_kind(study)$in_memory ||
      any(study$rows$count != 1)
  ) {
    refuse("argument", "Rows can be drawn only from a separate target that is a
                        data frame or a survey, with a row for each person.")
  }
  if (!x$predicts_target) {
    refuse("prediction", c(
      "Labels can judge a model only where it has predictions.",
      i = "Give the target the model's columns."
    ))
  }
  study
}

planned_metric <- function(x, metric) {
  names <- distinct(sub(
    "\\[overall\\]$",
    "",
    x$cells$id[x$cells$subgroup %in% c(NA, "overall")]
  ))
  metric <- check_choice(
    sub("\\[overall\\]$", "", metric %||% names[1L]),
    names,
    "metric"
  )
  stored <- stored_metrics(NULL, x)
  metrics <- expand_metrics(stored$chosen, stored$threshold)
  if (!metric %in% names(metrics)) {
    refuse("argument", "A result does not store your own loss, so choose another
                        {.arg metric}.")
  }
  metrics[metric]
}

labels_needed <- function(width_at, width, size) {
  if (width_at(size) > width) {
    refuse("argument", c(
      "Even with all {rows_text(size)} labelled, the interval would be about
       {signif(width_at(size), 2)} wide.",
      i = "Ask for a larger {.arg width}."
    ))
  }
  fewest <- min(20L, size)
  if (width_at(fewest) <= width) {
    return(fewest)
  }
  root <- stats::uniroot(\(n) width_at(n) - width, c(fewest, size), tol = 0.01)
  as.integer(ceiling(root$root))
}
