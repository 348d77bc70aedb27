hand_source <- data.frame(x = c(0, 0, 0, 0, 1, 1), y = c(0, 0, 0, 1, 0, 1))
hand_target <- data.frame(x = c(0, 0, 1, 1, 1, 1))
hand_case <- function(metrics = "brier", ...) {
  tidy(transport_performance(
    function(newdata) 0.2 + 0.4 * newdata$x,
    metrics = metrics,
    adjust = ~x,
    outcome = "y",
    estimator = all_estimators[1:3],
    ...
  ))
}

test_that("separate samples match the case worked by hand", {
  # Mean losses are 0.19 at x = 0 and 0.26 at x = 1; the target is 1/3 and 2/3.
  table <- hand_case(source = hand_source, target = hand_target)
  expect_equal(
    table$estimate,
    rep(0.19 / 3 + 0.26 * 2 / 3, 3),
    tolerance = 1e-10
  )
  expect_lt(max(abs(table$std.error - 0.0654118)), 1e-6)
  auc <- hand_case("auc", source = hand_source, target = hand_target)
  expect_lt(
    max(abs(auc$estimate - 0.6142857), abs(auc$std.error - 0.1810847)),
    1e-6
  )
})

test_that("a nested design matches the case worked by hand", {
  cohort <- rbind(hand_source, cbind(hand_target, y = NA))
  cohort$sampled <- !is.na(cohort$y)
  table <- hand_case(data = transport_cohort(cohort, "sampled"))
  expect_equal(table$estimate, rep(0.225, 3), tolerance = 1e-10)
  expect_lt(max(abs(table$std.error - 0.0746380)), 1e-6)
  auc <- hand_case("auc", data = transport_cohort(cohort, "sampled"))
  expect_lt(
    max(abs(auc$estimate - 0.6333333), abs(auc$std.error - 0.2094241)),
    1e-6
  )
})

test_that("NHANES gives the reference Brier scores and AUCs", {
  skip_if_not_installed("NHANES")
  adjust <- ~ Age + Gender + BMI + Race1 + Education
  people <- NHANES::NHANESraw
  people <- people[
    people$Age >= 20 &
      people$WTMEC2YR > 0 &
      complete.cases(people[c("Diabetes", all.vars(adjust))]),
  ]
  early <- people$SurveyYr == "2009_10"
  odd <- people$ID %% 2 == 1
  model <- glm(Diabetes ~ Age + Gender + BMI, binomial, people[early & odd, ])
  data <- transport_data(
    people[early & !odd, ],
    people[!early, ],
    target_weights = "WTMEC2YR"
  )
  brier <- function(...) {
    transport_mse(
      model,
      data = data,
      adjust = adjust,
      outcome_model = adjust,
      ...
    )
  }
  result <- brier(estimator = all_estimators)
  expected <- c(0.0831209, 0.0841488, 0.0814411, 0.1039046)
  expect_lt(max(abs(tidy(result)$estimate - expected)), 1e-6)
  expect_lt(
    abs(coef(brier(estimator = "weighting", normalize = FALSE)) - 0.0841354),
    1e-6
  )
  expect_equal(round(glance(result)$ess, 1), 2351.1)
  auc <- tidy(transport_performance(
    model,
    metrics = "auc",
    data = data,
    adjust = adjust,
    outcome_model = adjust
  ))
  expect_lt(max(abs(auc$estimate[1:2] - c(0.7753374, 0.7851658))), 1e-6)
})

test_that("continuous estimators equal their formulas computed with glm()", {
  s <- study()
  adjust <- ~ age + sex
  odds <- hand_odds(s$source, s$target, adjust)
  s$source$loss <- (s$source$y - fixed_score(s$source))^2
  h <- exact_glm(loss ~ age + bmi, s$source, quasipoisson())
  modelled <- mean(predict(h, s$target, type = "response"))
  residual <- sum(odds * (s$source$loss - fitted(h)))
  for (normalize in c(TRUE, FALSE)) {
    total <- if (normalize) sum(odds) else nrow(s$target)
    table <- analyse(
      s$source,
      s$target,
      adjust,
      outcome_model = ~ age + bmi,
      estimator = all_estimators,
      normalize = normalize
    )
    expect_equal(
      table$estimate,
      c(
        modelled + residual / total,
        sum(odds * s$source$loss) / total,
        modelled,
        mean(s$source$loss)
      ),
      tolerance = 1e-9
    )
  }
})

test_that("each metric equals its weighted definition", {
  s <- study()
  w <- hand_odds(s$source, s$target, ~age)
  estimate <- function(model, outcome, metrics) {
    unname(coef(transport_performance(
      model,
      s$source,
      s$target,
      metrics,
      adjust = ~age,
      outcome = outcome,
      estimator = "weighting"
    )))
  }
  r_squared <- function(y, g) {
    1 - sum(w * (y - g)^2) / sum(w * (y - weighted.mean(y, w))^2)
  }
  y <- s$source$y
  g <- fixed_score(s$source)
  signed <- metric_loss(function(y, prediction) y - prediction)
  expect_equal(
    estimate(fixed_score, "y", list("mae", "r_squared", signed)),
    c(weighted.mean(abs(y - g), w), r_squared(y, g), weighted.mean(y - g, w))
  )
  y <- s$source$died
  g <- fixed_risk(s$source)
  expect_equal(
    estimate(fixed_risk, "died", c("brier", "log_loss", "scaled_brier")),
    c(
      weighted.mean((y - g)^2, w),
      weighted.mean(-dbinom(y, 1, g, log = TRUE), w),
      r_squared(y, g)
    )
  )
})

test_that("the default estimator recovers a known truth under wrong weights", {
  withr::local_seed(1)
  # The target differs in spread, which main-effects weights cannot see.
  source <- data.frame(x = rnorm(20000))
  source$y <- rnorm(20000, 0, sqrt(1 + source$x^2))
  target <- data.frame(x = rnorm(20000, 0, 0.6))
  table <- quietly(analyse(source, target, ~x, model = function(d) 0 * d$x))
  expect_lt(abs(table$estimate[1] - 1.36), 3 * table$std.error[1])
  expect_gt(table$conf.low[2], 1.8)
})
