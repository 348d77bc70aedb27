# The estimate from a target's own labels. The target is analysed as a cohort,
# doubly robustly, and the source only supplies a covariate for the outcome
# model. So the estimate holds whatever the source's outcomes are.

no_labels_text <- "fewer than 2 of the target's rows are labelled"

#' @param weighting A population's, as in `new_plan()`.
#' @inheritParams new_plan
#' @return The plan for its labelled rows, with their `rows` in the whole.
#' @noRd
label_plan <- function(weighting, outcome_model, settings) {
  study <- label_study(weighting$study)
  if (source_size(study) < 2L) {
    refuse("rows", "{no_labels_text}.")
  }
  study <- as_labelled(without_remarks(renew_censoring(study)))
  weighter <- label_weighter(study, settings$threads)
  own <- list(
    study = study,
    nuisances = new_nuisances(study),
    weighter = weighter,
    weighted = weighter(cbind(row_weights(study))),
    outcome_design = new_design(list(), study_height(study))
  )
  # With every row labelled an outcome model cancels out, and none gives times.
  unmodelled <- is_alone(study) || any(metric_flags(settings$metrics, "timed"))
  settings$estimator <- if (unmodelled) "weighting" else "doubly_robust"
  settings$normalize <- TRUE
  plan <- population_plan(
    own,
    NULL,
    settings[names(settings) != "outcome_learner"]
  )
  names(plan$estimators) <- "labelled"
  if (!unmodelled && source_size(study) >= 30L) {
    plan$guides <- label_guides(weighting, outcome_model, settings, study)
  }
  plan$rows <- weighting$rows[study$rows$place] %||% study$rows$place
  plan$of_whole <- is.null(weighting$rows)
  plan
}

#' What the source expects of each response, to be recalibrated by the labels
#' @inheritParams label_plan
#' @param study From `label_study()`.
#' @return A list of designs, named by response.
#' @noRd
label_guides <- function(weighting, outcome_model, settings, study) {
  state <- fit_population(
    population_plan(weighting, outcome_model, settings),
    NULL
  )
  score <- outcome_kind(study$outcome)$score(study$rows$prediction)
  guide <- function(model, response) {
    fitted <- model$fitted[study$rows$place]
    columns <- switch(
      response$kind,
      binary = cbind(bounded_logit(fitted), score),
      positive = log(pmax(fitted, 1e-6 * mean(fitted), 1e-300)),
      signed = cbind(fitted, score)
    )
    new_design(list(columns), length(fitted))
  }
  Map(guide, state$models$fitted, state$responses)
}

# The pipeline speaks of its source, which here is the labelled rows.
label_words <- function(text) {
  text <- sub("its source rows have", "the source has", text, fixed = TRUE)
  text <- sub("its\\s+source\\s+rows", "the source", text)
  sub("the( weighted)? source", "the\\1 labelled sample", text)
}

as_labelled <- function(code) {
  withCallingHandlers(code, transportpred_error = function(problem) {
    problem$message <- label_words(problem$message)
    stop(problem)
  })
}

#' The outcome's mean by the labels, by the source, and their difference
#' @inheritParams label_plan
#' @return Three cells with their errors; `NULL` if the target has no labels.
#' @noRd
test_outcome_shift <- function(weighting, outcome_model, settings) {
  study <- weighting$study
  if (!has_labels(study) || settings$inference == "none") {
    return(NULL)
  }
  weighting$subgroups <- NULL
  settings$metrics <- expand_metrics(list(metric_outcome_mean(study$outcome)))
  settings$estimator <- c("labelled", "doubly_robust")
  means <- estimate_plan(new_plan(weighting, outcome_model, settings))
  gap <- subtract_estimates(pick_cells(means, 1L), pick_cells(means, 2L), study)
  gap$estimator <- "difference"
  vec_rbind(means$cells, gap)
}

# A subgroup can do without its labels, but the whole target cannot.
check_whole_labels <- function(plan, weighting) {
  problem <- c(plan$populations, list(NULL))[[
    length(weighting$subgroups) + 1L
  ]]$problem
  if (!is.null(problem)) {
    stop(problem)
  }
}

label_count_text <- function(study) {
  if (has_labels(study)) {
    count <- sum(study$rows$count[!is.na(study$rows$label[, 1L])])
    labels_text(study$parts$target$labels, count)
  }
}
