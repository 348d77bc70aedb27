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

# The change in `estimates(row_weights)` per relative change in a row's weight.
numerical_influence <- function(estimates, amount, rows, step = 1e-4) {
  t(vapply(
    rows,
    function(i) {
      at <- function(factor) {
        estimates(cbind(replace(amount, i, amount[i] * factor)))
      }
      (at(1 + step) - at(1 - step)) / (2 * step)
    },
    estimates(cbind(amount))
  ))
}

expect_influence <- function(
  model,
  data,
  outcome,
  metrics,
  normalize = TRUE,
  trim = NULL,
  outcome_model = NULL
) {
  settings <- c(
    check_settings("logistic", FALSE, trim, "fail", 1),
    list(
      adjust = ~ age + sex,
      outcome = outcome,
      metrics = check_metrics(metrics),
      estimator = all_estimators,
      normalize = normalize,
      outcome_model = outcome_model
    )
  )
  evaluation <- prepare_evaluation(as_predictor(model), data, settings)
  weighting <- quietly(weigh_sample(
    evaluation$sample,
    evaluation$adjust,
    settings
  ))
  plan <- new_plan(weighting, evaluation$outcome_model, settings)
  state <- function(amount) {
    fit_nuisances(plan, plan$sample$rows$prediction, amount)
  }
  amount <- row_weights(plan$sample)
  rows <- c(1:3, which.max(plan$sample$frame$age), length(amount) - 0:2)
  numerical <- numerical_influence(
    function(amount) drop(pipeline_values(state(amount))),
    amount,
    rows
  )
  analytic <- pipeline_influence(state(cbind(amount)))[rows, ]
  testthat::expect_lt(
    max(abs(analytic - numerical)) / max(abs(numerical)),
    1e-7
  )
}

test_that("influence is the derivative: each metric, estimator and design", {
  s <- study(150)
  s$source$score <- fixed_score(s$source)
  s$source$risk <- fixed_risk(s$source)
  s$target[c("score", "risk")] <- NA
  signed <- metric_loss(function(y, prediction) y - prediction)
  continuous <- list("mse", "mae", "r_squared", signed)
  binary <- c(as.list(names(metric_registry())), list(signed))
  for (data in designs(s)) {
    for (normalize in c(TRUE, FALSE)) {
      expect_influence(fixed_score, data, "y", continuous, normalize)
      expect_influence(fixed_risk, data, "died", binary, normalize)
    }
    expect_influence("score", data, "y", continuous)
    expect_influence("risk", data, "died", binary)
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
        column <- trainer$fit(multipliers)$columns[[1]]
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
  reach <- qt(0.95, sum(u^2)^2 / sum(u^4)) * sqrt(sum(u^2))
  table <- analyse(s$source, s$target, estimator = "naive", level = 0.9)
  expect_equal(
    c(table$conf.low, table$conf.high),
    mean(loss) * exp(c(-1, 1) * reach / mean(loss))
  )
  z <- qnorm(0.975)
  expect_equal(t_interval(0.5, 0.1, Inf, 0.95, 0:1), plogis(c(-z, z) * 0.4))
  expect_equal(t_interval(0, 1, Inf, 0.95, c(-Inf, 1)), 1 - exp(c(z, -z)))
  expect_equal(t_interval(-0.1, 1, Inf, 0.95, c(0, Inf)), c(0, z))
})
