paper_glm <- function(s) {
  glm(
    died ~ I(age - 60) * sex + region + offset(log(time)),
    binomial,
    s$training
  )
}

test_that("a published equation is the glm that it was copied from", {
  s <- study()
  fit <- paper_glm(s)
  model <- published_model(formula(fit), rev(coef(fit)), "logit")
  expect_equal(
    predict(model, s$target),
    unname(predict(fit, s$target, "response"))
  )
  expect_equal(
    predict(model, s$target[1, ], "link"),
    unname(predict(fit, s$target[1, ]))
  )
  judge <- function(x, source) {
    tidy(quietly(transport_performance(x, source, s$target)))
  }
  expect_equal(judge(model, s$source), judge(fit, s$source))
  # It is not refitted, even in the rows that its coefficients came from.
  own <- quietly(transport_mse(
    model,
    s$training,
    s$target,
    estimator = "naive"
  ))
  expect_equal(unname(coef(own)), mean(residuals(fit, "response")^2))
  expect_match(printed(model), "regionnorth")
})

test_that("a published Cox model and a points table give hand-worked risks", {
  people <- data.frame(age = c(60, 70), smoker = c(FALSE, TRUE))
  cox <- published_model(
    Surv(time, status) ~ age + smoker,
    c("(Intercept)" = -3, age = 0.05, smoker = 0.5),
    "cox",
    c("5" = 0.9, "10" = 0.8)
  )
  expect_equal(predict(cox, people, horizon = 10), 1 - 0.8^exp(0:1))
  expect_refusal(predict(cox, people), "argument", "5, 10")
  expect_refusal(predict(cox, people, horizon = 7), "argument", "5, 10")
  table <- data.frame(points = 0:3, risk = c(0.01, 0.05, 0.1, 0.4))
  points <- function(table) {
    published_model(
      died ~ I(age >= 65) + smoker,
      c("I(age >= 65)" = 2, smoker = 1),
      table
    )
  }
  expect_equal(predict(points(table), people), c(0.01, 0.4))
  expect_refusal(
    predict(points(table[-4, ]), people),
    "prediction",
    "score of 3"
  )
})

test_that("a misspelt coefficient is never taken for 0", {
  people <- data.frame(age = 1:3, sex = c("f", "m", "m"))
  model <- function(...) published_model(y ~ age + sex, c(...), "identity")
  expect_refusal(model(Age = 1, sexm = 1), "argument", "Age")
  expect_refusal(model(age = 1), "argument", "sex")
  expect_refusal(predict(model(age = 1, sexmale = 1), people), "level")
  expect_refusal(predict(model(age = 1, sex = 1), people), "level")
  expect_refusal(predict(model(age2 = 1, sexm = 1), people), "column")
  expect_equal(predict(model(age = 1, sex_M = 10), people), c(1, 12, 13))
})

test_that("labels are matched exactly, and terms one for one", {
  model <- function(formula, ...) published_model(formula, c(...), "identity")
  expect_equal(predict(model(y ~ er, "erER+" = 1), data.frame(er = "ER-")), 0)
  expect_equal(
    predict(model(y ~ b, "b>50" = 2, "b<50" = 4), data.frame(b = ">50")),
    2
  )
  grades <- data.frame(g = c("low", "high"))
  expect_refusal(predict(model(y ~ g, glow = 0, ghgih = 2), grades), "level")
  expect_refusal(model(y ~ age * sex, age = 1, sexm = 1), "argument", "age:sex")
  expect_refusal(
    model(y ~ age + sex, age = 1, sexm = 1, "age:sexm" = 1),
    "argument"
  )
  expect_refusal(model(y ~ scale(age), "scale(age)" = 1), "term")
  typed <- model(y ~ I(age - 60) + `my bmi`, "I(age-60)" = 1, "`my bmi`" = 2)
  expect_equal(
    predict(typed, data.frame(age = 61, `my bmi` = 2, check.names = FALSE)),
    5
  )
})
