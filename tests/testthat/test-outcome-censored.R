skip_if_not_installed("survival")
Surv <- survival::Surv # nolint: object_name_linter.
strata <- survival::strata
pspline <- survival::pspline

test_that("censoring weights are those worked by hand", {
  # One of five at risk is lost at 2, after that time's event; one of three at
  # 4.
  source <- data.frame(
    years = c(1, 2, 2, 3, 4, 5, 6),
    status = c(1, 1, 0, 1, 0, 0, 1),
    age = 50 + 1:7
  )
  result <- quietly(by_five_years(source, source, "brier", censoring = ~1))
  k <- c(1, 1, 0, 5 / 4, 0, 15 / 8, 15 / 8)
  loss <- (c(1, 1, 0, 1, 0, 0, 0) - five_year_risk(source))^2
  expect_equal(tidy(result)$estimate[2:3], rep(mean(k * loss), 2))
  expect_match(printed(result), "3 events, 2 lost before the horizon")
})

# The figures are from Score() in riskRegression 2022.11.28, with times = 5. Its
# current version cannot be installed on R 4.2.
test_that("Brier score and AUC equal riskRegression's", {
  s <- survival_study()$source
  ours <- function(table, ...) {
    coef(by_five_years(
      table,
      table,
      estimator = "weighting",
      normalize = FALSE,
      ...
    ))
  }
  tied <- transform(s, years = ceiling(years * 3) / 3 - 0.1)
  expect_equal(
    ours(tied, censoring = ~1),
    c(brier = 0.2088291197606, auc = 0.7306376638486),
    tolerance = 1e-9
  )
  # Losses after the horizon are no part of our censoring model, so Score() was
  # given them as events.
  expect_equal(
    ours(s, censoring = ~ age + bmi),
    c(brier = 0.2113634231448, auc = 0.7219102371295),
    tolerance = 1e-6
  )
})

test_that("without losses, a censored outcome is the binary one", {
  s <- survival_study()
  s$source$status <- 1
  s$source$event <- s$source$years <= 5
  binary <- transport_performance(
    five_year_risk,
    s$source,
    s$target,
    adjust = ~age,
    outcome = "event",
    threshold = 0.4
  )
  expect_equal(
    tidy(by_five_years(s$source, s$target, NULL, threshold = 0.4)),
    tidy(binary)
  )
  # Follow-up that stops at the horizon loses nobody either.
  stopped <- transform(s$source, status = event, years = pmin(years, 5))
  expect_equal(
    tidy(by_five_years(stopped, s$target, NULL, threshold = 0.4)),
    tidy(binary)
  )
})

test_that("influence allows for the censoring model", {
  s <- lapply(survival_study(150), transform, years = round(years, 1))
  cohort <- rbind(cbind(s$source, s = TRUE), cbind(s$target, s = FALSE))
  metrics <- c("brier", "auc", "calibration_slope", "net_benefit", "oe_ratio")
  for (data in list(
    transport_data(s$source, s$target, "time"),
    transport_cohort(cohort, "s")
  )) {
    for (censoring in c(~1, ~ age + region)) {
      result <- by_five_years(NULL, NULL, data = data, censoring = censoring)
      expect_derivatives(
        restore_plan(
          result,
          stored_weighting(result, 1L),
          expand_metrics(check_metrics(metrics), 0.4),
          all_estimators,
          1L
        )
      )
    }
  }
})

test_that("an established model's risks are the survival package's", {
  s <- survival_study()
  judged <- function(model) {
    augment(quietly(transport_mse(
      model,
      s$source,
      s$target,
      horizon = 5
    )))$.prediction
  }
  tied <- transform(s$training, years = ceiling(years * 2) / 2)
  for (terms in c(
    "age + sex",
    "age + strata(sex, region)",
    "pspline(age) + sex"
  )) {
    cox <- survival::coxph(
      reformulate(terms, quote(Surv(years, status))),
      tied,
      model = TRUE
    )
    at_five <- transform(s$source, years = 5)
    expect_equal(
      judged(cox),
      unname(1 - exp(-predict(cox, at_five, "expected")))
    )
  }
  weibull <- survival::survreg(Surv(years, status) ~ age + sex, s$training)
  expect_equal(
    judged(weibull),
    unname(pweibull(5, 1 / weibull$scale, predict(weibull, s$source)))
  )
})

