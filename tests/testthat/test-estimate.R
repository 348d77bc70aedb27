# The model-based estimator, and the correction for optimism.

model_based <- function(model, s, outcome, metrics, ...) {
  quietly(transport_performance(
    model,
    s$source,
    s$target,
    metrics,
    adjust = ~age,
    outcome = outcome,
    estimator = "model_based",
    ...
  ))
}

test_that("model-based metrics of a risk take it to be calibrated", {
  s <- study()
  p <- fixed_risk(s$target)
  result <- model_based(fixed_risk, s, "died", c("brier", "auc", "oe_ratio"))
  above <- (sign(outer(p, p, "-")) + 1) / 2
  auc <- sum(outer(p, 1 - p) * above) / (sum(p) * sum(1 - p))
  expect_equal(unname(coef(result)), c(mean(p * (1 - p)), auc, NA))
  expect_equal(
    tidy(result)$std.error[1],
    sqrt(sum((p * (1 - p) - mean(p * (1 - p)))^2)) / length(p)
  )
  expect_match(printed(result), "assumes perfect calibration")
})

test_that("a model-based loss gives each prediction every residual", {
  s <- study()
  residual <- s$source$y - fixed_score(s$source)
  relative <- function(y, prediction) (y - prediction)^2 / (1 + prediction^2)
  result <- model_based(fixed_score, s, "y", list("mae", metric_loss(relative)))
  expected <- outer(fixed_score(s$target), residual, \(g, e) relative(g + e, g))
  expect_equal(coef(result)[["mae"]], mean(abs(residual)))
  expect_equal(coef(result)[["loss"]], mean(expected), tolerance = 2e-3)

  counts <- glm(visits ~ age, poisson, s$training)
  mean_in <- function(table) predict(counts, table, type = "response")
  dispersion <- mean(
    (s$source$visits - mean_in(s$source))^2 / mean_in(s$source)
  )
  result <- model_based(counts, s, NULL, "mse")
  expect_equal(coef(result)[[1]], dispersion * mean(mean_in(s$target)))
  metrics <- expand_metrics(check_metrics(c("mae", "r_squared")))
  expect_derivatives(restore_analysis(result, metrics, "model_based", 1L)$plan)
})

test_that("a model's own rows give a model-based interval only by bootstrap", {
  s <- study()
  fit <- transport_model(died ~ age, s$source, s$target)
  run <- function(...) {
    seeded(tidy(transport_mse(
      fit,
      estimator = "model_based",
      validation = "apparent",
      ...
    )))
  }
  expect_true(is.na(run()$std.error))
  expect_gt(run(inference = "bootstrap", replicates = 20)$std.error, 0)
})

test_that("optimism is what a refit loses outside its resample", {
  s <- curved_study(200)
  fit <- quietly(transport_model(
    y ~ poly(x, 3),
    s$source,
    s$target,
    adjust = ~x,
    tailor = 1
  ))
  run <- function(validation) {
    coef(seeded(transport_mse(
      fit,
      validation = validation,
      replicates = 5,
      estimator = "weighting"
    )))
  }
  sizes <- c(nrow(s$source), nrow(s$target))
  draws <- cpp_resample(
    sizes,
    rep(1, 200),
    withr::with_seed(1, draw_seed()),
    1:5
  )
  loss <- function(model, source, target) {
    errors <- (source$y - predict(model, source))^2
    weighted.mean(errors, hand_odds(source, target, ~x))
  }
  optimism <- apply(draws, 2, function(times) {
    source <- s$source[rep(seq_len(sizes[1]), head(times, sizes[1])), ]
    target <- s$target[rep(seq_len(sizes[2]), tail(times, sizes[2])), ]
    source$w <- hand_odds(source, target, ~x)
    model <- lm(y ~ poly(x, 3), source, weights = w)
    loss(model, s$source, s$target) - loss(model, source, target)
  })
  expect_equal(run("optimism"), run("apparent") + mean(optimism))
})

test_that("optimism is refused where it would mislead", {
  s <- study()
  expect_refusal(
    analyse(s$source, s$target, validation = "optimism"),
    "validation"
  )
  custom <- transport_model(
    y ~ age,
    s$source,
    s$target,
    learner = plain_learner()
  )
  expect_refusal(
    transport_mse(custom, validation = "optimism"),
    "validation",
    "cv"
  )
  fit <- transport_model(y ~ age, s$source, s$target)
  corrected <- transport_mse(fit, validation = "optimism", replicates = 3)
  expect_refusal(transport_curve(corrected, "calibration"), "validation")
})
