# One model in many periods of a target. Each is analysed as it would be alone,
# and set against a reference that shares its source rows.

#' @param evaluation From `prepare_evaluation()`, for a target with periods.
#' @param settings The checked arguments of `transport_monitor()`.
#' @return A list: the periods' `cells`, each with its `period` and `rows`;
#'   their `changes` in that form; the `reference` periods and their cells, the
#'   `baseline`; and `contributions`, as from `period_contributions()`.
#' @noRd
monitor <- function(evaluation, settings) {
  metrics <- settle_metrics(
    settings$metrics,
    evaluation$study$outcome,
    settings$threshold
  )
  chosen <- settle_estimators(settings$estimator, metrics, evaluation$study)
  settings$estimator <- c(
    if (has_labels(evaluation$study)) "labelled",
    transport_estimator(chosen)
  )
  predictor <- evaluation$predictors[[1L]]
  settings$spread <- predictor$spread
  validated <- validate(evaluation, settings)
  validation <- validated$models[[1L]]
  study <- with_facts(
    add_censoring(model_study(validated$study, 1L), evaluation$censoring),
    models = describe_models(evaluation$predictors, validated$models)
  )
  members <- split(seq_len(study_height(study)), study$rows$period)
  reference <- choose_reference(study, members, evaluation, settings)
  settings$threshold <- reference$threshold
  settings$metrics <- expand_metrics(metrics, settings$threshold)
  sites <- back_test(evaluation, 1L, settings)
  c(
    follow_periods(study, members, reference$periods, evaluation, settings),
    list(
      threshold = settings$threshold,
      sites = sites,
      fields = judged_fields(predictor, validation, study, settings),
      labels = label_count_text(study),
      notes = c(
        study$notes,
        site_notes(sites),
        model_doubts(study, predictor, validation)
      )
    )
  )
}

#' @param reference Character: its periods.
#' @inheritParams choose_reference
#' @noRd
follow_periods <- function(study, members, reference, evaluation, settings) {
  analyse <- \(periods) {
    analyse_part(periods_study(periods, study, members), evaluation, settings)
  }
  base <- analyse(reference)
  people <- study_people(study)
  follow <- function(k) {
    name <- names(members)[k]
    part <- if (identical(name, reference)) base else analyse(name)
    rows <- part$weighting$result$size$target %||% sum(people[members[[k]]])
    describe_period(
      name,
      if (rows > 0) rows else NA,
      part,
      if (!name %in% reference) base,
      study
    )
  }
  periods <- with_progress(seq_along(members), follow, "Monitoring")
  costs <- unlist(field_of(periods, "cost"))
  list(
    cells = bind_rows(field_of(periods, "cells")),
    changes = bind_rows(field_of(periods, "changes")),
    baseline = base$cells,
    reference = reference,
    contributions = period_contributions(
      periods,
      reference,
      study,
      evaluation$adjust$formula,
      settings$threads
    ),
    sampling_cost = if (length(costs) > 0L) max(costs),
    remarks = do.call(c, field_of(periods, "remarks"))
  )
}

