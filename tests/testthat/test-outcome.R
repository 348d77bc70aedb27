brier <- function(s, status, ...) {
  s$source$status <- status
  analyse(s$source, s$target, ~age, "status", fixed_risk, ...)
}

test_that("an event is taken from the coding, or asked for", {
  s <- study()
  died <- s$source$died
  expected <- brier(s, died)
  words <- c("no", "yes")[died + 1]
  expect_equal(brier(s, died == 1), expected)
  expect_equal(brier(s, factor(died, 1:0)), expected)
  expect_equal(brier(s, words, event = "yes"), expected)
  expect_equal(brier(s, 2 - died, event = 1), expected)
  expect_equal(brier(s, 1 - died, event = 0), expected)
  expect_equal(
    quietly(brier(
      s,
      replace(words, which(died == 0)[1:9], "other"),
      event = "yes"
    )),
    expected
  )
  expect_refusal(brier(s, died + 1), "outcome", "`event`")
  expect_refusal(brier(s, words), "outcome", '"no" and "yes"')
  expect_refusal(brier(s, factor(words)), "outcome", "`event`")
  expect_refusal(brier(s, words, event = "dead"), "outcome", "never takes")
})

test_that("a fitted model's event is kept, whatever the source's level order", {
  s <- study()
  s$training$status <- factor(s$training$died, 0:1, c("well", "ill"))
  model <- glm(status ~ age, binomial, s$training)
  s$source$status <- factor(s$source$died, 1:0, c("ill", "well"))
  result <- transport_mse(model, s$source, s$target)
  expect_match(printed(result), "event: ill")
  numeric <- glm(died ~ age, binomial, s$training)
  expect_equal(tidy(result), tidy(transport_mse(numeric, s$source, s$target)))
  expect_refusal(
    transport_mse(model, s$source, s$target, event = "well"),
    "outcome",
    '"ill"'
  )
  expect_refusal(
    transport_mse(model, s$source, s$target, outcome = "died"),
    "outcome"
  )
  expect_equal(
    tidy(transport_mse(model, s$source, s$target, outcome = "died", event = 1)),
    tidy(result)
  )
})

test_that("a tailored model keeps its event through validation", {
  s <- study()
  died <- s$source$died
  run <- function(status, ...) {
    s$source$status <- status
    withr::local_seed(1)
    fit <- transport_model(status ~ age, s$source, s$target, ...)
    list(coef(fit), tidy(transport_mse(fit)))
  }
  expected <- run(died)
  three <- replace(c("no", "yes")[died + 1], which(died == 0)[1:9], "other")
  expect_equal(run(factor(died, 0:1, c("well", "ill"))), expected)
  expect_equal(run(2 - died, event = 1), expected)
  expect_equal(run(1 - died, event = 0), expected)
  expect_equal(run(died == 0, event = FALSE), expected)
  expect_equal(quietly(run(three, event = "yes")), expected)
  expect_refusal(run(factor(three)), "outcome", "`event`")
  expect_refusal(run(died + 1), "outcome", "gaussian")
})

test_that("outcomes that do not suit the model or metric are refused", {
  s <- study()
  fit <- function(formula, ...) {
    transport_model(formula, s$source, s$target, ...)
  }
  expect_refusal(fit(y ~ age, family = poisson), "outcome", "0 or more")
  expect_refusal(fit(y ~ age, family = "Gamma"), "outcome", "above 0")
  expect_refusal(fit(y ~ age, family = binomial), "outcome")
  expect_refusal(fit(sex ~ age, family = gaussian), "outcome")
  expect_refusal(
    fit(cbind(died, 1 - died) ~ age),
    "outcome",
    "one row a person"
  )
  expect_refusal(fit(y ~ age, family = inverse.gaussian), "argument")
  expect_refusal(
    transport_performance(fit(y ~ age), metrics = "log_loss"),
    "outcome"
  )
})

