# Several classes, chosen thresholds, gaps between subgroups, missing covariates
# and treatment, each for a fixed model under shift.

class_chances <- function(people, slope = 0.7) {
  odds <- cbind(
    home = 1,
    ward = exp(slope * people$x1 - 0.3),
    icu = exp(slope * (people$x1 + people$x2) - 1)
  )
  odds / rowSums(odds)
}

true_chances <- function(people) class_chances(people, 0.8 + 0.3 * people$group)

with_classes <- function(people) {
  chances <- true_chances(people)
  draw <- runif(nrow(people))
  people$y <- colnames(chances)[
    1 + (draw > chances[, 1]) + (draw > 1 - chances[, 3])
  ]
  people
}

class_truth <- function(people) {
  truth <- true_chances(people)
  chances <- class_chances(people)
  auc <- sapply(colnames(truth), \(k) {
    true_scores(truth[, k], chances[, k])[["auc"]]
  })
  c(
    brier = mean(rowSums(chances^2 - 2 * truth * chances) + 1) / 2,
    log_loss = -mean(rowSums(truth * log(chances))),
    accuracy = mean(truth[cbind(seq_len(nrow(truth)), max.col(chances))]),
    auc = mean(auc),
    setNames(auc, paste0("auc_", names(auc)))
  )
}

rule_truth <- function(people, threshold) {
  alert <- risk_score(people) >= threshold
  c(
    sensitivity = weighted.mean(alert, people$mean),
    ppv = mean(people$mean[alert])
  )
}

# The truth is that of the cut-off which each run chose.
by_rule <- function(rule) {
  fixed_score(
    binary_design,
    4000,
    \(people) people[1:2e5, ],
    metrics = c("sensitivity", "ppv"),
    threshold = rule,
    outcome = "y",
    adjust = ~ x1 + x2 + group,
    rows = \(result, people) {
      against(result, rule_truth(people, result$threshold))
    }
  )
}

group_truth <- function(people) {
  each <- lapply(split(people, people$group), function(x) {
    c(true_scores(x$mean, risk_score(x)), rule_truth(x, 0.3))
  })
  each[[2]] - each[[1]]
}

# A test is seldom done where x1 is low, and having none is good news.
untested_design <- function(n) {
  people <- binary_design(n)
  untested <- runif(n) < plogis(-0.5 - people$x1 - 0.8 * people$in_source)
  risk <- plogis(-1 + 0.9 * people$x1 + ifelse(untested, -0.8, 0.5 * people$x2))
  people$x2[untested] <- NA
  with_outcome(people, risk, NULL, ifelse(people$in_source, Inf, -Inf))
}

untested_score <- function(people) {
  plogis(-1 + 0.7 * people$x1 + ifelse(is.na(people$x2), -0.3, 0.3 * people$x2))
}

# Those at higher risk are treated more often, which halves their odds.
untreated <- local({
  truth <- NULL
  structure(
    function() {
      people <- binary_design(3000)
      people$treated <- !people$in_source
      halved <- rbinom(3000, 1, plogis(qlogis(people$mean) - log(2)))
      people$y[people$treated] <- halved[people$treated]
      against(
        transport_performance(
          risk_score,
          transport_cohort(people, treated = "treated"),
          metrics = names(truth),
          adjust = ~ x1 + x2 + group,
          outcome = "y",
          estimator = "doubly_robust",
          threads = 1
        ),
        truth
      )
    },
    prepare = function() {
      people <- target_population(binary_design, nested = TRUE, n = 2e6)
      truth <<- true_scores(people$mean, risk_score(people))
    }
  )
})

list(
  title = "Coverage with classes, rules, gaps, missing values and treatment",
  runs = 1000,
  scenarios = list(
    "three classes" = fixed_score(
      binary_design,
      2000,
      class_truth,
      model = class_chances,
      change = with_classes,
      outcome = "y",
      adjust = ~ x1 + x2 + group
    ),
    "top 10%" = by_rule(top_share(0.1)),
    "90% sensitivity" = by_rule(required_sensitivity(0.9)),
    "gap between subgroups" = fixed_score(
      binary_design,
      3000,
      group_truth,
      metrics = c("brier", "auc", "oe_ratio", "sensitivity"),
      threshold = 0.3,
      by = ~group,
      outcome = "y",
      adjust = ~ x1 + x2,
      rows = \(result, truth) against(tidy(result, gaps = TRUE), truth)
    ),
    "missing covariate" = fixed_score(
      untested_design,
      3000,
      \(x) true_scores(x$mean, untested_score(x)),
      model = untested_score,
      metrics = c("brier", "auc", "oe_ratio"),
      outcome = "y",
      adjust = ~ x1 + x2 + group,
      na_action = "indicator"
    ),
    "nobody treated" = untreated
  ),
  report = function(results) {
    results[c(
      "scenario",
      "quantity",
      "runs",
      "truth",
      "bias",
      "bias_se",
      "coverage"
    )]
  }
)
