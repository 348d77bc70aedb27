# Spellings and codes that would silently change what a column means.

test_that("a model or a term sees the labels that it was written for", {
  s <- study()
  wanted <- "male"
  codes <- list(man = "male")
  models <- list(
    glm(died ~ age + I(sex == "male"), binomial, s$training),
    lm(died ~ age + I(sex == wanted), s$training),
    function(d) plogis(d$age / 50 - 2 + (d$sex %in% wanted)),
    function(d, man = "male") plogis(d$age / 50 - 2 + (d$sex == man)),
    function(d) plogis(d$age / 50 - 2 + (d$sex == codes$man)),
    function(d) plogis(d$age / 50 - 2 + grepl("^male", d$sex)),
    function(d) plogis(d$age / 50 - 2 + c(female = 0, male = 1)[d$sex])
  )
  loud <- lapply(s, transform, sex = toupper(sex))
  for (model in models) {
    run <- \(source, target) {
      quietly(analyse(source, target, ~ age + sex, "died", model))
    }
    expected <- run(s$source, s$target)
    expect_equal(run(loud$source, s$target), expected)
    expect_equal(run(s$source, loud$target), expected)
    expect_equal(run(loud$source, loud$target), expected)
  }
  fit <- \(source) coef(transport_model(y ~ I(sex == "male"), source, s$target))
  expect_message(respelt <- fit(loud$source), "as the model or formula") |>
    quietly()
  expect_equal(respelt, fit(s$source))
})

test_that("code that names no label gets the spelling that it responds to", {
  s <- study()
  model <- function(d) plogis(d$age / 50 - 2 + startsWith(d$sex, "m"))
  run <- \(source) {
    quietly(analyse(source, s$target, ~ age + sex, "died", model))
  }
  expect_equal(run(transform(s$source, sex = toupper(sex))), run(s$source))
})

test_that("code that folds the case itself is left alone", {
  s <- lapply(study(), transform, sex = toupper(sex))
  expect_silent(
    fit <- transport_model(y ~ I(tolower(sex) == "male"), s$source, s$target)
  )
  expect_equal(fit$prototypes$sex, c("FEMALE", "MALE"))
})

test_that("terms that need different spellings are refused", {
  s <- study()
  expect_refusal(
    transport_model(
      y ~ I(sex == "male") + I(sex == "MALE"):age,
      s$source,
      s$target
    ),
    "level",
    "different spellings"
  )
})

test_that("a code for unknown is neither a time nor a non-event", {
  s <- survival_study()
  coded <- function(name, value) {
    s$source[[name]][1:6] <- value
    s$source
  }
  for (code in c(9999, 999, -1, -99)) {
    expect_refusal(
      by_five_years(coded("years", code), s$target),
      "outcome",
      "set it to NA"
    )
  }
  for (code in list(-1, 9, 99, "unknown")) {
    source <- coded("died", code)
    expect_refusal(
      analyse(source, s$target, ~age, "died", fixed_risk, event = 1),
      "outcome",
      "may stand for unknown"
    )
    expect_refusal(
      transport_model(died ~ age, source, s$target, event = 1),
      "outcome",
      "unknown"
    )
    expect_refusal(
      transport_accuracy(I(y > 0) ~ died, source, event = 1),
      "outcome",
      "unknown"
    )
    expect_refusal(
      transport_accuracy(died ~ I(y > 0), source, positive = 1),
      "outcome",
      "unknown"
    )
  }
  expect_warning(
    transport_mse(
      five_year_risk,
      coded("status", 9),
      s$target,
      adjust = ~age,
      outcome = ~ Surv(years, status == 1),
      horizon = 5
    ),
    "status holds 9"
  )
  expect_warning(
    transport_model(I(died == 1) ~ age, coded("died", -1), s$target),
    "died holds -1"
  )
  signs <- transform(s$source, died = 2 * died - 1)
  expect_equal(
    analyse(signs, s$target, ~age, "died", fixed_risk, event = 1),
    analyse(s$source, s$target, ~age, "died", fixed_risk)
  )
})

test_that("a factor whose second level is the non-event needs `event`", {
  s <- study()
  fit <- function(labels, ...) {
    source <- transform(s$source, died = factor(labels[2 - died]))
    coef(transport_model(died ~ age, source, s$target, ...))
  }
  expected <- coef(transport_model(died ~ age, s$source, s$target))
  for (labels in list(
    c("case", "control"),
    c("Died", "Survived"),
    c("diabetic", "non-diabetic"),
    c("MI", "no MI")
  )) {
    expect_refusal(fit(labels), "outcome", "not clear")
    expect_equal(fit(labels, event = labels[1]), expected)
  }
  expect_equal(fit(c("dead", "alive")), expected)
})

test_that("glmnet with no column to penalise is the plain fit", {
  skip_if_not_installed("glmnet")
  s <- study()
  for (formula in c(died ~ age, y ~ age + bmi)) {
    free <- c(age = 0, bmi = 0)[all.vars(formula)[-1]]
    expect_equal(
      coef(transport_model(
        formula,
        s$source,
        s$target,
        learner = learner_glmnet(penalty.factor = free)
      )),
      coef(transport_model(formula, s$source, s$target)),
      tolerance = 1e-5
    )
  }
})

test_that("a survey may have unequal probabilities or negative weights", {
  skip_if_not_installed("survey")
  s <- study()
  s$target$chance <- s$target$time / 50
  design <- \(pps) {
    survey::svydesign(~1, fpc = ~chance, data = s$target, pps = pps)
  }
  expect_equal(
    analyse(s$source, design(survey::HR())),
    analyse(s$source, design("brewer")),
    tolerance = 1e-4
  )
  plain <- survey::svydesign(~1, probs = ~chance, data = s$target)
  calibrated <- survey::calibrate(plain, ~ age + bmi, 1e4 * c(1, 52, 26))
  expect_lt(min(weights(calibrated)), 0)
  w <- weights(quietly(transport_weights(
    s$source,
    calibrated,
    ~ age + bmi,
    method = "entropy"
  )))
  expect_equal(
    colSums(w * s$source[c("age", "bmi")]) / sum(w),
    c(age = 52, bmi = 26)
  )
  # With the age alone to model it by, the target's mean is the design's.
  result <- quietly(transport_mse(
    \(d) 0 * d$age,
    transform(s$source, y = sqrt(age) * (1 + 1e-9 * y)),
    calibrated,
    outcome = "y",
    adjust = ~age,
    method = "entropy",
    estimator = "weighting"
  ))
  expect_equal(unname(coef(result)), 52)
  expect_lt(tidy(result)$std.error, 1e-6)
})