test_that("a tailored Cox model is coxph() with the weights", {
  s <- survival_study()
  formula <- Surv(years, status) ~ age + sex
  fit <- transport_model(formula, s$source, s$target, horizon = 5, tailor = 1)
  s$source$w <- hand_odds(s$source, s$target, ~ age + sex)
  cox <- survival::coxph(formula, s$source, weights = w, model = TRUE)
  expect_equal(coef(fit), coef(cox))
  for (time in c(2, 5)) {
    curve <- summary(survival::survfit(cox, s$target[1:3, ]), times = time)
    expect_equal(
      predict(fit, s$target[1:3, ], horizon = time),
      1 - as.vector(curve$surv)
    )
  }
  robust <- survival::coxph(formula, s$source, robust = TRUE)
  expect_equal(vcov(fit, tailored = FALSE), vcov(robust), tolerance = 1e-6)
  expect_equal(predict(transport_strip(fit), s$target), predict(fit, s$target))
  expect_match(printed(fit), "Tailoring: .*Brier score")

  fit <- quietly(transport_model(
    formula,
    s$source[1:40, ],
    s$target[1:20, ],
    horizon = 5
  ))
  trainer <- tailored_trainer(fit, 1L)
  numerical <- numerical_influence(
    \(x) trainer$fit(x)[[1]]$centered[-1],
    rep(1, 60),
    1:60
  )
  expect_equal(unname(vcov(fit)), crossprod(numerical), tolerance = 1e-4)
})

test_that("a Cox model is cross-validated on its own rows, at any horizon", {
  s <- survival_study()
  formula <- Surv(years, status) ~ age + sex
  cox <- survival::coxph(formula, s$source, model = TRUE)
  own <- transport_model(formula, s$source, s$target, tailor = 0)
  run <- function(model) {
    seeded(transport_mse(model, s$source, s$target, horizon = 3))
  }
  expect_equal(run(cox)$validation$scheme, "cv")
  expect_equal(tidy(run(cox)), tidy(run(own)), tolerance = 1e-6)
  expect_refusal(transport_mse(own), "argument", "horizon")
  expect_refusal(run(survival::survreg(formula, s$source)), "validation")
})

test_that("censoring works in every verb", {
  s <- survival_study()
  formula <- Surv(years, status) ~ age + sex
  seeded({
    comparison <- transport_compare(
      list(cox = formula, logistic = plain_learner(), score = five_year_risk),
      s$source,
      s$target,
      formula = formula,
      adjust = ~ age + sex,
      horizon = 5,
      folds = 3
    )
    result <- comparison$models$cox
    resampled <- by_five_years(s$source, s$target, inference = "bootstrap")
  })
  expect_equal(
    unname(coef(comparison)),
    rep(coef(result)[[1]], 3),
    tolerance = 0.1
  )
  expect_equal(transport_modifiers(result)$errors$target, coef(result)[[1]])
  expect_equal(
    subset(tidy(transport_tilt(result, 0)), metric == "mse")$estimate,
    coef(result)[[1]]
  )
  benefit <- tidy(transport_curve(resampled, "decision", at = 0.4))
  direct <- by_five_years(s$source, s$target, "net_benefit", threshold = 0.4)
  expect_equal(benefit$estimate[1], coef(direct)[[1]])
  expect_equal(
    tidy(resampled)$std.error,
    tidy(by_five_years(s$source, s$target))$std.error,
    tolerance = 0.1
  )
})

