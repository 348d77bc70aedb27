judged <- function(
  s,
  outcome = "died",
  metrics = c("brier", "auc"),
  ...,
  data = transport_data(s$source, s$target)
) {
  model <- if (outcome == "died") fixed_risk else fixed_score
  transport_performance(
    model,
    data = data,
    metrics = metrics,
    adjust = ~ age + sex,
    outcome = outcome,
    ...
  )
}

test_that("a tilt of 0 is the ordinary estimate", {
  s <- study()
  results <- list(
    judged(s, metrics = NULL, threshold = c(0.2, 0.4), by = ~sex),
    judged(s, "y", NULL),
    judged(s, estimator = "weighting", method = "entropy", trim = 0.95),
    seeded(judged(s, outcome_model = plain_learner()))
  )
  for (result in results) {
    table <- subset(tidy(transport_tilt(result, 0.1)), eta == 0)[-1, ]
    expect_equal(table$estimate, unname(coef(result)))
    expect_equal(
      cbind(table$conf.low, table$conf.high),
      unname(confint(result))
    )
  }
})

test_that("a saturated tilt multiplies each group's odds", {
  s <- study()
  risk <- function(newdata) ifelse(newdata$sex == "male", 0.4, 0.3)
  cohort <- rbind(cbind(s$source, s = TRUE), cbind(s$target, s = FALSE))
  tilted <- plogis(qlogis(tapply(s$source$died, s$source$sex, mean)) + 0.7)[
    s$target$sex
  ]
  loss <- tilted * (1 - risk(s$target))^2 + (1 - tilted) * risk(s$target)^2
  run <- function(data) {
    result <- transport_mse(risk, data = data, adjust = ~sex, outcome = "died")
    subset(tidy(transport_tilt(result, 0.7)), eta > 0)$estimate
  }
  expect_equal(
    run(transport_data(s$source, s$target)),
    c(mean(tilted), mean(loss))
  )
  # In a cohort, the source's own outcomes stand.
  expect_equal(
    run(transport_cohort(cohort, "s")),
    c(
      mean(c(s$source$died, tilted)),
      mean(c((s$source$died - risk(s$source))^2, loss))
    )
  )
})

test_that("influence is the derivative, at a fixed tilt and at the anchor", {
  s <- study(120)
  cohort <- rbind(cbind(s$source, s = TRUE), cbind(s$target, s = FALSE))
  tilter <- function(result, anchor, label = FALSE) {
    settings <- list(
      anchor = anchor,
      anchor_se = 0,
      label = label,
      recalibrate = FALSE,
      metrics = stored_metrics(NULL, result),
      threads = 1L
    )
    c(new_tilter(result, settings), list(settings = settings))
  }
  for (data in list(
    transport_data(s$source, s$target, "time"),
    transport_cohort(cohort, "s")
  )) {
    expect_derivatives(tilter(judged(data = data), NULL)$state(0.8)$plan)
    expect_derivatives(
      tilter(judged(NULL, "y", "mse", data = data), NULL)$state(0.2)$plan
    )
    expect_derivatives(tilter(judged(data = data), NULL, TRUE)$state(0.8)$plan)
  }
  small <- lapply(s, head, 25)
  result <- quietly(judged(small, metrics = "brier"))
  at_anchor <- function(amount) {
    result$weighting$study$rows$amount <- drop(amount)
    own <- tilter(result, 0.5)
    eta <- solve_anchor(own, 1L, 0.5)
    c(eta, tilted_values(own, eta)[[2]])
  }
  numerical <- numerical_influence(at_anchor, rep(1, 50), 1:50, 1e-3)
  table <- subset(tidy(quietly(transport_tilt(result, 0, 0.5))), anchored)
  expect_equal(table$std.error, sqrt(colSums(numerical^2)), tolerance = 1e-4)
})