#' The user's reference, or else the first period that can be weighted
#' @param members A list of each period's rows.
#' @inheritParams monitor
#' @return A list: its `periods`, and the `threshold` there.
#' @noRd
choose_reference <- function(study, members, evaluation, settings) {
  given <- settings$earlier$reference %||% settings$reference
  unknown <- without(given, names(members))
  if (length(unknown) > 0L) {
    refuse("argument", "{.arg reference} must be among the periods, such as
                        {.val {utils::head(names(members), 3)}}; not
                        {.val {unknown}}.")
  }
  weigh <- function(periods) {
    study <- periods_study(periods, study, members)
    without_remarks(weigh_part(study, evaluation$adjust$formula, settings))
  }
  problem_in <- \(period) rlang::catch_cnd(weigh(period), "transportpred_error")
  periods <- given %||%
    Find(
      \(x) is.null(problem_in(x)),
      names(members),
      nomatch = names(members)[1L]
    )
  # Pooled with others, a period with no overlap could pass unseen.
  for (period in periods) {
    problem <- problem_in(period)
    if (!is.null(problem)) {
      refuse("support", "The reference period {.val {period}} cannot be
                         analysed.", .parent = problem)
    }
  }
  settings$estimator <- transport_estimator(settings$estimator)
  list(
    periods = periods,
    threshold = settings$earlier$threshold %||%
      settle_threshold(weigh(periods), evaluation$outcome_model, settings)
  )
}

periods_study <- function(periods, study, members) {
  for (cause in study$failed[among(periods, names(study$failed))]) {
    refuse("support", "The source cannot stand for some of its rows: {cause}.")
  }
  period_study(study, sort(unlist(members[periods], use.names = FALSE)))
}

# For each metric, the labelled estimate if there is one, or else the other.
best_cells <- function(cells) {
  usable <- cells$estimator != "labelled" | !is.na(cells$std_error)
  which(usable)[!duplicated(cells$id[usable])]
}

#' @param name String: the period.
#' @param rows Number of its people.
#' @param part,base From `analyse_part()`: its own, and the reference's. That is
#'   `NULL` if the period is part of the reference.
#' @param study The whole study.
#' @return A list: its `cells` and `changes`, the `cost` to those of sampling
#'   a lazy target, any `remarks`, and the `values` that
#'   `period_contributions()` reads.
#' @noRd
describe_period <- function(name, rows, part, base, study) {
  label <- function(cells) {
    cbind(cells, period = name, rows = as.double(rows))
  }
  changes <- if (!is.null(part$influence) && !is.null(base$influence)) {
    period_changes(part, base, study)
  } else {
    list(cells = replace(part$cells, c("raw", "std_error"), NA_real_))
  }
  remarks <- as.character(weighting_notes(part$weighting$result))
  list(
    name = name,
    cells = label(part$cells),
    changes = label(changes$cells),
    cost = changes$cost,
    remarks = stats::setNames(remarks, rep(name, length(remarks))),
    values = if (!is.null(part$influence)) row_values(part)
  )
}

# Fewer say too little of how their own covariates vary, and would raise alerts.
least_period_rows <- 10

# A transported estimate is set against the reference's transported one, so that
# the source's error cancels. A labelled one is set against its best.
period_changes <- function(part, base, study) {
  places <- lapply(list(part, base), \(x) x$weighting$study$rows$place)
  rows <- union(places[[1L]], places[[2L]])
  best <- best_cells(base$cells)[match(part$cells$id, distinct(part$cells$id))]
  against <- ifelse(part$cells$estimator == "labelled", best, seq_along(best))
  spread <- function(x, place) {
    influence <- matrix(0, length(rows), ncol(x$influence))
    influence[match(place, rows), ] <- x$influence
    list(cells = x$cells, influence = influence)
  }
  first <- spread(part, places[[1L]])
  second <- spread(pick_cells(base, against), places[[2L]])
  first$cells$withheld <- ifelse(
    is.na(first$cells$withheld),
    second$cells$withheld,
    first$cells$withheld
  )
  sizes <- vapply(list(part, base), \(x) x$weighting$result$size$target, 0)
  if (min(sizes) < least_period_rows) {
    first$cells$withheld[] <- "too few rows"
  }
  study <- sampled_rows(study, rows)
  list(
    cells = subtract_estimates(first, second, study),
    cost = sampling_cost(first$influence - second$influence, study)
  )
}

pool_monitors <- function(monitors) {
  pooled <- monitors[[1L]]
  for (name in c("cells", "changes", "baseline")) {
    pooled[[name]] <- pool_cells(field_of(monitors, name))$cells
  }
  pooled$sites <- pool_sites(field_of(monitors, "sites"))
  pooled
}
