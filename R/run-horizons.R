# Several horizons. Each is analysed alone, on the same rows and with the same
# random numbers, and the results are set side by side.

check_horizons <- function(horizon) {
  if (length(horizon) <= 1L) {
    return(check_horizon(horizon))
  }
  horizons <- sort(check_thresholds(horizon, FALSE, name = "horizon"))
  check_horizon(horizons[1L])
  horizons
}

#' @param judge A `function(settings, k)` that gives what `evaluate()` does, for
#'   the horizon of that number.
#' @param settings From `performance_settings()`.
#' @return The same, for all the horizons.
#' @noRd
across_horizons <- function(judge, settings) {
  horizons <- settings$horizons
  integrated <- "integrated_brier" %in% names(settings$metrics)
  if (integrated) {
    check_integrable(horizons)
    settings$metrics$integrated_brier <- NULL
    settings$metrics$brier <- metric_registry()$brier
  }
  if (length(horizons) <= 1L) {
    return(judge(settings, 1L))
  }
  seed <- draw_seed()
  at <- without_repeats(function(k) {
    with_own_seed(seed, judge(replace(settings, "horizon", horizons[k]), k))
  })
  each <- with_progress(seq_along(horizons), at, "Horizons")
  do.call(Map, c(\(...) join_horizons(list(...), horizons, integrated), each))
}

check_integrable <- function(horizons) {
  if (length(horizons) < 5L || max(diff(c(0, horizons))) > max(horizons) / 3) {
    refuse("argument", c(
      "The integrated Brier score needs the Brier score at 5 or more horizons,
       with no step from 0 on that is over a third of the last.",
      i = "Give them as in {.code horizon = seq(0.5, 5, by = 0.5)}."
    ))
  }
}

check_timed <- function(predictors, horizons) {
  for (j in seq_along(predictors)[length(horizons) > 1L]) {
    if (!predictors[[j]]$timed) {
      about_model(
        names(predictors)[j],
        refuse("argument", c(
          "This model gives one risk, so it can have only one {.arg horizon}.",
          i = "For several, pass a {.code function(newdata, horizon)}."
        ))
      )
    }
  }
  predictors
}

#' @param judged A list of what `judge_model()` gave at each horizon.
#' @param horizons Double.
#' @param integrated Flag: whether to add the integrated Brier score.
#' @return One like them. Its result is the last horizon's, with every estimate,
#'   and with each of the results as `horizons`.
#' @noRd
join_horizons <- function(judged, horizons, integrated) {
  results <- stats::setNames(field_of(judged, "result"), exact_text(horizons))
  result <- results[[length(results)]]
  study <- result$weighting$study
  check_same_rows(results, "horizon")
  inferred <- join_inferred(
    field_of(judged, "inferred"),
    horizons,
    integrated,
    study
  )
  result$influence <- kept_influence(inferred, study)
  shown <- c("cells", "vcov", "differences", "draws", "notes")
  result[shown] <- lapply(shown, function(name) inferred[[name]])
  result$fields[["Outcome"]] <- outcome_text(replace(
    study$outcome,
    "horizon",
    list(horizons)
  ))
  result$fields <- result$fields[names(result$fields) != "Threshold"]
  if (length(result$sites$tested) > 0L) {
    result$sites$cells <- bind_horizons(
      lapply(results, \(x) x$sites$cells),
      horizons
    )
  }
  result$horizons <- results
  metrics <- c(judged[[1L]]$metrics, list(metric_integrated_brier()))
  metrics <- name_metrics(metrics)[inferred$cells$metric]
  list(
    inferred = inferred,
    metrics = `names<-`(metrics, inferred$cells$id),
    result = result
  )
}

bind_horizons <- function(tables, horizons) {
  dated <- function(cells, horizon) {
    cells$id <- sub(
      "(\\[.*)?$",
      paste0("@t", exact_text(horizon), "\\1"),
      cells$id
    )
    cbind(cells, horizon = horizon)
  }
  bind_rows(Map(dated, tables, horizons))
}

#' @param parts A list from `infer()`, one for each horizon.
#' @inheritParams join_horizons
#' @param study A study.
#' @noRd
join_inferred <- function(parts, horizons, integrated, study) {
  names <- stats::setNames(nm = c("influence", "draws", "refits"))
  bind <- function(name) {
    # A horizon whose refits failed has no such terms.
    sources <- field_of(parts, name)
    like <- Find(length, sources)
    if (!is.null(like)) {
      bind_columns(lapply(sources, `%||%`, like * 0))
    }
  }
  joined <- lapply(names, bind)
  joined$cells <- bind_horizons(field_of(parts, "cells"), horizons)
  metrics <- threshold_labels(parts[[1L]]$cells)
  joined <- pick_cells(
    joined,
    order(rep(match(metrics, metrics), length(parts)))
  )
  if (integrated) {
    joined <- add_integrals(joined, horizons, study)
  }
  std_error <- joined$cells$std_error
  joined$vcov <- tcrossprod(std_error)
  if (!is.null(joined$influence)) {
    vcov <- add_errors(joined$cells, joined, study, covary = TRUE)$vcov
    joined$vcov <- joined$vcov *
      vcov /
      pmax(tcrossprod(sqrt(diag(vcov))), 1e-300)
  }
  joined$differences <- naive_differences(joined, study)
  c(joined, list(notes = distinct(unlist(field_of(parts, "notes")))))
}

# By the trapezoid rule, from a score of 0 at time 0.
add_integrals <- function(joined, horizons, study) {
  steps <- diff(c(0, horizons))
  shares <- (steps + c(steps[-1L], 0)) / 2 / max(horizons)
  brier <- matrix(
    which(joined$cells$metric == "brier"),
    ncol = length(horizons)
  )
  integrate <- function(x) {
    if (!is.null(x)) {
      Reduce(
        `+`,
        Map(
          \(j, share) share * pick_columns(x, j),
          matrix_columns(brier),
          shares
        )
      )
    }
  }
  own <- lapply(joined[c("influence", "draws", "refits")], integrate)
  cells <- vec_slice(joined$cells, brier[, length(horizons)])
  cells$raw <- drop(integrate(rbind(joined$cells$raw)))
  cells$id <- paste0("integrated_", cells$id)
  cells[c("metric", "label")] <- metric_integrated_brier()[c("name", "label")]
  if (!is.null(own$influence)) {
    cells <- add_errors(cells, own, study)$cells
  }
  c(
    Map(\(...) bind_columns(list(...)), joined[names(own)], own),
    list(cells = vec_rbind(joined$cells, cells))
  )
}
