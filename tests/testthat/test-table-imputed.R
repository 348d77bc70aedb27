skip_if_not_installed("mice")

imputed <- function(table, columns = c("age", "bmi", "died"), m = 3) {
  table <- table[columns]
  table$bmi[seq(1, nrow(table), 3)] <- NA
  mice::mice(table, m, "norm", maxit = 1, printFlag = FALSE, seed = 1)
}

s <- study(200)
source <- imputed(s$source)
target <- imputed(s$target, c("age", "bmi"))
risk <- function(newdata) {
  plogis((newdata$age - 70) / 15 + (newdata$bmi - 27) / 10)
}

in_each <- function(analyse) {
  lapply(1:3, \(i) {
    analyse(mice::complete(source, i), mice::complete(target, i))
  })
}

expect_pooled <- function(
  pooled,
  tables,
  row = 1,
  estimate = "estimate",
  error = "std.error"
) {
  column <- function(name) vapply(tables, \(table) table[[name]][row], 0)
  rubin <- mice::pool.scalar(column(estimate), column(error)^2)
  testthat::expect_equal(
    c(pooled[[estimate]][row], pooled[[error]][row]),
    c(rubin$qbar, sqrt(rubin$t))
  )
}

test_that("every verb pools as mice does", {
  judge <- function(source, target) {
    transport_performance(
      risk,
      source,
      target,
      c("brier", "auc"),
      adjust = ~ age + bmi,
      outcome = "died"
    )
  }
  verbs <- list(
    judge,
    \(...) transport_model(died ~ age + bmi, ...),
    \(...) transport_curve(judge(...), at = 0.3),
    \(...) transport_tilt(judge(...), -1),
    \(...) {
      transport_accuracy(
        I(age > 55) ~ died,
        ...,
        adjust = ~bmi,
        sampling = "cohort"
      )
    }
  )
  for (verb in verbs) {
    tables <- lapply(in_each(verb), tidy)
    for (row in 1:2) {
      expect_pooled(tidy(verb(source, target)), tables, row)
    }
  }
  gap <- function(...) tidy(transport_modifiers(judge(...)))
  expect_pooled(gap(source, target), in_each(gap), 4)
  compare <- function(...) {
    table <- tidy(transport_compare(
      list(a = risk, b = fixed_risk),
      ...,
      adjust = ~ age + bmi,
      outcome = "died",
      reference = "a"
    ))
    table[table$model == "b", ]
  }
  expect_pooled(
    compare(source, target),
    in_each(compare),
    1,
    "difference",
    "difference.std.error"
  )
  expect_match(
    printed(judge(source, target)),
    "3 times, pooled by Rubin's rules"
  )
})

test_that("the degrees of freedom are Rubin's in a large sample", {
  estimates <- c(1, 1.4, 0.7, 1.2)
  pooled <- rubin(
    as.list(estimates),
    rep(list(cbind(0.1)), 4),
    rep(list(Inf), 4)
  )
  between <- 1.25 * var(estimates)
  expect_equal(pooled$df, 3 * (1 + 0.1 / between)^2)
})

test_that("the degrees of freedom are mice's, and below the complete data's", {
  estimates <- c(1, 1.4, 0.7, 1.2)
  for (complete in c(2, 6.5, 40)) {
    pooled <- rubin(
      as.list(estimates),
      rep(list(cbind(0.1)), 4),
      rep(list(complete), 4)
    )
    theirs <- mice::pool.scalar(estimates, rep(0.1, 4), complete + 1, 1)
    expect_equal(pooled$df, theirs$df)
    expect_lt(pooled$df, complete)
  }
})

test_that("imputing what is not used changes nothing", {
  run <- function(source) analyse(source, s$target, ~age, "died", fixed_risk)
  # Barnard and Rubin's degrees of freedom are a little fewer even so.
  expect_equal(run(source)[1:4], run(s$source)[1:4])
  tests <- function(source) {
    tidy(transport_modifiers(transport_mse(
      fixed_risk,
      source,
      s$target,
      adjust = ~age,
      outcome = "died"
    )))
  }
  expect_equal(tests(source)[1:7], tests(s$source)[1:7])
})

test_that("a pooled model has one basis, and predicts from its coefficients", {
  fit <- transport_model(died ~ age + scale(bmi), source, target)
  first <- mice::complete(source, 1)$bmi
  x <- cbind(1, s$target$age, (s$target$bmi - mean(first)) / sd(first))
  expect_equal(predict(fit, s$target), plogis(drop(x %*% coef(fit))))
  stripped <- transport_strip(fit)
  expect_equal(predict(stripped, s$target), predict(fit, s$target))
  expect_lt(length(serialize(stripped, NULL)), length(serialize(fit, NULL)) / 3)
})

test_that("a pooled model is cross-validated in its rows, and else fixed", {
  fit <- transport_model(died ~ age + bmi, source, target)
  own <- seeded(transport_mse(fit))
  expect_pooled(
    tidy(own),
    seeded(lapply(fit$imputations, \(x) tidy(transport_mse(x))))
  )
  expect_equal(tidy(seeded(transport_mse(fit, source, target))), tidy(own))
  expect_equal(
    coef(seeded(transport_compare(fit)))[["tailored"]],
    coef(own)[[1]]
  )
  expect_equal(
    tidy(transport_mse(fit, s$training, s$target)),
    analyse(s$training, s$target, ~ age + bmi, "died", \(x) predict(fit, x))
  )
  expect_refusal(transport_mse(fit, s$source, s$target), "validation")
})

test_that("a pooled model's equation is the pooled one, not an imputation's", {
  fit <- transport_model(died ~ age + bmi, source, target)
  own <- seeded(transport_mse(fit))
  expect_equal(agreed_equation(own)$coefficients, coef(fit))
  compared <- seeded(transport_compare(
    list(given = fit, fitted_here = died ~ bmi),
    source,
    target
  ))
  expect_equal(compared$coefficients$given, coef(fit))
  expect_null(compared$coefficients$fitted_here)
})

test_that("an imputed cohort works, and unequal imputations are refused", {
  cohort <- imputed(
    transform(s$source, s = time > 1.4),
    c("age", "bmi", "died", "s")
  )
  table <- analyse(
    data = transport_cohort(cohort, "s"),
    adjust = ~bmi,
    outcome = "died",
    model = risk
  )
  expect_false(anyNA(table))
  expect_refusal(
    transport_data(source, imputed(s$target, m = 2)),
    "argument",
    "equally"
  )
  expect_refusal(
    transport_data(mice::complete(source, "long"), s$target),
    "argument",
    "mids"
  )
  expect_refusal(transport_data(imputed(s$source, m = 1), s$target), "argument")
  expect_refusal(
    transport_weights(source, target, ~age),
    "argument",
    "complete"
  )
})
