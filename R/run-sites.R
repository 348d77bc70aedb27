# Leaving out each of the source's sites in turn, to see how far a site's own
# outcomes stray from what the others lead one to expect of it.

site_rules <- list(least_rows = 30, least_events = 10, most = 50L, fewest = 3L)

#' @inheritParams judge_model
#' @return `NULL` if the source has no sites. Otherwise a list: the `total`
#'   number of sites, the `estimator`, and the `cells` of those that were left
#'   out, each with its `site` and `rows`. Beside the labelled, transported and
#'   naive estimates there is a "difference", as from `site_deviations()`.
#' @noRd
back_test <- function(evaluation, j, settings) {
  if (is.null(evaluation$study$rows$site) || settings$inference == "none") {
    return(NULL)
  }
  study <- without_remarks(add_censoring(
    model_study(evaluation$study, j),
    evaluation$censoring
  ))
  settings <- site_settings(settings, study)
  trainer <- if (has_any(study$rows$origin %||% NA)) {
    own_trainer(j, evaluation, settings)
  }
  sizes <- table(droplevels(study$rows$site))
  sites <- settings$earlier$sites$tested %||% testable_sites(sizes, study)
  test <- function(site) {
    part <- analyse_part(
      site_predictions(site_study(study, site), trainer, settings),
      evaluation,
      settings
    )
    cells <- vec_rbind(part$cells, site_deviations(part))
    rows <- part$weighting$result$size$target %||%
      sum(study$rows$site %in% site)
    cbind(cells, site = site, rows = rows)
  }
  # Its own stream, so that naming the sites changes no other number.
  cells <- with_own_seed(
    1L,
    with_progress(unname(sites), test, "Leaving out each site")
  )
  list(
    total = length(sizes),
    tested = sites,
    estimator = settings$estimator[2L],
    cells = bind_rows(cells)
  )
}

site_settings <- function(settings, study) {
  predicts_target <- !anyNA(study$rows$prediction)
  settings$metrics <- Filter(\(x) x$group == 0L, settings$metrics)
  settings$estimator <- distinct(c(
    "labelled",
    transport_estimator(settings$estimator),
    "naive"
  ))
  settings$balance_prediction <- settings$balance_prediction && predicts_target
  # The rows of a site that no other is like are left out of both estimates.
  settings$restrict <- TRUE
  # The user's own weights are for the real target.
  if (settings$method$name == "given") {
    settings$method <- weights_logistic()
  }
  settings
}

# By size alone: choosing by a site's own events would hide the unusual ones.
testable_sites <- function(sizes, study) {
  y <- source_outcomes(study$rows)
  rarer <- if (study$classed) min(mean(y), 1 - mean(y)) else 1
  large <- sizes >= site_rules$least_rows &
    sizes * rarer >= site_rules$least_events &
    rank(-sizes, ties.method = "first") <= site_rules$most
  if (length(sizes) > 1L) names(sizes)[large] else character()
}

#' A model that was trained on the source is refitted without the site
#' @param study From `site_study()`.
#' @param trainer From `own_trainer()`, or `NULL`.
#' @inheritParams back_test
#' @noRd
site_predictions <- function(study, trainer, settings) {
  scheme <- "external"
  if (!is.null(trainer)) {
    scheme <- if (settings$validation == "apparent") "apparent" else "cv"
    study <- with_folds(study, "cv", min(settings$folds, 5L))
    folds <- if (scheme == "cv") seq_len(max(study$rows$fold)) else 0L
    held <- held_out_predictions(study, trainer, 1 * study$rows$labelled, folds)
    study <- with_columns(study, columns = held$judged)
  }
  with_facts(study, models = list(list(scheme = scheme)))
}

#' Observed less transported, on the scale where the metric is unbounded
#' @param part From `analyse_part()`.
#' @return Cells.
#' @noRd
site_deviations <- function(part) {
  observed <- which(part$cells$estimator == "labelled")
  cells <- vec_slice(part$cells, observed)
  cells$estimator <- "difference"
  if (is.null(part$influence)) {
    return(cells)
  }
  scaled <- unbounded(part$cells)
  influence <- part$influence * rep(scaled$slope, each = nrow(part$influence))
  influence <- influence[, observed, drop = FALSE] -
    influence[, observed + 1L, drop = FALSE]
  variance <- diag(influence_variance(influence, part$weighting$study)$vcov)
  cells$raw <- scaled$value[observed] - scaled$value[observed + 1L]
  cells$raw[!is.finite(cells$raw + variance)] <- NA
  cells$std_error <- sqrt(variance)
  cells
}

pool_sites <- function(tests) {
  sites <- tests[[1L]]
  if (length(sites$tested) > 0L) {
    sites$cells <- pool_cells(field_of(tests, "cells"))$cells
  }
  sites
}
