test_that("missing values are refused with table, column, count and row", {
  s <- study()
  for (value in list(NA, Inf, NaN)) {
    target <- s$target
    target$age[c(7, 9)] <- value
    expect_refusal(
      analyse(s$source, target),
      "missing",
      c("`target`", "2 rows, first in row 7: age (2)", "na_action")
    )
  }
  s$source$sex[4] <- " "
  expect_refusal(
    analyse(s$source, s$target),
    "missing",
    c("`source`", "sex (1)")
  )
  expect_refusal(
    analyse(s$source, s$target, ~ log(visits)),
    "missing",
    "log(visits)"
  )
  expect_refusal(
    transport_model(log(visits) ~ age, s$source, s$target),
    "missing",
    ": log(visits) ("
  )
})

test_that("missing values in unused columns are ignored", {
  s <- study()
  expect_equal(
    analyse(transform(s$source, bmi = NA), transform(s$target, cost = NA)),
    analyse(s$source, s$target)
  )
})

test_that("omit uses one mask for every part, and reports it", {
  s <- study()
  s$source$y[1:2] <- NA
  s$source$bmi[3] <- NA
  s$source$time[4] <- 0
  s$target$age[5] <- NA
  fit <- function(source, target, ...) {
    transport_model(y ~ age + log(time), source, target, ~ age + bmi, ...)
  }
  omitted <- quietly(fit(s$source, s$target, na_action = "omit"))
  clean <- fit(s$source[-(1:4), ], s$target[-5, ])
  expect_equal(tidy(omitted), tidy(clean))
  expect_equal(weights(omitted), c(rep(NA, 4), weights(clean)))
  expect_equal(is.na(fitted(omitted)), 1:300 <= 4)
  expect_equal(rownames(augment(omitted))[1], "5")
  for (result in list(omitted, transport_mse(omitted))) {
    expect_match(
      printed(result),
      "Left out 3 rows of `source`: missing y (2), bmi (1).",
      fixed = TRUE
    )
    expect_match(
      printed(result),
      "1 row of `source`: missing log(time) (1).",
      fixed = TRUE
    )
    expect_match(
      printed(result),
      "1 row of `target`: missing age (1).",
      fixed = TRUE
    )
    expect_length(weights(result), 300)
  }
})

test_that("empty and weightless rows are dropped, with a message", {
  s <- study()
  expected <- analyse(s$source, s$target)
  target <- s$target[c(1:100, NA, 101:350, NA), ]
  target$sex[101] <- ""
  expect_message(
    table <- analyse(s$source, target),
    "2 rows of `target`: empty",
    class = "transportpred_message_rows"
  )
  expect_equal(table, expected)
  expect_refusal(analyse(s$source, target["age"], ~age), "missing")

  source <- rbind(
    cbind(s$source, w = 1),
    cbind(transform(s$source[1, ], age = NA), w = 0)
  )
  data <- transport_data(source, s$target, "w")
  expect_equal(quietly(analyse(data = data)), expected)
  expect_equal(
    weights(quietly(transport_weights(data = data, adjust = ~age)))[301],
    0
  )
})

test_that("a level only in the target is refused, or left out on request", {
  s <- study()
  s$target$region <- replace(as.character(s$target$region), 1:35, "south")
  expect_refusal(
    analyse(s$source, s$target),
    "support",
    c("35 rows (10% of the target)", 'region = "south"', "restrict = TRUE")
  )
  expect_equal(
    quietly(analyse(s$source, s$target, restrict = TRUE)),
    analyse(s$source, s$target[-(1:35), ])
  )
  fit <- quietly(transport_model(
    y ~ region,
    s$source,
    s$target,
    restrict = TRUE
  ))
  expect_match(
    printed(transport_mse(fit)),
    "leaving out 35 rows (10% of the target)",
    fixed = TRUE
  )
})

test_that("cells, constants and separation without support are refused", {
  s <- study()
  source <- subset(s$source, !(sex == "male" & region == "west"))
  expect_refusal(
    analyse(source, s$target, ~ sex * region),
    "support",
    'sex = "male" with region = "west"'
  )
  expect_refusal(
    transport_model(y ~ sex * region, source, s$target, ~age),
    "support",
    '"west"'
  )
  expect_refusal(
    analyse(transform(s$source, bmi = 27), s$target, ~bmi),
    "support",
    "bmi"
  )
  expect_refusal(
    analyse(
      s$source,
      transform(s$target, bmi = bmi / 100),
      ~ age + bmi,
      restrict = TRUE
    ),
    "support",
    c("100% of the target", "bmi is 0.1", "units")
  )
  source <- transform(s$source, dose = 0, other = rep(0:2, 100))
  source$dose <- source$other
  target <- transform(s$target, other = rep_len(0:2, 350))
  target$dose <- pmax(target$other, rep(c(2, 0), c(30, 320)))
  expect_refusal(
    analyse(source, target, ~ dose + other),
    "support",
    "taken together"
  )
  expect_equal(
    quietly(analyse(source, target, ~ dose + other, restrict = TRUE)),
    analyse(source, subset(target, dose == other), ~dose)
  )
})

test_that("a level only in the source gets no weight and raises no alarm", {
  s <- study(900)
  for (kept in c("east", "west")) {
    target <- subset(s$target, region == kept)
    used <- s$source$region == kept
    expect_silent(
      fit <- transport_model(y ~ age + region, s$source, target, tailor = 1)
    )
    expect_identical(weights(fit) > 0, used)
    inner <- transport_model(y ~ age, s$source[used, ], target, tailor = 1)
    expect_equal(predict(fit, target), predict(inner, target), tolerance = 1e-8)
    expect_false(anyNA(tidy(fit)))
    run <- function(source) analyse(source, target, estimator = "weighting")
    expect_equal(run(s$source), run(s$source[used, ]), tolerance = 1e-7)
  }
})

test_that("identifiers and oversized models are refused", {
  withr::local_seed(1)
  table <- data.frame(
    id = paste0("p", 1:6000),
    n = 1:6000,
    a = rep(1:60, 100),
    b = rep(1:100, each = 60)
  )
  run <- function(adjust, rows = 1:6000) {
    transport_weights(table[rows, ], table[rows, ], adjust)
  }
  expect_refusal(
    run(~id),
    "limit",
    c("id of `source`", "6,000 different labels")
  )
  expect_refusal(run(~id, 1:100), "limit", "identifiers")
  expect_refusal(run(~ factor(n)), "limit", "`factor(n)`")
  expect_refusal(run(~ factor(n), 1:2000), "limit", "`factor(n)`")
  expect_refusal(run(~ factor(a) * factor(b)), "limit", "1,000 columns")
  wide <- as.data.frame(matrix(0, 3, 1500))
  expect_refusal(transport_weights(wide, wide, ~.), "limit", "1,500 terms")
})