test_that("what cannot be handled is refused", {
  s <- survival_study()
  run <- function(outcome, horizon = 5, ...) {
    analyse(
      s$source,
      s$target,
      ~age,
      outcome,
      five_year_risk,
      horizon = horizon,
      ...
    )
  }
  expect_refusal(
    run(~ Surv(years, status), 500),
    "outcome",
    "beyond the longest"
  )
  expect_refusal(run(~ Surv(years, status), NULL), "argument", "horizon")
  expect_refusal(run("died"), "argument", "Surv")
  expect_refusal(
    run(~ Surv(years, status + died), na_action = "omit"),
    "outcome",
    "factor(status)"
  )
  expect_equal(run(~ Surv(years, factor(status))), run(~ Surv(years, status)))
  expect_equal(
    run(~ Surv(0 * years, years, status)),
    run(~ Surv(years, status))
  )
  expect_refusal(
    run(~ Surv(years, years + 1, type = "interval2")),
    "outcome",
    "Interval"
  )
  expect_refusal(run(~ Surv(years - 1, status)), "outcome", "negative")
  expect_equal(run(~ Surv(years, status + 1)), run(~ Surv(years, status)))
  expect_refusal(
    transport_model(
      Surv(years, status) ~ age + strata(sex),
      s$source,
      s$target
    ),
    "term"
  )
  states <- survival::coxph(
    Surv(years, factor(status + died)) ~ age,
    s$training,
    id = 1:300
  )
  expect_refusal(
    transport_mse(states, s$source, s$target, horizon = 5),
    "outcome",
    "`event`"
  )
  early <- subset(s$training, years < 2)
  short <- survival::coxph(Surv(years, status) ~ age, early)
  expect_refusal(
    transport_mse(short, s$source, s$target, horizon = 5),
    "outcome",
    "training"
  )
})

test_that("a group that is never followed to the horizon is a warning", {
  s <- survival_study()
  recent <- s$source$sex == "male"
  s$source$status[recent & s$source$years > s$source$time] <- 0
  s$source$years[recent] <- pmin(s$source$years, s$source$time)[recent]
  expect_warning(
    by_five_years(s$source, s$target, "brier", adjust = ~ age + sex),
    class = "transportpred_warning_censoring"
  )
})

test_that("neither the time nor the status can be a covariate", {
  s <- survival_study()
  run <- function(target = s$target, ...) by_five_years(s$source, target, ...)
  expect_refusal(run(adjust = ~ age + status), "argument", "uses the outcome")
  expect_refusal(run(by = ~status), "argument", "`by` uses the outcome")
  expect_refusal(run(censoring = ~years), "argument", "uses the outcome")
  table <- target_summary(100, c(age = 58, years = 4))
  expect_refusal(run(table, adjust = NULL), "argument", "uses the outcome")
  expect_refusal(
    transport_model(Surv(years, status) ~ years, s$source, s$target),
    "argument"
  )
  # Age at entry is a covariate, though the time is made from it.
  s$source$exit <- s$source$age + s$source$years
  expect_equal(
    coef(transport_model(Surv(exit - age, status) ~ age, s$source, s$target)),
    coef(transport_model(Surv(years, status) ~ age, s$source, s$target))
  )
})

test_that("a model's rows are not trusted to have stayed as they were", {
  s <- survival_study()
  rows <- s$source
  run <- function(model) transport_mse(model, s$source, s$target, horizon = 5)
  plain <- survival::coxph(Surv(years, status) ~ age, rows)
  expect_equal(run(plain)$validation$scheme, "cv")
  rows$age <- rev(rows$age)
  expect_refusal(run(plain), "prediction", "model = TRUE")
  stratified <- survival::coxph(
    Surv(years, status) ~ age + strata(sex),
    s$training
  )
  expect_refusal(run(stratified), "prediction", "model = TRUE")
})

test_that("survival for risk, and days for years, are warned of", {
  s <- survival_study()
  survival <- function(newdata) 1 - five_year_risk(newdata)
  expect_warning(
    analyse(
      s$source,
      s$target,
      ~age,
      ~ Surv(years, status),
      survival,
      horizon = 5
    ),
    "one minus"
  )
  months <- survival::survreg(
    Surv(years, status) ~ age,
    transform(s$training, years = 12 * years)
  )
  expect_warning(
    transport_mse(months, s$source, s$target, horizon = 5),
    "unit of time"
  )
})

test_that("the censoring model has the predictors that the target lacks", {
  s <- survival_study()
  cox <- survival::coxph(Surv(years, status) ~ age + sex, s$training)
  run <- function(...) {
    tidy(transport_mse(
      cox,
      s$source,
      s$target["sex"],
      adjust = ~sex,
      horizon = 5,
      ...
    ))
  }
  expect_equal(run(), run(censoring = ~ age + sex))
})
