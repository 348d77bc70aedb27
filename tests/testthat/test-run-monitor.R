# The patients are older in the fourth month.
monthly <- function() {
  s <- study(1150)
  s$target$month <- rep(1:4, each = 300)
  s$target$age <- s$target$age + 5 * (s$target$month == 4)
  s
}

watch <- function(
  source,
  target = NULL,
  ...,
  model = fixed_risk,
  over = ~month,
  metrics = "brier"
) {
  transport_monitor(
    model,
    source,
    target,
    over,
    metrics,
    adjust = ~ age + sex + region,
    outcome = "died",
    ...
  )
}

test_that("a change's error counts the shared source once", {
  s <- monthly()
  table <- tidy(watch(s$source, s$target, estimator = "weighting"))
  alone <- lapply(c(4, 1), function(month) {
    transport_performance(
      fixed_risk,
      s$source,
      s$target[s$target$month == month, ],
      "brier",
      adjust = ~ age + sex + region,
      outcome = "died",
      estimator = "weighting"
    )
  })
  shared <- lapply(alone, \(x) augment(x)$.influence_brier)
  expect_equal(table$change[4], coef(alone[[1]])[[1]] - coef(alone[[2]])[[1]])
  expect_equal(
    table$change.std.error[4]^2,
    sum(sapply(alone, vcov)) - 2 * sum(shared[[1]] * shared[[2]])
  )
})

test_that("a drift raises an alert that names its covariate", {
  s <- monthly()
  result <- watch(
    s$source,
    s$target,
    reference = 1:2,
    metrics = "sensitivity",
    threshold = 0.3
  )
  table <- tidy(result)
  expect_equal(table$alert, c(FALSE, FALSE, FALSE, TRUE))
  expect_equal(table$driver[4], "age")
  parts <- result$contributions
  expect_equal(
    sum(parts$contribution[parts$period == "4"]),
    table$change[4],
    tolerance = 0.15
  )
  expect_match(printed(result), "4 Sensitivity at 0.3 .* age")
  expect_equal(ggplot2::layer_data(plot(result), 3)$y, table$estimate)
  expect_refusal(
    watch(s$source, s$target, reference = 9),
    "argument",
    "among the periods"
  )
})

test_that("a period without overlap does not stop the rest", {
  s <- monthly()
  model <- glm(died ~ age + sex, binomial, s$training)
  clean <- tidy(watch(s$source, s$target, model = model, reference = 2))
  s$target$sex[1] <- "other"
  s$target$age[s$target$month == 3] <- s$target$age[s$target$month == 3] + 100
  result <- quietly(watch(s$source, s$target, model = model))
  expect_equal(tidy(result)[c(2, 4), ], clean[c(2, 4), ], tolerance = 1e-6)
  expect_equal(tidy(result)$estimate[c(1, 3)], c(NA_real_, NA))
  expect_match(printed(result), 'in 1: .* sex = "other".* in 3: .* age is')
})

test_that("labels show a change that the covariates cannot", {
  s <- monthly()
  s$target$died[s$target$month == 3] <- 1 - s$target$died[s$target$month == 3]
  s$target$died[s$target$month != 3] <- NA
  s$target$chance <- as.double(s$target$month == 3)
  data <- transport_data(
    s$source,
    s$target,
    target_outcome = "died",
    label_probability = "chance"
  )
  table <- tidy(watch(data))
  expect_equal(table$alert[table$period == 3], c(TRUE, FALSE))
  own <- s$target[s$target$month == 3, ]
  expect_equal(
    table$estimate[table$estimator == "labelled"],
    mean((own$died - fixed_risk(own))^2)
  )
})

test_that("periods can be computed, and a rule is settled in the reference", {
  s <- monthly()
  s$target$date <- as.Date("2024-01-15") + 30 * s$target$month
  table <- tidy(transport_monitor(
    fixed_risk,
    s$source,
    s$target,
    ~ format(date, "%Y-%m"),
    "alert_rate",
    adjust = ~age,
    outcome = "died",
    threshold = top_share(0.1)
  ))
  expect_equal(levels(table$period), sprintf("2024-%02d", 2:5))
  flagged <- fixed_risk(s$target) >= table$threshold[1]
  expect_equal(table$estimate, as.vector(tapply(flagged, s$target$month, mean)))
  expect_equal(table$estimate[1], 0.1)
  expect_refusal(watch(s$source, s$target, over = ~age), "limit", "periods")
})

test_that("a period that cannot be tested is not taken to be unchanged", {
  s <- monthly()
  s$target$month[1] <- 5
  s$target$age[s$target$month == 3] <- s$target$age[s$target$month == 3] + 100
  result <- quietly(watch(s$source, s$target))
  expect_equal(tidy(result)$alert[c(1, 3, 5)], c(FALSE, NA, NA))
  expect_equal(tidy(result)$rows, c(299, 300, 300, 300, 1))
  expect_match(printed(result), "NOT TESTED: 3, 5")
  expect_refusal(
    watch(s$source, s$target, reference = 2:3),
    "support",
    "reference period"
  )
})

test_that("the first period alone has estimates and no change", {
  s <- monthly()
  result <- watch(s$source, s$target[s$target$month == 1, ])
  expect_equal(
    tidy(result)$estimate,
    tidy(watch(s$source, s$target))$estimate[1]
  )
  expect_match(printed(result), "in 0 of the periods")
})
