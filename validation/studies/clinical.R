# Censoring, surveys, published tables, imputation and anchored tilts.

risk_terms <- ~ x1 + x2 + group

population <- target_population(binary_design, n = 2e6)
truth <- true_scores(population$mean, risk_score(population))

judge <- function(..., adjust = risk_terms, outcome = "y") {
  transport_performance(
    risk_score,
    ...,
    metrics = names(truth),
    adjust = adjust,
    outcome = outcome,
    threads = 1
  )
}

transported <- function(result) {
  rows <- against(result, truth)
  rows[rows$estimator != "naive", ]
}

two_tables <- function(n) {
  people <- binary_design(n)
  list(
    source = people[people$in_source, ],
    target = people[!people$in_source, ]
  )
}

# Event times with the design's risk at time 1. About 35% are lost before then,
# most of all those at high risk.
censored <- function(...) {
  function() {
    s <- two_tables(2000)
    n <- nrow(s$source)
    event <- rexp(n, -log1p(-s$source$mean))
    loss <- rexp(n, 0.5 * exp(0.6 * s$source$x1 + 0.3 * s$source$group))
    s$source$time <- pmin(event, loss)
    s$source$status <- event <= loss
    transported(judge(
      s$source,
      s$target,
      outcome = ~ Surv(time, status),
      horizon = 1,
      ...
    ))
  }
}

# Two sampling units of 25 in each of 20 strata. A unit's people are alike in
# x1, and strata, which differ in x2, are sampled at unequal rates.
by_x1 <- population[
  order(population$x1 + rnorm(nrow(population))),
  c("x1", "x2", "group")
]
by_x1$stratum <- cut(by_x1$x2, quantile(by_x1$x2, (0:20 / 20)^1.3), FALSE, TRUE)
strata <- split(by_x1, by_x1$stratum)

draw_survey <- function() {
  units <- lapply(rep(strata, each = 2), function(stratum) {
    rows <- (sample(nrow(stratum), 1) + 1:25) %% nrow(stratum) + 1
    cbind(stratum[rows, ], weight = nrow(stratum))
  })
  people <- cbind(do.call(rbind, units), unit = rep(1:40, each = 25))
  survey::svydesign(~unit, strata = ~stratum, weights = ~weight, data = people)
}

surveyed <- function(form) {
  function() transported(judge(two_tables(2000)$source, form(draw_survey())))
}

published <- function(n) {
  function() {
    people <- population[sample(nrow(population), n), ]
    table <- target_summary(
      n,
      means = colMeans(people[c("x1", "x2")]),
      sds = sapply(people[c("x1", "x2")], sd),
      proportions = list(group = mean(people$group))
    )
    transported(judge(two_tables(2000)$source, table, adjust = NULL))
  }
}

# A third of x1 is missing in each table, by x2 and, in the source, the outcome.
imputed <- function() {
  s <- two_tables(2000)
  impute <- function(table, logit) {
    table$x1[runif(nrow(table)) < plogis(logit - 1)] <- NA
    mice::mice(table, 10, "norm", maxit = 1, printFlag = FALSE)
  }
  transported(judge(
    impute(s$source[c("x1", "x2", "group", "y")], s$source$y + s$source$x2 / 2),
    impute(s$target[c("x1", "x2", "group")], s$target$x2 / 2),
    estimator = "doubly_robust"
  ))
}

at_anchor <- function(tilt, truth) {
  table <- tidy(tilt)
  against(table[table$anchored, ], truth)
}

tilted_risk <- plogis(qlogis(population$mean) + 0.7)
tilted_truth <- c(eta = 0.7, true_scores(tilted_risk, risk_score(population)))

outcome_shift <- function() {
  s <- two_tables(2000)
  result <- judge(s$source, s$target, inference = "none")
  at_anchor(
    transport_tilt(result, 0, mean(tilted_risk), threads = 1),
    tilted_truth
  )
}

# Cases and non-cases keep their covariates, and 40% of the target are cases.
label_people <- function(n, prevalence) {
  y <- rbinom(n, 1, prevalence)
  data.frame(
    y,
    x1 = rnorm(n, y - 0.5),
    x2 = rnorm(n, y / 2),
    group = rbinom(n, 1, 0.4)
  )
}
label_truth <- with(list(people = label_people(2e6, 0.4)), {
  c(
    eta = qlogis(0.4) - qlogis(0.2),
    prevalence = 0.4,
    true_scores(people$y, risk_score(people))
  )
})

label_shift <- function() {
  result <- judge(
    label_people(1000, 0.2),
    label_people(1000, 0.4),
    inference = "none"
  )
  at_anchor(
    transport_tilt(result, 0, assumption = "label", threads = 1),
    label_truth
  )
}

list(
  title = "Censoring, surveys, published tables, imputation and tilts",
  runs = 1000L,
  scenarios = list(
    "censoring by covariates" = censored(),
    "the same, wrongly by Kaplan-Meier" = at_most(
      300,
      censored(censoring = ~1, estimator = "weighting")
    ),
    "clustered survey" = surveyed(identity),
    "the same, as replicate weights" = at_most(
      500,
      surveyed(survey::as.svrepdesign)
    ),
    "published table of 60" = published(60),
    "published table of 1,000" = published(1000),
    "imputed source and target" = at_most(500, imputed),
    "outcome shift, anchored" = at_most(500, outcome_shift),
    "label shift, prevalence unknown" = at_most(500, label_shift)
  ),
  report = function(results) {
    results[c(
      "scenario",
      "quantity",
      "estimator",
      "runs",
      "unavailable",
      "truth",
      "bias",
      "bias_se",
      "rmse",
      "coverage"
    )]
  }
)
