# One model in many periods of a target. Each is analysed as it would be alone,
# and set against a reference that shares its source rows.

#' @param evaluation From `prepare_evaluation()`, for a target with periods.
#' @param settings The checked arguments of `transport_monitor()`.
#' @return A list: the periods' `cells`, each with its `period` and `rows`; their
#'   `changes` in that form; the `reference` periods and their cells, the
#'   `baseline`; and `contributions`, as from `period_contributions()`.
#' @noRd
monitor <- function(evaluation, settings) {
  study <- evaluation$study
  metrics <- settle_metrics(settings$metrics, study$outcome, settings$threshold)
  chosen <- settle_estimators(settings$estimator, metrics, study)
  settings$estimator <- c(
    if (has_labels(study)) "labelled",
    transport_estimator(chosen)
  )
  settings$spread <- evaluation$predictors[[1L]]$spread
  validated <- validate(evaluation, settings)
  study <- with_facts(
    add_censoring(model_study(validated$study, 1L), evaluation$censoring),
    models = describe_models(evaluation$predictors, validated$models)
  )
  members <- split(seq_len(study_height(study)), study$rows$period)
  reference <- choose_reference(study, members, evaluation, settings)
  settings$threshold <- settings$earlier$threshold %||% reference$threshold()
  settings$metrics <- expand_metrics(metrics, settings$threshold)
  base <- analyse_period(
    reference$periods,
    study,
    members,
    evaluation,
    settings
  )
  periods <- lapply(
    cli::cli_progress_along(members, "Monitoring"),
    function(k) {
      name <- names(members)[k]
      part <- if (identical(name, reference$periods)) {
        base
      } else {
        analyse_period(name, study, members, evaluation, settings)
      }
      describe_period(name, part, if (!name %in% reference$periods) base, study)
    }
  )
  sites <- back_test(evaluation, 1L, settings)
  costs <- unlist(field_of(periods, "cost"))
  predictor <- evaluation$predictors[[1L]]
  validation <- validated$models[[1L]]
  list(
    cells = bind_rows(field_of(periods, "cells")),
    changes = bind_rows(field_of(periods, "changes")),
    baseline = base$cells,
    reference = reference$periods,
    contributions = period_contributions(
      periods,
      reference$periods,
      study,
      evaluation$adjust$formula,
      settings$threads
    ),
    threshold = settings$threshold,
    sites = sites,
    sampling_cost = if (length(costs) > 0L) max(costs),
    fields = judged_fields(predictor, validation, study, settings),
    labels = label_count_text(study),
    notes = c(
      study$notes,
      site_notes(sites),
      model_doubts(study, predictor, validation)
    ),
    remarks = do.call(c, field_of(periods, "remarks"))
  )
}

#' The user's reference, or else the first period that can be weighted
#' @param members A list of each period's rows.
#' @inheritParams monitor
#' @return A list: its `periods`, and a function giving the `threshold` there.
#' @noRd
choose_reference <- function(study, members, evaluation, settings) {
  given <- settings$earlier$reference %||% settings$reference
  unknown <- without(given, names(members))
  if (length(unknown) > 0L) {
    refuse("argument", "{.arg reference} must be among the periods, such as
                        {.val {utils::head(names(members), 3)}}; not
                        {.val {unknown}}.")
  }
  problem <- NULL
  for (periods in if (is.null(given)) names(members) else list(given)) {
    weighting <- tryCatch(
      without_remarks(weigh_part(
        periods_study(periods, study, members),
        evaluation$adjust$formula,
        settings
      )),
      transportpred_error = identity
    )
    if (!rlang::is_condition(weighting)) {
      settings$estimator <- transport_estimator(settings$estimator)
      threshold <- \() {
        settle_threshold(weighting, evaluation$outcome_model, settings)
      }
      return(list(periods = periods, threshold = threshold))
    }
    problem <- problem %||% weighting
  }
  stop(problem)
}

periods_study <- function(periods, study, members) {
  for (cause in study$failed[among(periods, names(study$failed))]) {
    refuse("support", "The source cannot stand for some of its rows: {cause}.")
  }
  period_study(study, sort(unlist(members[periods], use.names = FALSE)))
}

analyse_period <- function(periods, study, members, evaluation, settings) {
  analyse_part(periods_study(periods, study, members), evaluation, settings)
}

# For each metric, the labelled estimate if there is one, or else the other.
best_cells <- function(cells) {
  usable <- cells$estimator != "labelled" | !is.na(cells$std_error)
  which(usable)[!duplicated(cells$id[usable])]
}

#' @param name String: the period.
#' @param part,base From `analyse_part()`: its own, and the reference's. That is
#'   `NULL` if the period is part of the reference.
#' @param study The whole study.
#' @return A list: its `cells` and `changes`, the `cost` to those of sampling
#'   a lazy target, any `remarks`, and the `values` that `period_contributions()` reads.
#' @noRd
describe_period <- function(name, part, base, study) {
  result <- part$weighting$result
  label <- function(cells) {
    cbind(cells, period = name, rows = result$size$target %||% NA_real_)
  }
  changes <- if (!is.null(part$influence) && !is.null(base$influence)) {
    period_changes(part, base, study)
  } else {
    list(cells = replace(part$cells, c("raw", "std_error"), NA_real_))
  }
  remarks <- as.character(weighting_notes(result))
  list(
    name = name,
    cells = label(part$cells),
    changes = label(changes$cells),
    cost = changes$cost,
    remarks = stats::setNames(remarks, rep(name, length(remarks))),
    values = if (!is.null(part$influence)) row_values(part)
  )
}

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
