test_that("an unknown class is refused where it could mean two things", {
  s <- study()
  .S3method("predict", "mystery", function(object, newdata, ...) {
    fixed_risk(newdata)
  })
  mystery <- function(formula) {
    structure(list(formula = formula), class = "mystery")
  }
  judge <- function(model, ...) {
    coef(quietly(transport_mse(model, s$source, s$target, ...)))
  }
  expect_equal(
    judge(mystery(died ~ age)),
    judge(fixed_risk, outcome = "died", adjust = ~age)
  )
  s$source$state <- ifelse(s$source$died == 1, "a", "b")
  expect_refusal(
    judge(mystery(state ~ age), event = "a"),
    "prediction",
    "which class"
  )
  expect_refusal(
    judge(mystery(died ~ age + offset(time))),
    "prediction",
    "offset"
  )
})

test_that("a fit too good to be true is questioned, and a good one is not", {
  s <- study(600)
  judge <- function(risk) {
    s$source$risk <- risk
    transport_mse("risk", s$source, s$target, adjust = ~age, outcome = "died")
  }
  remembered <- 0.3 * s$source$died + runif(600, 0.2, 0.55)
  expect_warning(judge(remembered), class = "transportpred_warning_validation")
  sharp <- plogis(rnorm(600, sd = 6))
  s$source$died <- rbinom(600, 1, sharp)
  expect_no_warning(judge(sharp))
})

test_that("hard classes have no AUC", {
  s <- study()
  classes <- function(d) as.double(d$age > 60)
  expect_warning(
    result <- transport_performance(
      classes,
      s$source,
      s$target,
      "auc",
      adjust = ~ I(age > 60),
      outcome = "died",
      balance_prediction = FALSE
    ),
    "classes of 0 and 1"
  )
  expect_true(is.na(coef(result)))
})

test_that("Cox models give survfit()'s risks, with entered coefficients too", {
  s <- study()
  train <- transform(
    s$training,
    time = rweibull(300, ifelse(sex == "male", 4, 0.5))
  )
  judged <- function(model, source) {
    augment(quietly(transport_mse(
      model,
      source,
      s$target,
      horizon = 0.5,
      estimator = "naive"
    )))$.prediction
  }
  own <- function(model, d) {
    1 - c(summary(survival::survfit(model, d), times = 0.5)$surv)
  }
  model <- survival::coxph(
    survival::Surv(time, died) ~ age + survival::strata(sex),
    train,
    model = TRUE
  )
  expect_equal(judged(model, s$source), own(model, s$source))
  entered <- survival::coxph(
    survival::Surv(time, died) ~ age,
    train,
    init = 0.07,
    iter.max = 0,
    model = TRUE
  )
  expect_equal(judged(entered, train), own(entered, train))
})
