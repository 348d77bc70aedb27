# Influence values against central differences of the whole analysis, refitted.

designs <- function(s) {
  cohort <- rbind(
    cbind(s$source, member = TRUE),
    cbind(s$target, member = FALSE)
  )
  list(
    separate = transport_data(s$source, s$target, "time", "time"),
    nested = transport_cohort(cohort, "member", "time")
  )
}

expect_influence <- function(
  model,
  data,
  outcome,
  metrics,
  normalize = TRUE,
  trim = NULL,
  outcome_model = NULL,
  by = NULL
) {
  settings <- c(
    check_request(list(
      method = "logistic",
      restrict = FALSE,
      trim = trim,
      na_action = "fail",
      threads = 1
    )),
    list(
      adjust = ~ age + sex,
      balance_prediction = TRUE,
      outcome = outcome,
      metrics = check_metrics(metrics),
      estimator = all_estimators,
      normalize = normalize,
      outcome_model = outcome_model,
      by = by,
      inference = "influence",
      subgroup_seed = 1
    )
  )
  evaluation <- prepare_evaluation(list(as_predictor(model)), data, settings)
  sample <- model_study(evaluation$study, 1)
  external <- list(list(scheme = "external"))
  sample$models <- describe_models(evaluation$predictors, external)
  weighting <- quietly(weigh_study(sample, evaluation$adjust, settings))
  weighting <- quietly(weigh_subgroups(weighting, settings))
  subgroups <- names(weighting$subgroups)
  settings$metrics <- expand_metrics(settings$metrics, 0.3, subgroups)
  plan <- new_plan(weighting, evaluation$outcome_model, settings)
  expect_derivatives(plan)
}

test_that("influence is the derivative: each metric, estimator and design", {
  s <- study(150)
  s$source$score <- fixed_score(s$source)
  s$source$risk <- fixed_risk(s$source)
  s$target[c("score", "risk")] <- NA
  signed <- metric_loss(function(y, prediction) y - prediction)
  continuous <- list("mse", "mae", "r_squared", signed)
  calibration <- c("calibration_intercept", "calibration_slope", "oe_ratio")
  # A centile has no derivative; validation/ measures its interval's coverage.
  smooth <- setdiff(
    names(Filter(\(x) !x$timed, metric_registry())),
    c("e50", "e90")
  )
  binary <- c(as.list(smooth), list(signed))
  for (data in designs(s)) {
    for (normalize in c(TRUE, FALSE)) {
      expect_influence(fixed_score, data, "y", continuous, normalize)
      expect_influence(fixed_risk, data, "died", binary, normalize)
    }
    expect_influence("score", data, "y", continuous)
    expect_influence("risk", data, "died", c("brier", "log_loss", "r_squared"))
    expect_influence(fixed_risk, data, "died", binary, by = ~sex)
    expect_influence(
      function(d) d$age / 20,
      data,
      "cost",
      calibration,
      by = ~sex
    )
    expect_influence(fixed_score, data, "y", continuous, trim = 0.9)
    expect_influence(fixed_score, data, "y", continuous, outcome_model = ~bmi)
  }
})

test_that("influence is the derivative where the outcome model is bounded", {
  s <- study(150)
  s$target$age[1:5] <- max(s$source$age) + 1:5
  expect_influence(fixed_score, designs(s)$separate, "y", "mse")
})

test_that("coefficient variances come from derivatives through the weights", {
  s <- study(40)
  cases <- list(
    list(y ~ age, gaussian(), 1),
    list(died ~ age, binomial("probit"), 1),
    list(cost ~ age + offset(time), Gamma("log"), 0.5),
    list(visits ~ age, poisson(), 0)
  )
  for (data in designs(s)) {
    for (case in cases) {
      fit <- quietly(transport_model(
        case[[1]],
        data = data,
        adjust = ~ age + bmi,
        family = case[[2]],
        tailor = case[[3]]
      ))
      trainer <- tailored_trainer(fit, 1L)
      coefficients <- function(multipliers) {
        column <- trainer$fit(multipliers)[[1]]
        drop(uncentering(column) %*% column$centered)
      }
      rows <- seq_len(trainer$rows)
      numerical <- numerical_influence(coefficients, rep(1, trainer$rows), rows)
      expect_equal(unname(vcov(fit)), crossprod(numerical), tolerance = 1e-6)
    }
  }
})

test_that("the unweighted variance is the usual sandwich, by cluster", {
  s <- study()
  s$source$site <- rep(1:30, 10)
  data <- transport_data(s$source, s$target, cluster = c(source = "site"))
  plain <- lm(y ~ age, s$source)
  x <- model.matrix(plain)
  scores <- rowsum(x * resid(plain), s$source$site) %*% solve(crossprod(x))
  expect_equal(
    vcov(transport_model(y ~ age, data = data), tailored = FALSE),
    crossprod(scores)
  )
})

test_that("the interval is a t interval on the metric's own scale", {
  s <- study()
  loss <- (s$source$y - fixed_score(s$source))^2
  u <- (loss - mean(loss)) / length(loss)
  reach <- qt(0.95, sum(u^2)^2 / sum(u^4)) * sqrt(sum(u^2)) / mean(loss)
  table <- analyse(s$source, s$target, estimator = "naive", level = 0.9)
  expect_equal(
    c(table$conf.low, table$conf.high),
    mean(loss) * exp(c(-1, 1) * reach + c(0, reach^2))
  )
  z <- qnorm(0.975)
  expect_equal(t_interval(0.5, 0.1, Inf, 0.95, 0:1), plogis(c(-z, z) * 0.4))
  expect_equal(t_interval(0, 1, Inf, 0.95, c(-Inf, 1)), 1 - exp(c(z, -z)))
  expect_equal(t_interval(-0.1, 1, Inf, 0.95, c(0, Inf)), c(0, z))
})
