# The cap on the doubly robust estimator's weights, and its allowance for an
# outcome model that follows its rows.

lopsided <- function() {
  withr::local_seed(1)
  draw <- function(n, mean) data.frame(age = rnorm(n, mean))
  source <- rbind(draw(80, 0), data.frame(age = 4))
  source$died <- rbinom(81, 1, plogis(source$age))
  source$y <- rnorm(81, source$age, exp(source$age / 4))
  list(source = source, target = draw(200, 0.8))
}

judge_lopsided <- function(outcome, metrics, ..., s = lopsided()) {
  quietly(transport_performance(
    function(people) if (outcome == "y") people$age else plogis(people$age / 2),
    s$source,
    s$target,
    metrics,
    adjust = ~age,
    balance_prediction = FALSE,
    outcome = outcome,
    ...
  ))
}

test_that("only the default doubly robust estimate caps its weights", {
  s <- lopsided()
  w <- hand_odds(s$source, s$target, ~age)
  fit <- glm(died ~ age, binomial, s$source)
  by_hand <- function(w) {
    mean(predict(fit, s$target, type = "response")) +
      weighted.mean(s$source$died - fitted(fit), w)
  }
  estimates <- \(...) {
    tidy(judge_lopsided("died", "observed_risk", ...))$estimate
  }
  expect_equal(
    estimates()[1:2],
    c(by_hand(pmin(w, 3 * mean(w))), weighted.mean(s$source$died, w)),
    tolerance = 1e-6
  )
  expect_equal(estimates(outcome_model = ~age)[1], by_hand(w), tolerance = 1e-6)
  expect_match(
    printed(judge_lopsided("died", "brier")),
    sprintf("Capped: %d weight", sum(w > 3 * mean(w)))
  )
})

test_that("influence is the derivative through the cap", {
  result <- judge_lopsided("died", "brier")
  metrics <- expand_metrics(check_metrics(c("brier", "auc")))
  plan <- restore_analysis(result, metrics, "doubly_robust", 1L)$plan
  expect_gt(fit_nuisances(plan)$weights$capped, 0)
  expect_derivatives(plan)
})

test_that("a loss's residuals are stretched by their leverage", {
  s <- lopsided()
  s$source <- head(s$source, 50)
  s$target <- s$target[s$target$age < max(s$source$age), , drop = FALSE]
  influence <- function(...) {
    result <- judge_lopsided("y", "mse", estimator = "outcome", s = s, ...)
    augment(result)$.influence_mse
  }
  s$source$loss <- (s$source$y - s$source$age)^2
  fit <- glm(loss ~ age, quasipoisson, s$source, epsilon = 1e-12)
  stretch <- 1 / sqrt(1 - hatvalues(fit))
  expect_equal(
    influence(),
    influence(outcome_model = ~age) * unname(stretch),
    tolerance = 1e-5
  )
})

test_that("the RMSE's interval is the root of the MSE's", {
  table <- tidy(judge_lopsided("y", c("mse", "rmse"), estimator = "weighting"))
  expect_equal(table$conf.low[2]^2, table$conf.low[1])
  expect_equal(table$conf.high[2]^2, table$conf.high[1])
})

test_that("an error that rises beyond the source is warned of", {
  withr::local_seed(1)
  source <- data.frame(x = runif(2000, 0, 3))
  target <- data.frame(x = c(runif(1999, 0, 3), 7.5))
  judge <- function(slope) {
    source$y <- rnorm(2000, sd = exp(slope * source$x))
    transport_mse(
      \(rows) 0 * rows$x,
      source,
      target,
      adjust = ~x,
      outcome = "y"
    )
  }
  expect_warning(
    judge(1),
    "still rising",
    class = "transportpred_warning_overlap"
  )
  expect_no_warning(judge(-1))
})
