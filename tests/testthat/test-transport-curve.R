curve_result <- function(s, target = s$target, ...) {
  transport_mse(
    fixed_risk,
    s$source,
    target,
    adjust = ~ age + sex,
    outcome = "died",
    ...
  )
}

test_that("the ROC curve meets each threshold's rates, ties included", {
  s <- study(500)
  s$source$age <- round(s$source$age / 5) * 5
  w <- hand_odds(s$source, s$target, ~ age + sex)
  rate <- function(age, class) {
    weighted.mean(s$source$age >= age, w * (s$source$died == class))
  }
  false <- c(rate(65, 0), rate(60, 0))
  true <- c(rate(65, 1), rate(60, 1))
  result <- quietly(curve_result(s, estimator = "weighting"))
  points <- tidy(transport_curve(result, at = c(false, mean(false))))
  expect_equal(
    points$estimate[points$estimator == "weighting"],
    sort(c(true, mean(true)))
  )
})

test_that("a doubly robust ROC curve rises in range, with the AUC's area", {
  s <- study(200)
  points <- tidy(transport_curve(curve_result(s), at = 1:399 / 400))
  points <- points[points$estimator == "doubly_robust", ]
  expect_true(is.unsorted(points$raw))
  expect_false(is.unsorted(points$estimate))
  expect_true(all(points$conf.low >= 0 & points$conf.high <= 1, na.rm = TRUE))
  auc <- transport_performance(
    fixed_risk,
    s$source,
    s$target,
    "auc",
    adjust = ~ age + sex,
    outcome = "died"
  )
  expect_lt(abs(mean(points$raw) - coef(auc)), 0.01)
})

test_that("the calibration curve is a weighted spline regression", {
  s <- study(500)
  w <- hand_odds(s$source, s$target, ~ age + sex)
  expected <- function(y, score, family, at) {
    knots <- quantile(score, c(0.05, 0.35, 0.65, 0.95))
    formula <- y ~ splines::ns(
      score,
      knots = knots[2:3],
      Boundary.knots = knots[c(1, 4)]
    )
    fit <- exact_glm(formula, data.frame(y, score), family, w)
    unname(predict(fit, data.frame(score = at), type = "response"))
  }
  at <- c(0.1, 0.3, 0.6)
  estimates <- function(result) {
    tidy(transport_curve(result, "calibration", at = at))$estimate[c(1, 3, 5)]
  }
  expect_equal(
    estimates(curve_result(s, estimator = "weighting")),
    expected(
      s$source$died,
      qlogis(fixed_risk(s$source)),
      quasibinomial(),
      qlogis(at)
    )
  )
  continuous <- transport_mse(
    fixed_score,
    s$source,
    s$target,
    adjust = ~ age + sex,
    outcome = "y",
    estimator = "weighting"
  )
  expect_equal(
    estimates(continuous),
    expected(s$source$y, fixed_score(s$source), gaussian(), at)
  )
  expect_refusal(transport_curve(continuous, "roc"), "outcome")
  expect_warning(
    transport_curve(continuous, "calibration", at = 9),
    "beyond the source"
  )
})

test_that("the decision curve is net benefit, beside treating everyone", {
  s <- study()
  points <- tidy(transport_curve(
    curve_result(s, outcome_model = ~bmi, trim = 0.9),
    "decision",
    at = 0.25
  ))
  direct <- tidy(transport_performance(
    fixed_risk,
    s$source,
    s$target,
    "net_benefit",
    adjust = ~ age + sex,
    outcome = "died",
    threshold = 0.25,
    outcome_model = ~bmi,
    trim = 0.9,
    estimator = c("doubly_robust", "naive")
  ))
  expect_equal(points[1:2, names(direct)], direct)
  prevalence <- mean(s$source$died)
  expect_equal(points$estimate[4], prevalence - (1 - prevalence) / 3)
})

test_that("curves of a tailored model print and plot", {
  s <- study()
  fit <- transport_model(died ~ age + sex, s$source, s$target)
  for (type in c("roc", "calibration", "decision")) {
    curve <- transport_curve(fit, type)
    expect_match(printed(curve), "Target \\(doubly robust\\) Source")
    expect_s3_class(
      expect_silent(ggplot2::ggplot_build(plot(curve))),
      "ggplot_built"
    )
  }
  expect_refusal(transport_curve(transport_strip(transport_mse(fit))), "format")
  expect_refusal(transport_curve(s$source), "argument")
})

test_that("precision at a recall is the PPV of the rows that reach it", {
  s <- study()
  result <- transport_mse(
    fixed_risk,
    s$source,
    s$target,
    adjust = ~age,
    outcome = "died",
    estimator = "weighting"
  )
  sorted <- order(-s$source$age)
  w <- hand_odds(s$source, s$target, ~age)[sorted]
  y <- s$source$died[sorted]
  last <- which(y == 1)[c(10, 40, 70)]
  recall <- cumsum(w * y)[last] / sum(w * y)
  points <- tidy(transport_curve(
    result,
    "precision_recall",
    at = recall - 1e-9
  ))
  expect_equal(
    points$estimate[points$estimator == "weighting"],
    unname((cumsum(w * y) / cumsum(w))[last]),
    tolerance = 1e-6
  )
  expect_true(all(points$conf.low < points$estimate))
})
