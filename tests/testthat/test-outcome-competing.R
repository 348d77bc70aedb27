skip_if_not_installed("survival")

# Relapse (1) competes with death (2). Loss to follow-up rises with age.
followed <- function(n = 300) {
  withr::local_seed(2)
  lapply(study(n), function(people) {
    n <- nrow(people)
    z <- (people$age - 55) / 10
    times <- cbind(
      rexp(n, 0.3 * exp(z / 2)),
      rexp(n, 0.4 * exp(z)),
      rexp(n, 0.3)
    )
    people$time <- apply(times, 1, min)
    people$state <- max.col(-times, "first") - 1
    people$entry <- ifelse(runif(n) < 0.5, 0, runif(n, 0, 1.3))
    people
  })
}

judge_times <- function(
  source,
  target = NULL,
  ...,
  outcome = ~ Surv(time, factor(state)),
  event = 1,
  horizon = 1,
  model = fixed_risk
) {
  transport_performance(
    model,
    source,
    target,
    ...,
    outcome = outcome,
    event = event,
    horizon = horizon
  )
}

test_that("a competing event is a non-event, as in Aalen-Johansen", {
  s <- followed()
  curve <- summary(
    survival::survfit(survival::Surv(time, factor(state)) ~ 1, s$source),
    1
  )
  for (event in 1:2) {
    result <- judge_times(
      s$source,
      metrics = "observed_risk",
      event = event,
      censoring = ~1
    )
    expect_equal(coef(result)[[1]], unname(curve$pstate[, event + 1]))
  }
  expect_match(printed(result), "event: 2 by time 1; competing: 1")
})

test_that("a status that would be misread is refused, with the way out", {
  s <- followed()
  expect_refusal(
    judge_times(s$source, outcome = ~ Surv(time, state)),
    "outcome",
    "factor(status)"
  )
  expect_refusal(judge_times(s$source, event = NULL), "outcome", "`event`")
  expect_refusal(
    judge_times(s$source, outcome = ~ Surv(time, factor(state, 2:0))),
    "outcome",
    "first level"
  )
  expect_message(
    judge_times(s$source, outcome = ~ Surv(time, state == 1), event = NULL),
    "forestalls"
  )
})

test_that("late entry gives the Kaplan-Meier estimate for late entry", {
  s <- followed(600)
  seen <- s$source[s$source$entry < s$source$time, ]
  result <- judge_times(
    seen,
    metrics = "observed_risk",
    outcome = ~ Surv(entry, time, state > 0),
    event = NULL,
    censoring = ~1
  )
  curve <- summary(
    survival::survfit(survival::Surv(entry, time, state > 0) ~ 1, seen),
    1
  )
  expect_equal(coef(result)[[1]], 1 - curve$surv)
  expect_equal(tidy(result)$std.error, curve$std.err, tolerance = 0.02)

  model <- survival::coxph(
    survival::Surv(entry, time, state > 0) ~ age,
    seen,
    model = TRUE
  )
  risks <- 1 - c(summary(survival::survfit(model, s$target[1:3, ]), 1)$surv)
  expect_equal(model_predict(model, s$target[1:3, ], horizon = 1), risks)
  expect_match(
    printed(quietly(transport_mse(
      model,
      seen,
      s$target,
      horizon = 1,
      folds = 3
    ))),
    "3-fold.*late entry"
  )
  expect_refusal(
    transport_model(
      Surv(entry, time, state > 0) ~ age,
      seen,
      s$target,
      horizon = 1
    ),
    "outcome",
    "late entry"
  )

  split <- transform(s$source[rep(1:100, each = 2), ], start = c(0, 0.001))
  split[split$start == 0, c("time", "died")] <- list(0.001, 0)
  split <- split[split$time > split$start, ]
  expect_refusal(
    judge_times(split, outcome = ~ Surv(start, time, died), event = NULL),
    "outcome",
    "one row a person"
  )
})

test_that("influence is the derivative, for each kind of time and of loss", {
  s <- followed(200)
  s$source$entry <- s$source$entry * s$source$time / 1.4
  outcomes <- list(
    ~ Surv(time, state > 0),
    ~ Surv(time, factor(state)),
    ~ Surv(entry, time, factor(state))
  )
  for (outcome in outcomes) {
    for (censoring in list(~1, ~age)) {
      x <- quietly(judge_times(
        s$source,
        s$target,
        "brier",
        adjust = ~age,
        outcome = outcome,
        censoring = censoring
      ))
      plan <- function(metrics, estimator) {
        metrics <- expand_metrics(check_metrics(metrics))
        restore_plan(x, stored_weighting(x, 1L), metrics, estimator, 1L)
      }
      expect_derivatives(plan(
        c("c_index", "cox_slope"),
        c("weighting", "naive")
      ))
      expect_derivatives(plan(c("auc", "ici", "oe_ratio"), "doubly_robust"))
    }
  }
})

test_that("with nobody lost, the C index counts the pairs", {
  s <- followed()
  people <- s$source[s$source$state > 0, ]
  time <- ifelse(people$state == 1 & people$time <= 1, people$time, Inf)
  pairs <- outer(time, time, `<`)
  expect_equal(
    coef(judge_times(
      people,
      metrics = "c_index",
      outcome = ~ Surv(time, factor(state, 0:2))
    ))[[1]],
    mean(outer(people$age, people$age, `>`)[pairs])
  )
  expect_refusal(
    judge_times(
      s$source,
      s$target,
      "c_index",
      adjust = ~age,
      estimator = "doubly_robust"
    ),
    "argument",
    "weighting"
  )
  expect_refusal(
    transport_performance(
      fixed_risk,
      s$source,
      metrics = "c_index",
      outcome = "died"
    ),
    "outcome",
    "auc"
  )
})

