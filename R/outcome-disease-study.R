# What a diagnostic study knows, and what can be estimated from that.

#' @param formula The user's `test ~ disease`.
#' @param data A `transport_data`, perhaps with no target.
#' @param settings The checked arguments of `transport_accuracy()`.
#' @return A list: the coded `data`; the `test` and `disease` columns; the
#'   `positive` and `event` labels; whether the test is a `marker`, and whether
#'   the target `knows` the disease and has `cases_only`; `by`, `adjust`,
#'   `standardize`, `outcome_model`, `case_only` and `prevalence`.
#' @noRd
read_diagnostic <- function(formula, data, settings) {
  test <- freeze_expression(left_side(formula), data)
  disease <- freeze_expression(right_side(formula), data)
  not_covariates <- c(formula_columns(test), formula_columns(disease))
  result <- code_test(data$source, test, settings)
  coded <- code_disease(data, disease, settings$event)
  data <- coded$data
  data$source$table[[term_column(test)]] <- result$score
  not_covariates <- c(not_covariates, coded$name, term_column(test))
  freeze <- formula_freezer(data, not_covariates)
  diagnostic <- list(
    test = term_column(test),
    positive = result$positive,
    disease = coded$name,
    event = coded$event,
    marker = result$marker,
    knows = coded$knows,
    cases_only = coded$knows &&
      has_target(data) &&
      !data$nested &&
      all(data$target$table[[coded$name]], na.rm = TRUE),
    by = freeze(settings$by),
    prevalence = settings$prevalence,
    standardize = freeze(settings$standardize),
    outcome_model = freeze(settings$outcome_model)
  )
  check_not_treatment(diagnostic$by, data, "by")
  check_sampling(diagnostic, data, settings)
  diagnostic$adjust <- accuracy_adjust(
    diagnostic,
    data,
    settings$adjust,
    not_covariates
  )
  diagnostic$case_only <- case_only_columns(data, diagnostic)
  check_standardize(diagnostic)
  data <- fill_case_only(data, diagnostic)
  c(diagnostic, list(data = data))
}

diagnostic_columns <- function(diagnostic) {
  unique(unlist(lapply(
    list(
      diagnostic$adjust$formula,
      diagnostic$standardize,
      diagnostic$outcome_model,
      diagnostic$by
    ),
    formula_columns
  )))
}

accuracy_adjust <- function(diagnostic, data, adjust, not_covariates) {
  if (!has_target(data) && !is.null(adjust)) {
    refuse("argument", c(
      "{.arg adjust} matches the source to a target, and there is none.",
      i = "For the sample's own adjusted accuracy, use {.arg standardize}."
    ))
  }
  if (diagnostic$test %in% all.vars(adjust)) {
    refuse("argument", c(
      "{.arg adjust} uses the test, {.field {diagnostic$test}}, which is never
       read in the target.",
      i = "If everyone was tested and the result decided who was verified, it
           must be adjusted for: copy it to another column, and put that in
           {.arg adjust}."
    ))
  }
  wanted <- c(
    formula_columns(diagnostic$standardize),
    formula_columns(diagnostic$by),
    if (diagnostic$knows) diagnostic$disease
  )
  default <- if (!has_target(data)) new_formula(1) else diagnostic$standardize
  adjust <- resolve_adjust(
    adjust,
    data,
    default,
    wanted,
    diagnostic$test,
    not_covariates
  )
  check_not_outcome(diagnostic$by, diagnostic$test, "by")
  check_not_outcome(diagnostic$outcome_model, diagnostic$test, "outcome_model")
  if (!diagnostic$knows) {
    check_not_outcome(adjust$formula, diagnostic$disease, "adjust")
  }
  adjust$unseen <- NULL
  adjust
}

check_sampling <- function(diagnostic, data, settings) {
  if (has_target(data) && !knows_prevalence(diagnostic, settings)) {
    refuse("argument", c(
      "The target has no {.field {diagnostic$disease}}, so its prevalence is
       unknown.",
      i = "Give {.arg prevalence}.",
      i = "Or, if people entered the source regardless of their disease, use
           {.code sampling = \"cohort\"}. That is wrong for a case-control
           study."
    ))
  }
}

knows_prevalence <- function(diagnostic, settings) {
  diagnostic$knows ||
    !is.null(diagnostic$prevalence) ||
    identical(settings$sampling, "cohort")
}

check_standardize <- function(diagnostic) {
  follows <- intersect(
    c(formula_columns(diagnostic$standardize), formula_columns(diagnostic$by)),
    c(diagnostic$case_only, diagnostic$disease, diagnostic$test)
  )
  if (length(follows) > 0L) {
    refuse("argument", c(
      "{.arg standardize} and {.arg by} cannot use {.field {follows}}.",
      i = "They may hold only covariates that cases and non-cases both have."
    ))
  }
}

#' @param diagnostic From `read_diagnostic()`.
#' @param settings As there.
#' @return A study with the disease as its outcome and the test as its
#'   prediction.
#' @noRd
diagnostic_study <- function(diagnostic, settings) {
  formulas <- c(
    diagnostic$adjust$formula,
    diagnostic$standardize,
    diagnostic$outcome_model,
    diagnostic$by
  )
  study <- build_study(
    diagnostic$data,
    diagnostic_columns(diagnostic),
    c(diagnostic$disease, diagnostic$test),
    formulas,
    settings
  )
  labelled <- study$rows$labelled
  disease <- study$frame[[diagnostic$disease]]
  study <- with_facts(
    with_columns(
      study,
      y = as.double(labelled & disease),
      prediction = study$frame[[diagnostic$test]]
    ),
    outcome = new_outcome(
      "outcome_binary",
      diagnostic$disease,
      event = diagnostic$event
    ),
    classed = TRUE,
    # A case-control study fixes its numbers of cases and of controls.
    by_outcome = !identical(settings$sampling, "cohort") &&
      (!is_nested(study) || all(labelled)),
    strata = if (diagnostic$knows) {
      diagnostic[c("disease", "case_only", "cases_only")]
    }
  )
  if (diagnostic$knows && !diagnostic$cases_only) {
    check_both_statuses(disease[study$rows$target], "target")
  }
  if (!diagnostic$cases_only) {
    check_both_statuses(study$rows$y[labelled], "source")
  }
  study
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
#' @param diagnostic From `read_diagnostic()`.
#' @param study Its study.
#' @noRd
check_prevalence_kept <- function(diagnostic, study) {
  tables <- if (!diagnostic$knows) {
    "source"
  } else {
    c(if (is_nested(study)) "source", "target")
  }
  column <- function(read) unlist(lapply(diagnostic$data[tables], read))
  given <- column(function(part) part$table[[diagnostic$disease]])
  amount <- column(function(part) {
    roles <- unlist(part$roles[c("weight", "count")])
    ones <- rep(1, nrow(part$table))
    Reduce(`*`, lapply(roles, read_column, part = part, by_code = TRUE), ones)
  })
  known <- which(!is.na(given + amount))
  used <- ifelse(study$rows$labelled, "source", "target") %in% tables
  shares <- c(
    stats::weighted.mean(given[known], amount[known]),
    stats::weighted.mean(
      study$frame[[diagnostic$disease]][used],
      (study$rows$weight * study$rows$count)[used]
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
