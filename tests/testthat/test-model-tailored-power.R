test_that("by default a model that is wrong is weighted", {
  s <- curved_study(3000)
  fit <- transport_model(y ~ x, s$source, s$target)
  expect_gte(fit$tailor, 0.75)
  s$source$w <- hand_odds(s$source, s$target, ~x)^fit$tailor
  expect_equal(coef(fit), coef(lm(y ~ x, s$source, weights = w)))
})

test_that("a refit chooses its power by the errors of its own rows", {
  s <- curved_study(600)
  fit <- transport_model(y ~ x, s$source, s$target)
  study <- fit$weighting$study
  task <- model_task(study, encode(fit$encoding, study$frame), fit, 1L)
  choose <- power_chooser(
    fit$learner,
    task,
    fit$weighting$weights,
    row_weights(study),
    "auto"
  )
  # Weights move the line toward high x, and so away from the lowest.
  x <- study$frame$x
  expect_equal(choose(cbind(1, x < 0.5, x > 9)), c(fit$tailor, 0, 1))
})

test_that("a power that cannot be judged is a half", {
  skip_if_not_installed("survival")
  s <- survival_study()
  formula <- survival::Surv(years, status) ~ age
  fit <- transport_model(formula, s$source, s$target)
  s$source$w <- sqrt(hand_odds(s$source, s$target, ~age))
  cox <- survival::coxph(formula, s$source, weights = w)
  expect_equal(coef(fit), coef(cox))
  expect_no_match(printed(fit), "chosen by")
})

test_that("a gain that rests on one row does not choose the power", {
  task <- list(y = numeric(20), study = list(rows = list(count = rep(1, 20))))
  trial <- \(losses) list(worth = rep(1, 20), held_out = sqrt(losses))
  best <- function(changes) {
    trial_judge(list(trial(rep(9, 20)), trial(9 + changes)), task)(cbind(rep(
      1,
      20
    )))
  }
  expect_equal(best(c(-6, rep(0.2, 19))), 1)
  expect_equal(best(rep(-0.11, 20)), 2)
  judge <- trial_judge(list(trial(rep(9, 20)), trial(rep(8, 20))), task)
  expect_equal(judge(cbind(numeric(20))), 2)
})