test_that("several horizons are each what they are alone, and covary", {
  s <- followed()
  by_time <- function(d, horizon) 1 - (1 - fixed_risk(d))^horizon
  judge <- \(horizon, metrics = "brier", ...) {
    judge_times(
      s$source,
      s$target,
      metrics,
      adjust = ~age,
      model = by_time,
      horizon = horizon,
      ...
    )
  }
  times <- c(0.4, 0.6, 0.8, 1, 1.4)
  result <- judge(times, "integrated_brier")
  table <- tidy(result)
  expect_equal(
    table[table$horizon == 0.6, -3],
    tidy(judge(0.6)),
    ignore_attr = TRUE
  )
  shares <- c(0.3, 0.2, 0.2, 0.3, 0.2) / 1.4
  expect_equal(
    coef(result)[["integrated_brier@t1.4"]],
    sum(shares * coef(result)[1:5])
  )
  expect_equal(
    vcov(result)[6, 6],
    drop(shares %*% vcov(result)[1:5, 1:5] %*% shares)
  )
  expect_message(curve <- transport_curve(result, at = 0.3), "last horizon")
  expect_equal(tidy(curve), tidy(transport_curve(judge(1.4), at = 0.3)))
  expect_null(transport_strip(result)$horizons[[1]]$weighting$study)

  expect_refusal(judge(1, "integrated_brier"), "argument", "5 or more")
  expect_refusal(judge(10:14 / 10, "integrated_brier"), "argument", "no step")
  expect_refusal(
    judge_times(s$source, horizon = 1:2),
    "argument",
    "function(newdata, horizon)"
  )
})

test_that("competing risks are fitted under censoring weights", {
  s <- followed()
  fit <- transport_model(
    Surv(time, factor(state)) ~ age,
    s$source,
    event = 1,
    horizon = 1,
    censoring = ~1
  )
  lost <- s$source$state == 0 & s$source$time < 1
  staying <- survival::survfit(survival::Surv(time, lost) ~ 1, s$source)
  w <- (1 - lost) /
    stepfun(staying$time, c(1, staying$surv))(pmin(s$source$time, 1) - 1e-9)
  expect_equal(
    coef(fit),
    coef(exact_glm(state == 1 & time <= 1 ~ age, s$source, quasibinomial(), w))
  )
})

test_that("a predicted risk's interval is survfit()'s, or the sandwich's", {
  s <- followed(1500)
  new <- data.frame(age = c(45, 65))
  fit <- transport_model(Surv(time, state > 0) ~ age, s$source)
  curve <- summary(
    survival::survfit(
      survival::coxph(survival::Surv(time, state > 0) ~ age, s$source),
      new,
      conf.type = "log-log"
    ),
    1
  )
  expect_equal(
    unname(predict(fit, new, horizon = 1, interval = "confidence")),
    1 - cbind(c(curve$surv), c(curve$upper), c(curve$lower)),
    tolerance = 0.01
  )

  fit <- transport_model(died ~ age, s$source, s$target)
  x <- cbind(1, new$age)
  reach <- qt(0.975, median(fit$tailored$df)) *
    sqrt(diag(x %*% vcov(fit) %*% t(x)))
  expect_equal(
    predict(fit, new, interval = "confidence")[, "upr"],
    plogis(predict(fit, new, "link") + reach)
  )
})

test_that("entry that depends on a covariate is allowed for", {
  withr::local_seed(1)
  people <- data.frame(x = rnorm(12000))
  risk <- function(d) -expm1(-0.75 * exp(0.8 * d$x))
  people$time <- pmin(rexp(12000, 0.75 * exp(0.8 * people$x)), 2)
  # Those at low risk are mostly followed from the start.
  people$entry <- runif(12000, 0, 1.3) * (runif(12000) < plogis(2 * people$x))
  lost <- people$entry + rexp(12000, 0.5)
  people$died <- people$time < pmin(lost, 2)
  people$time <- pmin(people$time, lost)
  judge <- function(censoring, adjust = ~x) {
    tidy(
      conf.level = 0.999,
      quietly(judge_times(
        people[people$entry < people$time, ],
        metrics = "observed_risk",
        model = risk,
        outcome = ~ Surv(entry, time, died),
        event = NULL,
        adjust = adjust,
        censoring = censoring
      ))
    )
  }
  truth <- mean(risk(people))
  expect_true(judge(NULL)$conf.low < truth && truth < judge(NULL)$conf.high)
  expect_lt(judge(~1)$conf.high, truth)
  expect_refusal(judge(NULL, NULL), "argument", "time of entry")
})

test_that("a kind of person who is never seen early is refused", {
  people <- followed(600)$source
  people$prevalent <- seq_len(600) %% 2
  people$entry <- people$prevalent * (0.5 + people$entry / 4)
  expect_refusal(
    judge_times(
      people[people$entry < people$time, ],
      outcome = ~ Surv(entry, time, died),
      event = NULL,
      censoring = ~prevalent
    ),
    "outcome",
    "early risk is unknown"
  )
})
