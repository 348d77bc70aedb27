test_that("performance methods agree with one another", {
  s <- study()
  result <- transport_performance(lm(y ~ age, s$training), s$source, s$target)
  table <- tidy(result)
  expect_named(
    table,
    c("metric", "estimator", "estimate", "std.error", "conf.low", "conf.high")
  )
  expect_identical(as.data.frame(result), table)
  headline <- table[table$estimator == "doubly_robust", ]
  expect_equal(
    coef(result),
    setNames(headline$estimate, headline$metric)
  )
  expect_equal(unname(sqrt(diag(vcov(result)))), headline$std.error)
  expect_equal(
    unname(confint(result, "mae")),
    cbind(headline$conf.low, headline$conf.high)[2, , drop = FALSE]
  )
  expect_gt(confint(result, level = 0.5)[1, 1], headline$conf.low[1])
  expect_equal(nobs(result), 300)
  expect_equal(augment(result)$.weight, weights(result))
  expect_equal(
    glance(result)$ess,
    sum(weights(result))^2 / sum(weights(result)^2)
  )
  none <- analyse(s$source, s$target, inference = "none")
  expect_true(all(is.na(none$std.error)))
})

test_that("model methods agree with one another", {
  s <- study()
  fit <- transport_model(died ~ age + sex, s$source, s$target)
  table <- tidy(fit)
  expect_equal(table$std.error, unname(sqrt(diag(vcov(fit)))))
  expect_equal(unname(confint(fit)), cbind(table$conf.low, table$conf.high))
  expect_equal(tidy(fit, exponentiate = TRUE)$conf.low, exp(table$conf.low))
  expect_equal(fitted(fit) + resid(fit), s$source$died)
  expect_equal(augment(fit)$.resid, resid(fit))
  expect_equal(
    augment(fit, s$target)$.fitted,
    plogis(predict(fit, s$target, "link"))
  )
  expect_equal(
    coef(update(fit, . ~ . + bmi, tailor = 0)),
    coef(exact_glm(died ~ age + sex + bmi, s$source, binomial()))
  )
})

test_that("predict() keeps the rows of newdata", {
  s <- study()
  fit <- transport_model(y ~ age + sex, s$source, s$target)
  new <- data.frame(age = c(50, NA, 60), sex = c("male", "male", NA))
  expect_equal(is.na(predict(fit, new)), c(FALSE, TRUE, TRUE))
  expect_equal(predict(fit, new[0, ]), numeric())
  expect_refusal(
    predict(fit, data.frame(age = 50, sex = "other")),
    "level",
    '"other"'
  )
  expect_refusal(predict(fit, data.frame(age = "50", sex = "male")), "type")
  expect_refusal(
    predict(fit, data.frame(Age = 50, sex = "male")),
    "column",
    "Age"
  )
})

test_that("plots show the estimates", {
  s <- study()
  fit <- transport_model(y ~ age, s$source, s$target)
  points <- function(x) ggplot2::layer_data(plot(x), 2)$x
  expect_setequal(points(fit), c(coef(fit), coef(fit, tailored = FALSE)))
  result <- transport_performance(fit, inference = "none")
  expect_setequal(points(result), tidy(result)$estimate)
})

test_that("results print as expected", {
  s <- study()
  withr::local_seed(1)
  fit <- transport_model(
    died ~ age + sex,
    s$source,
    s$target,
    adjust = ~region,
    tailor = 1,
    trim = 0.99
  )
  expect_snapshot({
    transport_data(s$source, s$target, target_weights = "time")
    transport_weights(s$source, s$target, ~age)
    fit
    summary(fit)
    transport_performance(fit)
    summary(transport_mse(fit, normalize = FALSE))
  })
})

test_that("bad arguments are refused by name, in the user's call", {
  s <- study()
  run <- function(...) analyse(s$source, s$target, ...)
  expect_refusal(run(estimater = "naive"), "argument", "`estimater`")
  expect_refusal(run(estimator = "ipw"), "argument", "doubly_robust")
  expect_refusal(run(level = 95), "argument", "`level`")
  expect_refusal(run(normalize = NA), "argument", "`normalize`")
  expect_refusal(run(adjust = y ~ age), "argument", "one-sided")
  expect_refusal(run(replicates = 1e9), "limit")
  expect_refusal(run(metrics = "mae"), "argument")
  expect_refusal(
    run(data = transport_data(s$source, s$target)),
    "argument",
    "not both"
  )
  expect_refusal(
    transport_weights(as.matrix(s$source), s$target, ~age),
    "argument",
    "`source`"
  )
  expect_refusal(
    transport_data(s$source, s$target, source_weights = wt),
    "argument",
    "in quotes"
  )
  expect_refusal(
    transport_model(~age, s$source, s$target),
    "argument",
    "two-sided"
  )
  problem <- rlang::catch_cnd(transport_mse(
    "nothing",
    s$source,
    s$target,
    adjust = ~age,
    outcome = "y"
  ))
  expect_identical(problem$call, quote(transport_mse()))
})

test_that("designs are checked", {
  s <- study()
  weigh <- function(...) {
    transport_weights(transport_data(s$source, s$target, ...), adjust = ~age)
  }
  expect_refusal(weigh(source_weights = "y"), "weights", "0 or more")
  expect_refusal(weigh(target_counts = "time"), "weights", "whole numbers")
  expect_refusal(weigh(target_weights = "sex"), "weights")
  expect_refusal(transport_cohort(s$source, "sex"), "type", "TRUE/FALSE")
  expect_refusal(transport_cohort(transform(s$source, m = 1), "m"), "rows")
  expect_refusal(transport_data(s$source[0, ], s$target), "rows")
  by <- function(name) {
    analyse(
      data = transport_data(
        transform(s$source, one = 1),
        s$target,
        cluster = c(source = name)
      )
    )
  }
  expect_refusal(by("one"), "rows", "single cluster")
  expect_warning(
    by("region"),
    "only 3 clusters",
    class = "transportpred_warning_clusters"
  )
})
