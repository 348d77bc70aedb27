panel <- function(s, target = s$target, ...) {
  transport_performance(
    fixed_risk,
    s$source,
    target,
    ...,
    adjust = ~ age + sex,
    outcome = "died"
  )
}

test_that("with the source as target, every estimator gives the usual values", {
  s <- study(500)
  s$source$age <- round(s$source$age / 3) * 3
  y <- s$source$died
  g <- fixed_risk(s$source)
  positive <- g >= 0.3
  pairs <- outer(g[y == 1], g[y == 0], `-`)
  fit <- function(formula) {
    coef(exact_glm(formula, data.frame(y, l = qlogis(g)), binomial()))
  }
  expected <- c(
    auc = mean((pairs > 0) + (pairs == 0) / 2),
    calibration_intercept = fit(y ~ offset(l))[[1]],
    calibration_slope = fit(y ~ l)[[2]],
    oe_ratio = sum(y) / sum(g),
    sensitivity = mean(positive[y == 1]),
    specificity = mean(!positive[y == 0]),
    ppv = mean(y[positive]),
    npv = mean(1 - y[!positive]),
    net_benefit = mean(positive * (y - (1 - y) * 3 / 7))
  )
  for (estimator in c("doubly_robust", "weighting", "naive")) {
    result <- panel(
      s,
      s$source,
      names(expected),
      threshold = 0.3,
      estimator = estimator
    )
    expect_equal(coef(result), expected, tolerance = 1e-9)
  }
  skip_if_not_installed("pROC")
  roc <- pROC::roc(y, g, direction = "<", quiet = TRUE)
  table <- tidy(panel(s, s$source, "auc", estimator = "naive"))
  expect_equal(table$estimate, as.numeric(roc$auc))
  # DeLong's variance divides by one less than each group's size.
  expect_equal(table$std.error, sqrt(pROC::var(roc)), tolerance = 0.005)
})

test_that("weighted calibration equals weighted regression", {
  s <- study()
  w <- hand_odds(s$source, s$target, ~ age + sex)
  rows <- transform(
    s$source,
    l = qlogis(fixed_risk(s$source)),
    g = 2 + age / 100
  )
  expect_equal(
    coef(panel(s, metrics = "calibration_slope", estimator = "weighting"))[[1]],
    coef(exact_glm(died ~ l, rows, quasibinomial(), w))[[2]]
  )
  result <- transport_performance(
    function(d) 2 + d$age / 100,
    s$source,
    s$target,
    c("calibration_intercept", "calibration_slope", "oe_ratio"),
    adjust = ~ age + sex,
    outcome = "cost",
    estimator = "weighting"
  )
  expect_equal(
    unname(coef(result)),
    with(
      rows,
      c(
        weighted.mean(cost - g, w),
        coef(lm(cost ~ g, weights = w))[[2]],
        sum(w * cost) / sum(w * g)
      )
    )
  )
})

test_that("the AUC is never flipped, and counts pairs in doubles", {
  withr::local_seed(1)
  source <- data.frame(p = runif(1e5), x = 0)
  source$y <- rbinom(1e5, 1, 1 - source$p)
  events <- sum(source$y) + 0
  ranks <- sum(rank(source$p)[source$y == 1]) - events * (events + 1) / 2
  result <- transport_performance(
    "p",
    source,
    source[1:9, ],
    "auc",
    adjust = ~1,
    balance_prediction = FALSE,
    outcome = "y",
    estimator = "weighting"
  )
  expect_equal(coef(result)[[1]], ranks / events / (1e5 - events))
  expect_lt(coef(result), 0.2)
})

test_that("a subgroup's estimate is that of its own weighted rows", {
  s <- study()
  result <- panel(
    s,
    metrics = c("brier", "ppv"),
    threshold = c(0.2, 0.4),
    by = ~sex,
    estimator = "weighting"
  )
  men <- lapply(s, subset, sex == "male")
  w <- hand_odds(men$source, men$target, ~age)
  g <- fixed_risk(men$source)
  expect_equal(
    coef(result)[["brier[male]"]],
    weighted.mean((men$source$died - g)^2, w)
  )
  expect_equal(
    coef(result)[["ppv@0.4[male]"]],
    weighted.mean(men$source$died, w * (g >= 0.4))
  )
  expect_equal(
    coef(result)[["brier[overall]"]],
    coef(panel(s, metrics = "brier", estimator = "weighting"))[[1]]
  )
  expect_equal(tidy(result)$threshold, rep(c(NA, 0.2, 0.4), each = 3))
  expect_equal(nrow(ggplot2::layer_data(plot(result), 2)), 9)
  expect_match(
    printed(panel(s, metrics = "auc", by = ~region)),
    "added: region"
  )
  expect_refusal(panel(s, by = ~age), "limit", "cut")
  expect_refusal(panel(s, by = ~ I(age > median(age))), "term", "other rows")
})

