# The predictions, and whatever a function reads, are balanced and checked.

hidden_shift <- function(shift = -0.7) {
  withr::local_seed(1)
  lapply(list(source = 0, target = shift), function(mean) {
    people <- data.frame(
      age = rnorm(4000),
      z = rnorm(4000, mean),
      id = 1:4000 - 1e4 * mean
    )
    people$p <- plogis(people$z - 1.5)
    people$y <- rbinom(4000, 1, people$p)
    people
  })
}

brier_of <- function(model, s, ...) {
  transport_mse(
    model,
    s$source,
    s$target,
    outcome = "y",
    adjust = ~age,
    estimator = "weighting",
    ...
  )
}

test_that("a shift in a column of predictions is balanced", {
  s <- hidden_shift()
  result <- brier_of("p", s)
  odds <- hand_odds(s$source, s$target, ~ age + z)
  expect_equal(unname(weights(result)), odds / mean(odds))
  expect_match(printed(result), "on age and the predictions")
  expect_equal(
    tidy(transport_weights(result))$variable,
    c("age", "(prediction)")
  )
  expect_equal(
    subset(tidy(transport_tilt(result, 0)), metric == "mse")$estimate,
    unname(coef(result))
  )
})

test_that("predictions that are not balanced are still checked", {
  s <- hidden_shift()
  expect_warning(
    result <- brier_of("p", s, balance_prediction = FALSE),
    "distribution of \\(prediction\\) still",
    class = "transportpred_warning_overlap"
  )
  odds <- hand_odds(s$source, s$target, ~age)
  expect_equal(unname(weights(result)), odds / mean(odds))
  s$target$p <- s$target$p / 1e6
  expect_warning(brier_of("p", s), "no source row has \\(prediction\\) below")
})

test_that("a function gets the adjustment that its model would", {
  s <- hidden_shift()
  model <- glm(y ~ z, binomial, transform(s$source, z = z + 0.1))
  wrapped <- function(newdata) predict(model, newdata, type = "response")
  expect_equal(tidy(brier_of(wrapped, s)), tidy(brier_of(model, s)))
  expect_match(printed(brier_of(wrapped, s)), "added: z")
})

test_that("a column that cannot be matched is named, and is checked", {
  s <- hidden_shift()
  known <- do.call(rbind, s)
  lookup <- function(newdata) known$p[match(newdata$id, known$id)]
  expect_equal(coef(brier_of(lookup, s)), coef(brier_of("p", s)))
  expect_match(printed(brier_of(lookup, s)), "read but not matched: id")
  capped <- function(newdata) plogis(pmin(newdata$z, 0) - 1.5)
  s$target$z <- 100 * s$target$z + 500
  expect_warning(
    brier_of(capped, s),
    "The model reads z, and 100% of the target"
  )
})

test_that("a function is shown the columns in the source's order", {
  s <- hidden_shift()
  second <- function(newdata) plogis(newdata[[2]] - 1.5)
  s$source <- s$source[c("z", "age", "p", "y")]
  result <- quietly(transport_mse(
    second,
    s$source,
    s$target[c("age", "z")],
    outcome = "y",
    adjust = ~ age + z
  ))
  expect_equal(augment(result)$.prediction, plogis(s$source$age - 1.5))
})

test_that("a classifier's weights never run backwards", {
  skip_if_not_installed("ranger")
  withr::local_seed(1)
  source <- data.frame(age = rnorm(600), z = rnorm(600))
  forest <- function(target) {
    weights(quietly(transport_weights(
      source,
      target,
      ~ age + z,
      method = weights_learner(learner_ranger(num.trees = 50))
    )))
  }
  expect_equal(forest(source), rep(1, 600))
  older <- sample(600, 900, TRUE, exp(0.7 * source$age))
  for (rows in list(older, unique(older))) {
    expect_gt(cor(forest(source[rows, ]), source$age), 0.5)
  }
})

test_that("matching copes with more pairs than an integer holds", {
  withr::local_seed(1)
  draw <- \(older) {
    data.frame(
      age = round(rnorm(48000, older), 1),
      old = rep(0:1, c(47000, 1000))
    )
  }
  source <- draw(0)
  target <- draw(0.2)
  method <- weights_nearest(exact = ~old)
  w <- weights(quietly(transport_weights(
    source,
    target,
    ~ age + old,
    method = method
  )))
  expect_equal(weighted.mean(source$old, w), mean(target$old))
  expect_equal(weighted.mean(source$age, w), mean(target$age), tolerance = 0.01)
})

test_that("a function may compute age from dates or years that differ", {
  s <- study()
  s$source$year <- 2010 + s$source$time
  s$target$year <- 2020 + s$target$time
  s <- lapply(s[1:2], \(x) {
    transform(
      x,
      born = year - age,
      day = .Date(365 * year),
      birthday = .Date(365 * (year - age))
    )
  })
  expected <- analyse(s$source, s$target, ~age, "died", fixed_risk)
  by_dates <- \(d) fixed_risk(list(age = as.double(d$day - d$birthday) / 365))
  expect_equal(analyse(s$source, s$target, ~age, "died", by_dates), expected)
  by_years <- \(d) fixed_risk(list(age = d$year - d$born))
  expect_equal(
    quietly(analyse(s$source, s$target, ~age, "died", by_years)),
    expected
  )
})
