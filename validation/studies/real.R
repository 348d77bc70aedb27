# Estimates on real pairs, against the target's hidden outcomes. Each run fits
# the model to a random half of the source, and transports from the other half.
library(survival)
source("inst/studies/pairs.R")

halves <- function(table) split(table, sample(rep_len(1:2, nrow(table))))

# The target's own Brier score, under Kaplan-Meier censoring weights.
censored_brier <- function(model, people, horizon) {
  risk <- 1 -
    exp(-predict(model, transform(people, years = horizon), "expected"))
  curve <- survfit(Surv(years, event == 0) ~ 1, people)
  followed <- stepfun(curve$time, c(1, curve$surv), right = TRUE)
  case <- people$event == 1 & people$years <= horizon
  weight <- (case | people$years >= horizon) /
    followed(pmin(people$years, horizon))
  weighted.mean((case - risk)^2, weight)
}

diabetes_brier <- function(model, people, weights = rep(1, nrow(people))) {
  risk <- predict(model, people, type = "response")
  weighted.mean(((people$Diabetes == "Yes") - risk)^2, weights)
}

shown <- function(table, truth, estimators = c("naive", "doubly_robust")) {
  against(
    table[table$estimator %in% estimators, ],
    setNames(truth, table$metric[1])
  )
}

nhanes_terms <- ~ Age + Gender + BMI + Race1 + Education
adults <- nhanes_adults()
workers <- workers_pair()
breast <- breast_pair()

later_survey <- function() {
  parts <- halves(adults[adults$SurveyYr == "2009_10", ])
  later <- adults[adults$SurveyYr == "2011_12", ]
  design <- survey::svydesign(
    ~SDMVPSU,
    strata = ~SDMVSTRA,
    weights = ~WTMEC2YR,
    nest = TRUE,
    data = later
  )
  model <- glm(Diabetes ~ Age + Gender + BMI, binomial, parts[[1]])
  result <- transport_mse(
    model,
    parts[[2]],
    design,
    adjust = nhanes_terms,
    threads = 1
  )
  shown(tidy(result), diabetes_brier(model, later, later$WTMEC2YR))
}

workers_pressure <- function() {
  parts <- halves(workers$source)
  model <- lm(BPSysAve ~ Age + Gender + BMI, parts[[1]])
  result <- transport_mse(
    model,
    parts[[2]],
    workers$target,
    adjust = nhanes_terms,
    threads = 1
  )
  shown(
    tidy(result),
    mean((workers$target$BPSysAve - predict(model, workers$target))^2)
  )
}

workers_diabetes <- function() {
  parts <- halves(workers$source)
  model <- glm(Diabetes ~ Age + Gender + BMI, binomial, parts[[1]])
  result <- transport_mse(
    model,
    parts[[2]],
    workers$target,
    adjust = nhanes_terms,
    threads = 1
  )
  truth <- diabetes_brier(model, workers$target)
  prevalence <- mean(workers$target$Diabetes == "Yes")
  anchored <- function(assumption) {
    table <- tidy(transport_tilt(
      result,
      0,
      prevalence,
      assumption = assumption,
      threads = 1
    ))
    table <- table[table$anchored & table$metric == "mse", ]
    table$estimator <- paste(assumption, "shift, anchored")
    against(table, c(mse = truth))
  }
  rbind(shown(tidy(result), truth), anchored("outcome"), anchored("label"))
}

breast_cancer <- function() {
  parts <- halves(breast$source)
  model <- coxph(
    Surv(years, event) ~ age +
      meno +
      size +
      I(grade == 3) +
      log(nodes) +
      log1p(pgr) +
      hormon,
    parts[[1]],
    model = TRUE
  )
  result <- transport_mse(
    model,
    parts[[2]],
    breast$target,
    horizon = 5,
    threads = 1
  )
  shown(tidy(result), censored_brier(model, breast$target, 5))
}

# Death or transplant; the trial is nested in the clinic's cohort.
liver_cohort <- function() {
  cohort <- survival::pbc
  cohort$years <- cohort$time / 365.25
  cohort$event <- cohort$status > 0
  cohort$in_trial <- !is.na(cohort$trt)
  trial <- halves(cohort[cohort$in_trial, ])
  model <- coxph(
    Surv(years, event) ~ age + log(bili) + albumin + edema,
    trial[[1]],
    model = TRUE
  )
  rest <- rbind(trial[[2]], halves(cohort[!cohort$in_trial, ])[[1]])
  result <- transport_mse(
    model,
    data = transport_cohort(rest, "in_trial"),
    horizon = 4,
    threads = 1
  )
  shown(tidy(result), censored_brier(model, rest, 4))
}

# Local against central histology. There is no model, so nothing is split.
wilms_studies <- function() {
  studies <- split(survival::nwtco, survival::nwtco$study)
  result <- transport_accuracy(
    I(instit == 2) ~ I(histol == 2),
    studies[[1]],
    studies[[2]],
    ~ factor(stage) + age,
    metrics = "specificity"
  )
  truth <- mean(studies[[2]]$instit[studies[[2]]$histol == 1] == 1)
  shown(tidy(result), truth, c("naive", "weighting"))
}

list(
  title = "Real pairs against the hidden truth",
  runs = 50L,
  csv = "inst/studies/pairs.csv",
  scenarios = list(
    "NHANES 2009-10 to 2011-12: diabetes, Brier" = later_survey,
    "NHANES workers to others: systolic pressure, MSE" = workers_pressure,
    "NHANES workers to others: diabetes, Brier" = workers_diabetes,
    "Rotterdam to GBSG: 5-year Brier" = breast_cancer,
    "PBC trial to its cohort: 4-year Brier" = liver_cohort,
    "Wilms study 3 to 4: specificity of local histology" = at_most(
      1,
      wilms_studies
    )
  ),
  report = function(results) {
    data.frame(
      pair = results$scenario,
      results["estimator"],
      estimate = signif(results$mean, 3),
      truth = signif(results$truth, 3),
      covered = round(results$coverage),
      warned = round(results$alarm)
    )
  }
)