test_that("a subgroup with few events loses only its own interval", {
  s <- study()
  s$source$died[s$source$region == "west"] <- rep(
    1:0,
    c(2, sum(s$source$region == "west") - 2)
  )
  expect_warning(
    table <- tidy(panel(s, metrics = "auc", by = ~region)),
    "AUC \\[west\\]: it needs 5 events"
  )
  expect_equal(is.na(table$conf.low), table$subgroup == "west")
})

test_that("the difference from the source allows for the shared rows", {
  s <- study()
  result <- panel(s, metrics = "brier")
  table <- tidy(result, difference = TRUE)
  expect_equal(table$estimator[4], "difference")
  expect_equal(table$estimate[4], table$estimate[1] - table$estimate[3])
  metrics <- expand_metrics(check_metrics("brier"))
  plan <- restore_analysis(result, metrics, "doubly_robust", 1L)$plan
  ones <- rep(1, study_height(plan$study))
  gap <- function(multipliers) drop(reanalyse(plan, multipliers)) * c(1, -1)
  influence <- rowSums(numerical_influence(gap, ones, seq_along(ones)))
  expect_equal(table$std.error[4], sqrt(sum(influence^2)), tolerance = 1e-6)
  expect_match(printed(summary(result)), "target - source")
  expect_refusal(
    tidy(panel(s, estimator = "weighting"), difference = TRUE),
    "argument"
  )
})

test_that("a perfect proportion gets an interval, and an empty one a reason", {
  s <- study()
  lowest <- min(fixed_risk(s$source)[s$source$died == 1])
  table <- tidy(panel(
    s,
    metrics = "sensitivity",
    threshold = lowest,
    estimator = "naive"
  ))
  events <- sum(s$source$died)
  expect_equal(
    c(table$conf.low, table$conf.high),
    wilson(events, events)
  )
  expect_warning(
    result <- panel(s, metrics = "ppv", threshold = 0.999),
    "one side of the threshold"
  )
  expect_true(all(is.na(tidy(result)$estimate)))
})

test_that("intervals stay within each metric's range", {
  for (seed in 1:5) {
    result <- quietly(panel(study(60, seed), threshold = c(0.1, 0.5)))
    limits <- as.matrix(tidy(result)[c("conf.low", "estimate", "conf.high")])
    expect_true(all(
      limits >= result$cells$lowest & limits <= result$cells$highest,
      na.rm = TRUE
    ))
    expect_true(all(diff(t(limits)) >= 0, na.rm = TRUE))
  }
})

test_that("without target predictions, ranks are estimated by weighting", {
  s <- study()
  s$source$p <- fixed_risk(s$source)
  run <- function(...) {
    transport_performance(
      "p",
      s$source,
      s$target,
      ...,
      adjust = ~ age + sex,
      outcome = "died"
    )
  }
  expect_equal(tidy(run()), tidy(panel(s, estimator = c("weighting", "naive"))))
  expect_refusal(
    run("auc", estimator = "doubly_robust"),
    "prediction",
    "weighting"
  )
})

test_that("thresholds are checked", {
  s <- study()
  expect_refusal(panel(s, threshold = 10), "argument", "0.1 for 10%")
  expect_refusal(panel(s, metrics = "ppv"), "argument", "`threshold`")
  expect_refusal(
    panel(s, metrics = "auc", threshold = 0.1),
    "argument",
    "`threshold`"
  )
})

test_that("calibration is found however far off the predictions are", {
  s <- study()
  slope <- function(intercept) {
    coef(transport_performance(
      function(people) plogis(intercept + people$age / 100),
      s$source,
      metrics = "calibration_slope",
      outcome = "died"
    ))
  }
  expected <- 100 * coef(glm(died ~ age, binomial, s$source))[[2]]
  expect_equal(
    unname(c(slope(0), slope(-28))),
    rep(expected, 2),
    tolerance = 1e-6
  )
})
