# An analysis is a function of the row weights. The estimate, every bootstrap
# replicate and every influence value come from the functions here.

#' The plan for one population: the whole target, or a subgroup
#' @inheritParams new_plan
#' @return A list. A `tilt` may be added to it: a function of the row weights
#'   and the censoring factor that gives another factor.
#' @noRd
population_plan <- function(weighting, outcome_model, settings) {
  study <- weighting$study
  models <- estimator_models[settings$estimator]
  learner <- settings$outcome_learner
  scheme <- study$models[[1L]]$scheme %||% "external"
  design <- if (any(models == "fitted")) {
    weighting$outcome_design %||%
      outcome_design(weighting, outcome_model, learner, settings$threads)
  }
  list(
    study = study,
    members = weighting$members,
    row_weights = cbind(row_weights(study), deparse.level = 0L),
    ones = if (cpp_all_one(study$rows$count)) {
      study$rows$count
    } else {
      rep(1, study_height(study))
    },
    in_source = source_span(study),
    in_target = target_span(study),
    weighter = weighting$weighter,
    weighted = weighting$weighted,
    censorer = weighting$nuisances$censorer(),
    regress = weighting$nuisances$regress,
    observes_target = !is.null(study$strata),
    outcome_design = design,
    allows_for_overfit = isTRUE(design$curved) && is.null(learner),
    outcome_learner = learner,
    default_outcome_model = is.null(outcome_model),
    steadies = isTRUE(design$steadies) &&
      "doubly_robust" %in% settings$estimator,
    metrics = settings$metrics,
    prepare = remember_last(prepare_statistics),
    estimators = chosen_estimators(settings$estimator, scheme),
    implies = any(models == "implied"),
    withheld = c(
      weighting$result$withheld,
      learner_withheld(learner),
      own_fit_withheld(scheme, settings$inference %||% "influence")
    ),
    spread = settings$spread %||% 0,
    normalize = settings$normalize || !is.null(weighting$members),
    threads = settings$threads
  )
}

#' @inheritParams fit_nuisances
#' @return A state: the `plan` and the `row_weights`; the source's `weights`;
#'   each metric's statistic (or the reason that it has none); their
#'   `responses`; and the `models` of those, `fitted` to the source and
#'   `implied` by the predictions. Its `masses()` are those of an estimator.
#' @noRd
fit_population <- function(plan, multipliers) {
  rows <- weigh_rows(plan, multipliers)
  row_weights <- rows$row_weights
  seen <- rows$seen
  prepared <- plan$prepare(plan[c("study", "metrics", "members", "threads")])
  cases <- prepared$cases
  statistics <- lapply(prepared$statistics, function(statistic) {
    if (!is.null(seen) && is.list(statistic) && !is.null(statistic$among)) {
      statistic$weights <- rows$weights(seen$among(
        by_row(statistic$among) > 0
      ))
    }
    statistic
  })
  responses <- statistic_responses(statistics)
  fitted <- fit_responses(
    responses,
    plan,
    row_weights,
    multiply_factors(seen, rows$tilt)
  )
  if (is.null(multipliers)) {
    check_outcome_models(fitted, responses, plan)
  }
  implied <- if (plan$implies) {
    lapply(
      field_of(responses, "of"),
      cases$kind$implied,
      cases,
      plan$spread,
      row_weights
    )
  }
  state <- list(
    plan = plan,
    row_weights = row_weights,
    weights = rows$weights(seen),
    statistics = statistics,
    responses = responses,
    models = list(fitted = fitted, implied = implied)
  )
  masses <- function(estimator) {
    estimator_masses(estimator, state, state$weights)
  }
  c(state, masses = remember_last(masses, length(estimators)))
}

#' @inheritParams fit_nuisances
#' @return A list: the `row_weights`; the factors for being `seen` and for any
#'   `tilt`; and `weights()`, as from `source_weights()`.
#' @noRd
weigh_rows <- function(plan, multipliers = NULL) {
  row_weights <- plan$row_weights
  weighted <- plan$weighted
  if (!is.null(multipliers)) {
    row_weights <- scaled_row_weights(plan$study, multipliers)
    weighted <- NULL
  }
  weighted <- weighted %||% plan$weighter(row_weights)
  seen <- if (!is.null(plan$censorer)) plan$censorer(row_weights)
  tilt <- if (!is.null(plan[["tilt"]])) plan$tilt(row_weights, seen)
  list(
    row_weights = row_weights,
    seen = seen,
    tilt = tilt,
    weights = source_weights(plan, weighted, tilt, row_weights)
  )
}

