# Proportions near 0 and 1, risks of 0 and 1, and numbers that differ by
# round-off.

unshifted <- function(people, metrics, ...) {
  target <- people[c("x", "p")]
  tidy(quietly(transport_performance(
    "p",
    people,
    target,
    metrics,
    outcome = "y",
    adjust = ~x,
    ...
  )))
}

with_misses <- function(misses) {
  withr::local_seed(1)
  hits <- rep(c(0.1, 0.9), c(misses, 200 - misses))
  data.frame(
    x = rnorm(400),
    y = rep(1:0, each = 200),
    p = c(hits, runif(200, 0, 0.6))
  )
}

test_that("with equal weights a proportion's interval is Wilson's", {
  for (misses in c(0, 1, 2, 10, 100, 199, 200)) {
    people <- with_misses(misses)
    table <- unshifted(people, "sensitivity", threshold = 0.7)
    expected <- wilson(200 - misses, 200)
    expect_equal(c(table$conf.low[3], table$conf.high[3]), expected)
    expect_lt(
      max(
        abs(table$conf.low - expected[1]),
        abs(table$conf.high - expected[2])
      ),
      0.04
    )
    accuracy <- tidy(quietly(transport_accuracy(
      p ~ y,
      people,
      threshold = 0.7
    )))
    expect_equal(c(accuracy$conf.low[1], accuracy$conf.high[1]), expected)
  }
})

test_that("no interval collapses at one miss", {
  people <- with_misses(1)
  people$p[people$y == 0] <- rep(c(0.01, 0.2), c(199, 1))
  wrong <- metric_loss(\(y, prediction) y != (prediction > 0.5))
  for (inference in c("influence", "bootstrap")) {
    table <- seeded(unshifted(
      people,
      list("auc", "npv", "brier", wrong),
      threshold = 0.5,
      inference = inference,
      replicates = 100
    ))
    expect_lt(max(table$conf.high - table$conf.low), 0.04)
    table <- tidy(seeded(transport_accuracy(
      p ~ y,
      people,
      threshold = 0.5,
      sampling = "cohort",
      inference = inference,
      replicates = 100
    )))
    expect_gt(min(table$conf.low[1:4]), 0.96)
  }
})

test_that("a risk that rounds to 0 or 1 leaves calibration as it was", {
  withr::local_seed(1)
  people <- data.frame(x = rnorm(2000, sd = 2))
  people$y <- rbinom(2000, 1, plogis(people$x))
  metrics <- c("calibration_intercept", "calibration_slope")
  rounded <- transform(people, p = round(plogis(x), 2))
  expect_equal(range(rounded$p), 0:1)
  expect_equal(
    unshifted(rounded, metrics)$estimate,
    unshifted(transform(people, p = plogis(x)), metrics)$estimate,
    tolerance = 0.01
  )
  result <- transport_mse("p", rounded, rounded, outcome = "y", adjust = ~x)
  expect_false(anyNA(tidy(transport_curve(result, "calibration"))))
})

test_that("round-off moves no row across a threshold", {
  people <- transform(with_misses(50), p = pmax(round(p, 1), 0.1))
  exact <- unshifted(people, NULL, threshold = 1:5 / 10)$estimate
  expect_equal(
    unshifted(people, NULL, threshold = seq(0.1, 0.5, 0.1))$estimate,
    exact
  )
  single <- readBin(writeBin(people$p, raw(), 4), 0, 400, 4)
  expect_equal(
    unshifted(transform(people, p = single), "ppv", threshold = 0.9)$estimate,
    unshifted(people, "ppv", threshold = 0.9)$estimate
  )
  accuracy <- \(cut) {
    coef(quietly(transport_accuracy(I(p - 0.3) ~ y, people, threshold = cut)))
  }
  expect_equal(accuracy(seq(-0.3, 0.3, 0.1)[4]), accuracy(0))
})

test_that("round-off moves no event across a horizon", {
  s <- lapply(
    survival_study(),
    transform,
    years = pmin(ceiling(years) / 10, 0.7)
  )
  cox <- survival::coxph(survival::Surv(years, status) ~ age, s$training)
  run <- \(horizon) {
    coef(quietly(transport_performance(
      cox,
      s$source,
      s$target,
      horizon = horizon
    )))
  }
  expect_equal(run(0.1 + 0.2), run(0.3))
  expect_equal(run(1 - 0.9), run(0.1))
  expect_equal(run(seq(0.1, 0.9, 0.1)[7]), run(0.7))
})

test_that("with no shift, censored O:E and net benefit are Kaplan-Meier's", {
  s <- transform(survival_study()$source, years = round(years, 1))
  km <- function(rows) {
    1 -
      summary(
        survival::survfit(survival::Surv(years, status) ~ 1, s[rows, ]),
        5
      )$surv
  }
  risk <- five_year_risk(s)
  positive <- risk >= 0.4
  benefit <- mean(positive) * (km(positive) - (1 - km(positive)) * 0.4 / 0.6)
  result <- by_five_years(
    s,
    s,
    c("oe_ratio", "net_benefit"),
    threshold = 0.4,
    censoring = ~1
  )
  expect_equal(
    tidy(result)$estimate,
    rep(c(km(TRUE) / mean(risk), benefit), each = 3)
  )
  expect_equal(
    tidy(transport_curve(result, "decision", at = 0.4))$estimate,
    rep(c(benefit, km(TRUE) - (1 - km(TRUE)) * 0.4 / 0.6), each = 2)
  )
})

test_that("a loss that depends on other rows is refused", {
  people <- with_misses(50)
  for (loss in list(
    \(y, prediction) y * (prediction >= quantile(prediction, 0.9)),
    \(y, prediction) (y - prediction)^2 / var(y),
    \(y, prediction) y * rank(prediction),
    \(y, prediction) abs(y - prediction + mean(prediction)),
    \(y, prediction) runif(length(y))
  )) {
    expect_refusal(
      unshifted(people, metric_loss(loss)),
      "argument",
      "other rows"
    )
  }
})

test_that("one vast outcome does not stop the outcome model", {
  for (seed in 1:30) {
    s <- study(seed = seed)
    s$source$y[1] <- 999
    expect_false(anyNA(quietly(analyse(s$source, s$target))$estimate))
  }
})

test_that("the source's calibration owes nothing to the target's risks", {
  s <- study()
  s$source$risk <- replace(fixed_risk(s$source), 1:3, 0)
  naive <- function(least) {
    s$target$risk <- replace(fixed_risk(s$target), 1, least)
    coef(quietly(transport_performance(
      "risk",
      s$source,
      s$target,
      "calibration_slope",
      adjust = ~age,
      outcome = "died",
      estimator = "naive"
    )))
  }
  expect_equal(naive(1e-9), naive(0.2))
})

test_that("a count that is predicted to be 0 leaves the model-based estimate", {
  s <- study()
  s$source$visits[s$source$age < 45] <- 0
  learner <- learner_custom(\(x, y, weights) NULL, \(object, x) {
    3 * (x[, 1] >= 45)
  })
  fit <- transport_model(
    visits ~ age,
    s$source,
    s$target,
    family = poisson,
    learner = learner
  )
  result <- quietly(transport_mse(
    fit,
    estimator = "model_based",
    validation = "apparent"
  ))
  old <- s$source$age >= 45
  expect_equal(
    unname(coef(result)),
    mean((s$source$visits[old] - 3)^2) * mean(s$target$age >= 45)
  )
})