test_that("one class, or two events, give an estimate and no interval", {
  s <- study()
  expect_warning(
    table <- brier(s, rep(0, 300)),
    "needs 5 events",
    class = "transportpred_warning_estimate"
  )
  expect_equal(table$estimate[3], mean(fixed_risk(s$source)^2))
  expect_warning(table <- brier(s, rep(1:0, c(2, 298))), "needs 5 events")
  expect_false(anyNA(table$estimate))
  expect_true(all(is.na(table$conf.low)))
})

test_that("an infinite log loss is unavailable, not clipped", {
  s <- study()
  run <- function(model) {
    coef(transport_performance(
      model,
      s$source,
      s$target,
      c("brier", "log_loss", "r_squared"),
      adjust = ~age,
      outcome = "died"
    ))
  }
  expect_warning(
    values <- run(function(d) as.numeric(d$age > 60)),
    "Log loss is not available"
  )
  expect_equal(
    is.na(values),
    c(brier = FALSE, log_loss = TRUE, r_squared = FALSE)
  )
  s$source$died[s$source$age < 45] <- 0
  expect_false(anyNA(run(function(d) (d$age >= 45) * fixed_risk(d))))
})

test_that("an estimate outside its range is shown at the limit, and kept", {
  # Weights sum to more than the target, and fall on rows with no error.
  source <- data.frame(x = rep(c(0, 1, 2), c(40, 2, 10)))
  source$y <- (source$x == 0) * rep_len(c(-3, 3), 52)
  target <- data.frame(x = rep(c(0, 1, 2), c(1, 60, 1)))
  run <- function() {
    transport_mse(
      function(d) 0 * d$x,
      source,
      target,
      adjust = ~x,
      outcome = "y",
      outcome_model = ~1,
      normalize = FALSE
    )
  }
  expect_warning(
    result <- suppressWarnings(
      run(),
      classes = "transportpred_warning_overlap"
    ),
    "outside its range"
  )
  odds <- hand_odds(source, target, ~x)
  loss <- source$y^2
  expect_equal(
    summary(result)$estimates$raw[1],
    mean(loss) + sum(odds * (loss - mean(loss))) / 62
  )
  expect_equal(unname(coef(result)), 0)
})

test_that("the default outcome model stays within its values in the source", {
  withr::local_seed(1)
  source <- data.frame(x = rnorm(500))
  source$y <- rnorm(500, sd = exp(source$x / 2))
  target <- data.frame(x = c(rnorm(499), 60))
  table <- quietly(analyse(
    source,
    target,
    ~x,
    model = function(d) 0 * d$x,
    estimator = "outcome"
  ))
  expect_lt(table$estimate, 2 * mean(source$y^2))
})

test_that("a loss must be vectorised", {
  s <- study()
  run <- function(loss) {
    transport_performance(
      fixed_score,
      s$source,
      s$target,
      metric_loss(loss),
      adjust = ~age,
      outcome = "y"
    )
  }
  expect_refusal(
    run(function(y, prediction) mean(y - prediction)),
    "argument",
    "each row"
  )
  expect_refusal(run(function(y) y), "argument", "failed")
})

test_that("an event that a 0/1 model does not predict is refused", {
  s <- study()
  for (formula in c(died ~ age, I(died == 1) ~ age)) {
    model <- glm(formula, binomial, s$training)
    expect_refusal(
      transport_mse(model, s$source, s$target, event = 0),
      "outcome",
      "probability of"
    )
  }
})

test_that("a code for unknown does not make a binary outcome continuous", {
  s <- study()
  expect_refusal(
    brier(s, replace(s$source$died, 1:3, 9)),
    "outcome",
    "unknown to NA"
  )
})

test_that("arithmetic in an outcome is arithmetic", {
  s <- lapply(study(), transform, change = (y - time) / 10)
  run <- function(model) {
    withr::with_seed(1, tidy(transport_mse(model, s$source, s$target)))
  }
  expect_equal(
    run(lm((y - time) / 10 ~ age, s$training)),
    run(lm(change ~ age, s$training))
  )
  expect_equal(
    run(transport_model(y / 10 - time / 10 ~ age, s$source, s$target)),
    run(transport_model(change ~ age, s$source, s$target))
  )
})
