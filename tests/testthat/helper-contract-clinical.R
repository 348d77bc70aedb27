# The contract's laws for a plain validation, times to events, and
# recalibration.

# With no target, a fixed model has its naive estimates. So it has in a survey.
law_alone <- function(result, cell, study, source) {
  data <- switch(
    cell$design,
    separate = ,
    incomplete = transport_data(source),
    weighted = transport_data(source, source_weights = "weight"),
    clustered = transport_data(source, cluster = "site"),
    survey = transport_data(survey::svydesign(
      ~1,
      weights = ~weight,
      data = source
    )),
    imputed = transport_data(impute_twice(source))
  )
  if (is.null(data) || !is_fixed(cell)) {
    return(NULL)
  }
  table <- tidy(judge_study(study, data = data, estimator = NULL))
  naive <- tidy(result)[result$cells$estimator == "naive", ]
  breaches(
    "no target",
    table,
    differs(table$estimate, naive$estimate) |
      differs(table$std.error, naive$std.error, 1e-3)
  )
}

# Each of several horizons is as it is alone, and order is judged as it is in
# many more people.
law_times <- function(cell, study, source) {
  if (
    cell$outcome != "censored" ||
      !cell$learner %in% c("function", "glm") ||
      cell$validation == "apparent"
  ) {
    return(NULL)
  }
  if (is.function(study$model)) {
    study$model <- with_horizon(study$model)
  }
  study[c("by", "threshold")] <- NULL
  study[c("metrics", "estimator")] <- list(c("c_index", "cox_slope"), "naive")
  result <- judge_study(study, horizon = c(0.3, contract_horizon))
  people <- draw_contract(cell, 4000, 0)
  people$score <- log(-log1p(-contract_predictions(study, people)))
  people$y <- survival::Surv(
    pmin(people$time, contract_horizon),
    people$status * (people$time <= contract_horizon)
  )
  truth <- c(
    c_index = survival::concordance(
      y ~ score,
      people,
      reverse = TRUE,
      timewt = "n/G2"
    )$concordance,
    cox_slope = unname(coef(survival::coxph(y ~ score, people)))
  )
  table <- tidy(result)
  last <- table$horizon == contract_horizon
  alone <- if (is_fixed(cell)) {
    coef(judge_study(study))
  } else {
    table$estimate[last]
  }
  c(
    misses("order", result, ifelse(last, truth[table$metric], NA)),
    breaches("horizon", table[last, ], differs(table$estimate[last], alone))
  )
}

with_horizon <- function(model) {
  force(model)
  function(d, horizon = NULL) model(d)
}

# A source that has lost those who left before they entered still gives the
# truth.
law_entry <- function(cell, study, target) {
  if (
    is.null(study$horizon) ||
      !is_fixed(cell) ||
      is_cohort(cell) ||
      cell$design == "labelled"
  ) {
    return(NULL)
  }
  source <- draw_contract(cell, 900, 0)
  source$entry <- sample(
    c(0, 0.15, 0.35, 0.55, 0.75),
    900,
    TRUE,
    c(4, 1, 1, 1, 1)
  )
  study$data <- contract_designs[[cell$design]](
    source[source$entry < source$time, ],
    target
  )
  study$outcome[[2]] <- as.call(append(
    as.list(study$outcome[[2]]),
    quote(entry),
    1
  ))
  law_truth(judge_study(study), cell, study)
}

# A recalibrated model is calibrated in the large, out of sample.
law_recalibrated <- function(cell, study) {
  if (
    !is_fixed(cell) ||
      cell$outcome == "multiclass" ||
      cell$design %in% c("labelled", "sites") ||
      cell$subgroups
  ) {
    return(NULL)
  }
  study[c("metrics", "estimator", "threshold", "by")] <- NULL
  fit <- do.call(transport_recalibrate, c(study, update = "slope", folds = 3))
  result <- transport_performance(
    fit,
    metrics = "calibration_intercept",
    censoring = study$censoring,
    estimator = "weighting",
    folds = 3,
    threads = 1
  )
  misses("recalibrated", result, 0)
}