test_that("an anchor recovers a known shift", {
  withr::local_seed(1)
  source <- data.frame(age = rnorm(2e4, 55, 10), sex = c("f", "m"))
  target <- data.frame(age = rnorm(2e4, 59, 10), sex = c("f", "m"))
  source$died <- rbinom(2e4, 1, fixed_risk(source))
  source$y <- rnorm(2e4, fixed_score(source), 2)
  s <- list(source = source, target = target)
  covers <- function(tilt, truth) {
    table <- subset(tidy(tilt), anchored)
    expect_lt(max(abs(table$estimate - truth) / table$std.error), 3)
  }
  g <- fixed_risk(target)
  p <- plogis(qlogis(g) + 0.6)
  covers(
    transport_tilt(judged(s, metrics = "brier"), 0, mean(p)),
    c(0.6, mean(p * (1 - g)^2 + (1 - p) * g^2))
  )
  # A normal outcome's mean moves by eta times its variance.
  covers(
    transport_tilt(
      judged(s, "y", "mse"),
      0,
      mean = mean(fixed_score(target)) + 0.8
    ),
    c(0.2, 4 + 0.8^2)
  )
})

test_that("an uncertain anchor adds its variance", {
  result <- judged(study(), metrics = "brier")
  at <- function(prevalence, ...) {
    subset(tidy(transport_tilt(result, 0, prevalence, ...)), anchored)
  }
  slope <- (at(0.501)$estimate - at(0.499)$estimate) / 0.002
  expect_equal(
    at(0.5, anchor_se = 0.03)$std.error^2,
    at(0.5)$std.error^2 + (0.03 * slope)^2,
    tolerance = 1e-4
  )
})

test_that("the tipping point is where the requirement is just met", {
  result <- judged(study())
  bound <- coef(result)[["brier"]] + 0.02
  tilt <- transport_tilt(
    result,
    prevalence = 0.5,
    requirement = ~ brier < bound & auc > 0.5 & auc >= 0.99
  )
  expect_equal(
    is.na(tilt$tipping$eta),
    c(TRUE, FALSE, TRUE, TRUE, FALSE, FALSE)
  )
  there <- subset(tidy(transport_tilt(result, tilt$tipping$eta[2])), eta > 0)
  expect_equal(
    there$estimate[1:2],
    c(tilt$tipping$outcome[2], bound),
    tolerance = 1e-6
  )
  expect_snapshot(tilt)
  expect_silent(ggplot2::ggplot_build(plot(tilt)))
  expect_refusal(
    transport_tilt(result, requirement = ~ ppv > 0.5),
    "argument",
    "brier"
  )
  expect_refusal(transport_tilt(result, requirement = ~auc), "argument")
})

test_that("label shift reweights by outcome alone", {
  s <- study()
  result <- judged(s, metrics = c("brier", "auc", "oe_ratio"))
  y <- s$source$died
  g <- fixed_risk(s$source)
  w <- ifelse(y == 1, 0.2 / mean(y), 0.8 / (1 - mean(y)))
  eta <- qlogis(0.2) - qlogis(mean(y))
  label <- function(...) {
    coef(transport_tilt(result, 0, ..., assumption = "label"))
  }
  auc <- subset(tidy(result), metric == "auc" & estimator == "naive")$estimate
  expected <- function(g) c(eta, mean(w * (y - g)^2), auc, 0.2 / mean(w * g))
  expect_equal(unname(label(0.2)), expected(g))
  expect_equal(
    unname(label(0.2, recalibrate = TRUE)),
    expected(plogis(qlogis(g) + eta))
  )
  means <- tapply(g, y, mean)
  expect_equal(
    label()[["prevalence"]],
    (mean(fixed_risk(s$target)) - means[[1]]) / diff(means)[[1]]
  )
  s$target$age <- s$target$age + 15
  expect_refusal(
    transport_tilt(quietly(judged(s)), assumption = "label"),
    "support",
    "No prevalence"
  )
})

test_that("a tilt refuses what it cannot mean", {
  s <- study()
  continuous <- judged(s, "y", "mse")
  expect_refusal(
    transport_tilt(continuous, prevalence = 0.2),
    "argument",
    "mean"
  )
  expect_refusal(transport_tilt(continuous, mean = 100), "support", "No tilt")
  expect_refusal(transport_tilt(continuous, assumption = "label"), "outcome")
  expect_refusal(transport_tilt(judged(s), prevalence = 20), "argument")
  expect_refusal(transport_tilt(judged(s), recalibrate = TRUE), "argument")
  expect_refusal(
    transport_tilt(judged(s, "y", metric_loss(`-`, "mae"))),
    "argument",
    "again"
  )
  expect_warning(transport_tilt(continuous, 2), "worth only")
})
