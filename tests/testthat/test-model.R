# A model must give the same table as a column of its own predictions.
expect_as_column <- function(
  model,
  predictions,
  column,
  s,
  adjust = ~ age + sex,
  ...
) {
  s$source$p <- predictions(s$source)
  s$target$p <- predictions(s$target)
  testthat::expect_equal(
    tidy(transport_mse(model, s$source, s$target, ...)),
    analyse(s$source, s$target, adjust, column, "p")
  )
}

labelled_study <- function() {
  lapply(study(), function(table) {
    table$status <- factor(table$died, 0:1, c("alive", "dead"))
    table$sex <- factor(table$sex)
    table
  })
}

test_that("lm and glm are judged on the scale that they predict", {
  s <- labelled_study()
  s$source$log_cost <- log(s$source$cost)
  model <- lm(log(cost) ~ age + sex, s$training)
  expect_as_column(model, function(d) predict(model, d), "log_cost", s)
  expect_as_column(
    model,
    function(d) predict(model, d),
    "log_cost",
    s,
    outcome = "cost"
  )
  expect_refusal(
    transport_mse(model, s$source, s$target, outcome = "y"),
    "outcome",
    "log(cost)"
  )
  model <- glm(status ~ age + sex, binomial("probit"), s$training)
  expect_as_column(
    model,
    function(d) predict(model, d, type = "response"),
    "died",
    s
  )
  model <- glm(visits ~ age, poisson, s$training, offset = log(time))
  expect_as_column(
    model,
    function(d) predict(model, d, type = "response"),
    "visits",
    s,
    ~ age + time
  )
})

test_that("a gam works, and is refused on its own rows", {
  skip_if_not_installed("mgcv")
  s <- labelled_study()
  model <- mgcv::gam(status ~ s(age) + sex, binomial, s$training)
  expect_as_column(
    model,
    function(d) c(predict(model, d, type = "response")),
    "died",
    s
  )
  expect_refusal(transport_mse(model, s$training, s$target), "validation")
  expect_match(
    printed(transport_mse(
      model,
      s$training,
      s$target,
      validation = "apparent"
    )),
    "optimistic"
  )
})

test_that("a ranger forest works, and is refused on its own rows", {
  skip_if_not_installed("ranger")
  s <- labelled_study()
  model <- ranger::ranger(
    y ~ age + sex,
    s$training,
    num.trees = 30,
    num.threads = 1,
    seed = 1
  )
  expect_as_column(
    model,
    function(d) predict(model, d, num.threads = 1)$predictions,
    "y",
    s
  )
  expect_refusal(transport_mse(model, s$training, s$target), "validation")
  model <- ranger::ranger(
    status ~ age + sex,
    s$training,
    num.trees = 30,
    probability = TRUE,
    num.threads = 1,
    seed = 1
  )
  expect_as_column(
    model,
    function(d) predict(model, d, num.threads = 1)$predictions[, "dead"],
    "died",
    s
  )
  expect_refusal(transport_mse(model, s$training, s$target), "validation")
  votes <- ranger::ranger(
    status ~ age,
    s$training,
    num.trees = 5,
    num.threads = 1
  )
  expect_refusal(
    transport_mse(votes, s$source, s$target),
    "prediction",
    "probability = TRUE"
  )
})

test_that("a forest of a 0/1 outcome predicts the 1s, whichever comes first", {
  skip_if_not_installed("ranger")
  s <- labelled_study()
  for (decreasing in c(TRUE, FALSE)) {
    training <- s$training[order(s$training$died, decreasing = decreasing), ]
    model <- ranger::ranger(
      died ~ age + sex,
      training,
      num.trees = 30,
      probability = TRUE,
      num.threads = 1,
      seed = 1
    )
    risk <- function(d) {
      both <- predict(model, d, num.threads = 1)$predictions
      both[, which.min(colMeans(both))]
    }
    expect_as_column(model, risk, "died", s)
  }
})

