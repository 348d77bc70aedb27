test_that("the generics say how a known class is read", {
  s <- study()
  knots <- c(50, 60)
  fit <- glm(died ~ splines::ns(age, knots = knots) + sex, binomial, s$training)
  expect_equal(
    model_predict(fit, s$source),
    unname(predict(fit, s$source, "response"))
  )
  expect_equal(model_inputs(fit), c("age", "sex"))
  expect_equal(model_outcome(fit)$formula[[2]], quote(died))
  expect_equal(model_outcome(fit)$classes, c("0", "1"))
  expect_equal(
    model_training_rows(fit),
    list(outcome = s$training$died, prediction = unname(fitted(fit)))
  )
  expect_equal(model_equation(fit)$coefficients, coef(fit))
})

# A logistic model under another name, whose predict() gives the logit.
wrapped <- function(rows) {
  structure(
    list(fit = glm(died ~ age + sex, binomial, rows), rows = rows),
    class = "toy_wrapped"
  )
}
.S3method("model_predict", "toy_wrapped", function(model, newdata, ...) {
  plogis(predict(model$fit, newdata))
})
.S3method("model_inputs", "toy_wrapped", \(model, ...) c("age", "sex"))
.S3method("model_outcome", "toy_wrapped", \(model, ...) list(formula = ~died))
.S3method("model_training_rows", "toy_wrapped", function(model, ...) {
  data.frame(outcome = model$rows$died, prediction = fitted(model$fit))
})

test_that("a class with methods is judged as the model that it wraps", {
  s <- study()
  model <- wrapped(s$training)
  expect_equal(
    tidy(transport_performance(model, s$source, s$target)),
    tidy(transport_performance(model$fit, s$source, s$target))
  )
  expect_refusal(
    transport_mse(model, s$training, s$target),
    "validation",
    "model_refit"
  )

  .S3method("model_refit", "toy_refitted", \(model, rows, ...) {
    wrapped(model$rows[rows, ])
  })
  class(model) <- c("toy_refitted", class(model))
  judge <- \(x) {
    withr::with_seed(1, tidy(transport_mse(x, s$training, s$target, folds = 3)))
  }
  expect_equal(judge(model), judge(model$fit), tolerance = 1e-6)
})

test_that("a method replaces what is known of a parent class", {
  s <- study()
  fit <- lm(y ~ age, s$training)
  class(fit) <- c("toy_shifted", "lm")
  .S3method("model_predict", "toy_shifted", \(model, newdata, ...) {
    fixed_score(newdata)
  })
  expect_equal(
    analyse(s$source, s$target, model = fit),
    analyse(s$source, s$target)
  )

  .S3method("model_inputs", "toy_shifted", \(model, ...) ~age)
  expect_refusal(
    analyse(s$source, s$target, model = fit),
    "prediction",
    "model_inputs"
  )
})