# No row weight changes these, so replicates and tilts share them.
prepare_statistics <- function(plan) {
  cases <- evaluation_cases(plan$study, plan)
  list(cases = cases, statistics = lapply(plan$metrics, prepare_metric, cases))
}

scaled_row_weights <- function(study, multipliers) {
  amount <- row_weights(study)
  multipliers <- with_entry(study, multipliers)
  if (cpp_all_one(amount)) multipliers else amount * multipliers
}

statistic_responses <- function(statistics) {
  defined <- unname(statistics[vapply(statistics, is.list, TRUE)])
  responses <- unlist(field_of(defined, "responses"), FALSE)
  responses[distinct(names(responses))]
}

fit_responses <- function(responses, plan, row_weights, factor) {
  if (is.null(plan$outcome_design)) {
    return(NULL)
  }
  fit_one <- function(response, name) {
    plan$outcome_design <- plan$guides[[name]] %||% plan$outcome_design
    fit <- response$model %||% function(...) fit_outcome_model(response, ...)
    fit_with_factor(\(x) fit(plan, x), row_weights, factor)
  }
  Map(fit_one, responses, names(responses))
}

check_outcome_models <- function(models, responses, plan) {
  for (name in names(models)) {
    for (fit in models[[name]]$fits) {
      check_converged(
        fit,
        "outcome model",
        "Simplify `outcome_model`, or use `estimator = \"weighting\"`."
      )
      if (!plan$default_outcome_model && is.null(responses[[name]]$model)) {
        check_identified(fit$columns[[1L]], fit$design, "the target")
      }
    }
  }
}

#' @param state From `fit_population()`, or a failed one.
#' @param analyses Their number.
#' @return A matrix, analyses by cells; `NA` where a metric is undefined.
#' @noRd
population_values <- function(state, analyses = ncol(state$row_weights)) {
  cells <- length(state$plan$metrics) * length(state$plan$estimators)
  values <- matrix(NA_real_, analyses %||% 1L, cells)
  for (group in cell_groups(state)) {
    values[, group$cells] <- unlist(
      lapply(group$statistics, \(x) rep_len(x$value(group$masses), analyses)),
      use.names = FALSE
    )
  }
  values
}

#' The defined cells, in groups that share their masses
#' @param state From `fit_population()`.
#' @return A list. Each group has its `estimator`, its `cells` among
#'   `estimate_cells()` and their `statistics`, and what `estimator_masses()`
#'   gives.
#' @noRd
cell_groups <- function(state) {
  statistics <- state$statistics[names(state$plan$metrics)]
  defined <- which(vapply(statistics, is.list, TRUE, USE.NAMES = FALSE))
  apart <- lengths(lapply(statistics[defined], `[[`, "weights")) > 0L
  sets <- c(if (!all(apart)) list(defined[!apart]), as.list(defined[apart]))
  chosen <- state$plan$estimators
  groups <- list()
  for (j in seq_along(chosen)) {
    groups <- c(
      groups,
      lapply(sets, function(set) {
        own <- statistics[[set[1L]]][["weights"]]
        c(
          list(
            estimator = chosen[[j]],
            cells = (set - 1L) * length(chosen) + j,
            statistics = statistics[set]
          ),
          if (is.null(own)) {
            state$masses(chosen[[j]])
          } else {
            estimator_masses(chosen[[j]], state, own)
          }
        )
      })
    )
  }
  groups
}

#' @param plan From `population_plan()`.
#' @return A list of a metric's `id` and an `estimator`, by estimate.
#' @noRd
estimate_cells <- function(plan) {
  list(
    id = rep(names(plan$metrics), each = length(plan$estimators)),
    estimator = rep(names(plan$estimators), length(plan$metrics))
  )
}
