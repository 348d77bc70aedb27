# What a diagnostic study knows, and what can be estimated from that.

#' @param formula The user's `test ~ disease`.
#' @param data A `transport_data`, perhaps with no target.
#' @param settings The checked arguments of `transport_accuracy()`.
#' @return A list: the coded `data`; the `test` and `disease` columns; the
#'   `positive` and `event` labels; whether the target `knows` the disease;
#'   `adjust`, `standardize`, `outcome_model`, `case_only` and `prevalence`.
#' @noRd
diagnostic_study <- function(formula, data, settings) {
  test <- freeze_expression(left_side(formula), data)
  disease <- freeze_expression(right_side(formula), data)
  not_covariates <- c(formula_columns(test), formula_columns(disease))
  result <- code_test(data$source, test, settings$positive, settings$threshold)
  coded <- code_disease(data, disease, settings$event)
  data <- coded$data
  data$source$table[[term_column(test)]] <- result$score
  not_covariates <- c(not_covariates, coded$name, term_column(test))
  freeze <- formula_freezer(data, not_covariates)
  study <- list(
    test = term_column(test),
    positive = result$positive,
    disease = coded$name,
    event = coded$event,
    knows = coded$knows,
    prevalence = settings$prevalence,
    standardize = freeze(settings$standardize),
    outcome_model = freeze(settings$outcome_model)
  )
  check_sampling(study, data, settings)
  study$adjust <- accuracy_adjust(study, data, settings$adjust, not_covariates)
  study$case_only <- case_only_columns(data, study)
  check_standardize(study)
  data <- fill_case_only(data, study)
  c(study, list(data = data))
}

study_columns <- function(study) {
  unique(unlist(lapply(
    list(study$adjust$formula, study$standardize, study$outcome_model),
    formula_columns
  )))
}

accuracy_adjust <- function(study, data, adjust, not_covariates) {
  if (!has_target(data) && !is.null(adjust)) {
    refuse("argument", c(
      "{.arg adjust} matches the source to a target, and there is none.",
      i = "For the sample's own adjusted accuracy, use {.arg standardize}."
    ))
  }
  if (study$test %in% all.vars(adjust)) {
    refuse("argument", c(
      "{.arg adjust} uses the test, {.field {study$test}}, which is never
       read in the target.",
      i = "If everyone was tested and the result decided who was verified, it
           must be adjusted for: copy it to another column, and put that in
           {.arg adjust}."
    ))
  }
  wanted <- c(
    formula_columns(study$standardize),
    if (study$knows) study$disease
  )
  default <- if (!has_target(data)) new_formula(1) else study$standardize
  adjust <- resolve_adjust(
    adjust,
    data,
    default,
    wanted,
    study$test,
    not_covariates
  )
  check_not_outcome(study$outcome_model, study$test, "outcome_model")
  if (!study$knows) {
    check_not_outcome(adjust$formula, study$disease, "adjust")
  }
  adjust$unseen <- NULL
  adjust
}

check_sampling <- function(study, data, settings) {
  if (has_target(data) && !knows_prevalence(study, settings)) {
    refuse("argument", c(
      "The target has no {.field {study$disease}}, so its prevalence is
       unknown.",
      i = "Give {.arg prevalence}.",
      i = "Or, if people entered the source regardless of their disease, use
           {.code sampling = \"cohort\"}. That is wrong for a case-control
           study."
    ))
  }
}

knows_prevalence <- function(study, settings) {
  study$knows ||
    !is.null(study$prevalence) ||
    identical(settings$sampling, "cohort")
}

check_standardize <- function(study) {
  follows <- intersect(
    formula_columns(study$standardize),
    c(study$case_only, study$disease, study$test)
  )
  if (length(follows) > 0L) {
    refuse("argument", c(
      "{.arg standardize} cannot use {.field {follows}}.",
      i = "It may hold only covariates that cases and non-cases both have."
    ))
  }
}

#' @param study From `diagnostic_study()`.
#' @param settings As there.
#' @return A sample with the disease as its outcome and the test as its
#'   prediction.
#' @noRd
diagnostic_sample <- function(study, settings) {
  formulas <- c(study$adjust$formula, study$standardize, study$outcome_model)
  sample <- build_sample(
    study$data,
    study_columns(study),
    c(study$disease, study$test),
    formulas,
    settings
  )
  in_source <- sample$rows$in_source
  sample$rows$y <- as.double(in_source & sample$frame[[study$disease]])
  sample$rows$prediction <- sample$frame[[study$test]]
  sample$outcome <- list(
    label = study$disease,
    binary = TRUE,
    event = study$event
  )
  # A case-control study fixes its numbers of cases and of controls.
  sample$by_outcome <- !identical(settings$sampling, "cohort") &&
    (!sample$nested || all(in_source))
  if (study$knows) {
    sample$strata <- study[c("disease", "case_only")]
    check_both_statuses(
      sample$frame[[study$disease]][in_target(sample)],
      "target"
    )
  }
  check_both_statuses(sample$rows$y[in_source], "source")
  sample
}

check_both_statuses <- function(disease, table) {
  if (all(disease == disease[1L])) {
    refuse("outcome", c(
      "The {table} has no {if (disease[1] == 1) 'non-cases' else 'cases'}.",
      i = "Accuracy needs both, in both tables. If it should have them, check
           the disease's coding and {.arg event}."
    ))
  }
}

#' Refuse a prevalence that omitting incomplete rows has moved
#'
#' Only cases can lack a stage, so dropping them is certain to lower it.
#' @param study From `diagnostic_study()`.
#' @param sample Its sample.
#' @noRd
check_prevalence_kept <- function(study, sample) {
  tables <- if (!study$knows) {
    "source"
  } else {
    c(if (sample$nested) "source", "target")
  }
  column <- function(read) unlist(lapply(study$data[tables], read))
  given <- column(function(part) part$table[[study$disease]])
  amount <- column(function(part) {
    roles <- unlist(part$roles[c("weight", "count")])
    ones <- rep(1, nrow(part$table))
    Reduce(`*`, lapply(roles, read_column, part = part, by_code = TRUE), ones)
  })
  known <- which(!is.na(given + amount))
  used <- ifelse(sample$rows$in_source, "source", "target") %in% tables
  shares <- c(
    stats::weighted.mean(given[known], amount[known]),
    stats::weighted.mean(
      sample$frame[[study$disease]][used],
      (sample$rows$weight * sample$rows$count)[used]
    )
  )
  if (abs(diff(stats::qlogis(shares))) > 0.1) {
    refuse("missing", c(
      "Leaving out rows moves the share with disease from
       {percent_text(shares[1])} to {percent_text(shares[2])}, which would bias
       PPV and NPV.",
      i = "Give {.arg prevalence}, or ask for other {.arg metrics}."
    ))
  }
}
