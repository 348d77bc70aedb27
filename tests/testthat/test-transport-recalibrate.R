paper <- published_model(
  died ~ I(age - 55) + sex,
  c("(Intercept)" = -2.2, "I(age - 55)" = 0.06, sexmale = 0.4),
  "logit"
)

test_that("each update is the weighted glm(), and its equation predicts", {
  s <- study(600)
  s <- lapply(s, \(x) cbind(x, score = predict(paper, x, "link")))
  odds <- hand_odds(s$source, s$target, ~ age + sex)
  by_hand <- list(
    intercept = died ~ offset(score),
    slope = died ~ score,
    coefficients = died ~ age + sex
  )
  for (update in names(by_hand)) {
    fit <- transport_recalibrate(paper, s$source, s$target, update)
    expected <- unname(predict(
      exact_glm(by_hand[[update]], s$source, quasibinomial(), odds),
      s$training,
      "response"
    ))
    expect_equal(predict(fit, s$training), expected)
    written <- published_model(
      paper$formula,
      model_equation(fit)$coefficients,
      "logit"
    )
    expect_equal(predict(written, s$training), expected)
  }
  expect_equal(predict(unserialize(serialize(fit, NULL)), s$training), expected)
})

test_that("the update that is needed is supported, and is cross-validated", {
  s <- study(3000)
  # Not the stream that drew the covariates.
  withr::local_seed(2)
  supported <- function(risk) {
    s$source$died <- rbinom(3000, 1, risk)
    transport_recalibrate(paper, s$source)$supported
  }
  score <- predict(paper, s$source, "link")
  expect_equal(supported(plogis(score)), "none")
  expect_equal(supported(plogis(score + 1)), "intercept")
  expect_equal(supported(plogis(3 * score + 5)), "slope")
  expect_equal(
    supported(plogis(score + 2 * (s$source$sex == "female"))),
    "coefficients"
  )

  fit <- transport_recalibrate(paper, s$source, s$target)
  expect_match(printed(fit), "intercept updated.*Supported")
  expect_match(printed(transport_mse(fit)), "10-fold cross-validation")
})

test_that("a Cox model gets a new baseline, or a slope too", {
  skip_if_not_installed("survival")
  s <- study(400)
  cox <- published_model(
    Surv(time, died) ~ age,
    c(age = 0.05),
    "cox",
    c("1.6" = 0.99)
  )
  s <- lapply(s, \(x) cbind(x, score = 0.05 * x$age))
  by_hand <- list(intercept = ~ offset(score), slope = ~score)
  for (update in names(by_hand)) {
    fit <- transport_recalibrate(cox, s$source, update = update, horizon = 1.6)
    refit <- survival::coxph(
      update(by_hand[[update]], survival::Surv(time, died) ~ .),
      s$source,
      model = TRUE
    )
    slope <- c(coef(refit), 1)[[1]]
    risk <- exp(slope * s$source$score)
    events <- s$source$time[s$source$died == 1 & s$source$time <= 1.6]
    hazard <- sum(sapply(events, \(t) 1 / sum(risk[s$source$time >= t])))
    expected <- 1 - exp(-hazard * exp(slope * s$training$score))
    expect_equal(predict(fit, s$training), expected, tolerance = 1e-6)

    equation <- model_equation(fit)
    survival <- as.double(sub(
      ".* 1 - (\\S+) \\^ exp[(]sum[)].*",
      "\\1",
      equation$reading
    ))
    expect_equal(
      1 - survival^exp(equation$coefficients * s$training$age),
      expected,
      tolerance = 1e-4
    )
  }
})

test_that("a function or a column can be updated, but not in its own rows", {
  s <- study()
  s <- lapply(s, \(x) cbind(x, risk = fixed_risk(x)))
  update <- \(model, ...) {
    transport_recalibrate(
      model,
      s$source,
      s$target,
      ...,
      adjust = ~age,
      outcome = "died",
      tailor = 0
    )
  }
  expect_equal(
    predict(update(fixed_risk), s$training),
    predict(update("risk"), s$training)
  )
  expect_refusal(update(fixed_risk, "coefficients"), "argument", "no equation")
  expect_refusal(update(glm(died ~ age, binomial, s$source)), "validation")
})

test_that("an equation defines its bases, and the fit inside is not shared", {
  s <- study()
  model <- glm(died ~ scale(age) + offset(log(time)), binomial, s$training)
  fit <- transport_recalibrate(model, s$source)
  expect_match(
    printed(fit),
    sprintf("scale(age) is scale(age, center = %.15g", mean(s$training$age)),
    fixed = TRUE
  )
  expect_match(printed(fit), "includes offset(log(time))", fixed = TRUE)
  expect_refusal(transport_strip(fit), "argument", "training rows")
  shared <- transport_strip(transport_recalibrate(paper, s$source))
  expect_equal(
    predict(shared, s$target),
    predict(transport_recalibrate(paper, s$source), s$target)
  )
})