test_that("a tidymodels workflow works, and is refused on its own rows", {
  for (package in c("workflows", "parsnip", "recipes")) {
    skip_if_not_installed(package)
  }
  s <- labelled_study()
  fit <- function(preprocessor, spec) {
    generics::fit(workflows::workflow(preprocessor, spec), s$training)
  }
  recipe <- recipes::step_normalize(
    recipes::recipe(status ~ age + sex, s$training),
    age
  )
  model <- fit(recipe, parsnip::logistic_reg())
  expect_as_column(
    model,
    function(d) predict(model, d, type = "prob")$.pred_dead,
    "died",
    s
  )
  expect_refusal(transport_mse(model, s$training, s$target), "validation")
  model <- fit(y ~ age + sex, parsnip::linear_reg())
  expect_as_column(model, function(d) predict(model, d)$.pred, "y", s)
  logged <- recipes::step_log(
    recipes::recipe(cost ~ age, s$training),
    cost,
    skip = TRUE
  )
  expect_refusal(
    transport_mse(fit(logged, parsnip::linear_reg()), s$source, s$target),
    "outcome",
    "another scale"
  )
})

test_that("any other fit with a predict() method works", {
  s <- study()
  model <- nls(y ~ a + b * age, s$training, list(a = 0, b = 0))
  expect_as_column(model, function(d) predict(model, d), "y", s, ~age)
  model <- loess(y ~ age, s$training, surface = "direct")
  expect_as_column(model, function(d) predict(model, d), "y", s, ~age)
})

test_that("predictors that adjust leaves out are added, or named as unseen", {
  s <- study()
  model <- lm(y ~ age + bmi, s$training)
  result <- transport_mse(model, s$source, s$target, adjust = ~sex)
  expect_equal(
    tidy(result),
    tidy(transport_mse(model, s$source, s$target, adjust = ~ sex + age + bmi))
  )
  expect_match(printed(result), "added: age, bmi")

  result <- transport_mse(
    model,
    s$source,
    s$target[c("age", "sex")],
    adjust = ~sex
  )
  s$source$p <- predict(model, s$source)
  expect_equal(tidy(result), analyse(s$source, s$target, ~ sex + age, "y", "p"))
  expect_match(printed(result), "not in the target: bmi")
  fit <- transport_model(
    y ~ age + bmi,
    s$source,
    s$target["age"],
    adjust = ~age
  )
  expect_false(anyNA(tidy(transport_performance(fit))))
})

test_that("unusable predictions are refused", {
  s <- study()
  run <- function(model) {
    analyse(s$source, s$target, outcome = "died", model = model)
  }
  expect_refusal(
    run(function(d) qlogis(fixed_risk(d))),
    "prediction",
    "probabilities"
  )
  expect_refusal(
    run(function(d) 100 * fixed_risk(d)),
    "prediction",
    "percentages"
  )
  expect_refusal(
    run(function(d) 0.5),
    "prediction",
    "1 prediction for 300 rows"
  )
  expect_refusal(run(function(d) d$sex), "prediction", "must be numbers")
  expect_refusal(run(function(d) stop("no {x}")), "prediction", "no {x}")
  expect_refusal(
    run(function(d) ifelse(d$age > 70, NA, 0.5)),
    "missing",
    "prediction"
  )
  expect_refusal(
    run(function(d) plogis(scale(d$age))),
    "prediction",
    "other rows"
  )
  expect_refusal(run(y ~ age), "argument", "transport_model")
  centred <- lm(y ~ I(age - mean(age)), s$training)
  expect_refusal(
    transport_mse(centred, s$source, s$target),
    "prediction",
    "other rows"
  )
})

test_that("a function or column needs adjust and outcome", {
  s <- study()
  expect_refusal(
    transport_mse(fixed_score, s$source, s$target, adjust = ~age),
    "outcome"
  )
  expect_refusal(
    transport_mse(fixed_score, s$source, s$target, outcome = "y"),
    "argument",
    "adjust"
  )
  expect_refusal(
    analyse(s$source, s$target, ~ age + y),
    "argument",
    "uses the outcome"
  )
})

test_that("a forest's own rows are recognised when some are left out", {
  skip_if_not_installed("ranger")
  s <- study()
  model <- ranger::ranger(
    y ~ age,
    s$source,
    num.trees = 30,
    num.threads = 1,
    seed = 1
  )
  s$source$bmi[1] <- NA
  expect_refusal(
    quietly(transport_mse(
      model,
      s$source,
      s$target,
      adjust = ~bmi,
      na_action = "omit"
    )),
    "validation"
  )
})

test_that("a gam whose offset would be ignored is refused", {
  skip_if_not_installed("mgcv")
  s <- study()
  model <- mgcv::gam(visits ~ s(age), poisson, s$training, offset = log(time))
  expect_refusal(
    transport_mse(model, s$source, s$target),
    "prediction",
    "offset()"
  )
})
