judge_at <- function(s, threshold, ..., model = fixed_risk) {
  transport_performance(
    model,
    s$source,
    s$target,
    c("sensitivity", "ppv", "alert_rate"),
    adjust = ~ age + sex,
    outcome = "died",
    threshold = threshold,
    ...
  )
}

test_that("a top share is the target's own quantile, used as a fixed cut-off", {
  s <- study(500)
  result <- judge_at(s, top_share(c(0.1, 0.2)), by = ~sex)
  cutoffs <- sort(fixed_risk(s$target), decreasing = TRUE)[c(55, 110)]
  fixed <- tidy(judge_at(s, cutoffs, by = ~sex))
  expect_equal(tidy(result)[names(fixed)], fixed)
  expect_equal(coef(result)[["alert_rate@top 10%[overall]"]], 0.1)
  expect_match(printed(result), "PPV at top 20%")
})

test_that("a required sensitivity is the highest cut-off that reaches it", {
  s <- study(500)
  result <- judge_at(s, required_sensitivity(0.8), estimator = "weighting")
  events <- hand_odds(s$source, s$target, ~ age + sex) * s$source$died
  risk <- fixed_risk(s$source)
  reached <- sapply(risk, \(x) sum(events[risk >= x]) / sum(events))
  expect_equal(unique(tidy(result)$threshold), max(risk[reached >= 0.8]))
})

test_that("equal predictions are flagged together", {
  s <- study(500)
  points <- function(d) c(0.1, 0.4)[1 + (d$age > 60)]
  result <- quietly(judge_at(s, top_share(0.05), model = points))
  expect_equal(coef(result)[["alert_rate"]], mean(s$target$age > 60))
  expect_match(
    printed(result),
    sprintf("top 5%%; ties make it %.0f%%", 100 * mean(s$target$age > 60))
  )
})

test_that("compared models each get their own cut-off", {
  s <- study(500)
  compared <- transport_compare(
    list(a = fixed_risk, b = \(d) fixed_risk(d) / 2),
    s$source,
    s$target,
    "ppv",
    adjust = ~age,
    outcome = "died",
    threshold = top_share(0.2),
    balance_prediction = FALSE,
    estimator = "weighting"
  ) |>
    quietly() |>
    tidy()
  expect_equal(compared$difference, c(0, 0))
  expect_equal(compared$threshold[1], 2 * compared$threshold[2])
  expect_refusal(top_share(10), "argument", "0.1 for 10%")
})
