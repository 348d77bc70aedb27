modifiers_of <- function(
  s,
  adjust,
  ...,
  data = transport_data(s$source, s$target)
) {
  transport_modifiers(transport_mse(
    function(newdata) 0 * newdata$age,
    data = data,
    adjust = adjust,
    outcome = "y",
    ...
  ))
}

test_that("the test and the contributions are those worked by hand", {
  s <- study()
  table <- tidy(modifiers_of(
    list(source = s$source, target = s$target),
    ~ sex + region + age
  ))
  loss <- s$source$y^2
  x <- scale(model.matrix(~region, s$source)[, -1], scale = FALSE)
  scores <- x * (loss - mean(loss))
  own <- drop(colSums(scores) %*% solve(crossprod(scores), colSums(scores)))
  pooled <- 300 * summary(lm(loss ~ x))$r.squared
  region <- table[table$covariate == "region", ]
  expect_equal(region$statistic, min(own, pooled))
  expect_equal(region$p.value, pchisq(min(own, pooled), 2, lower.tail = FALSE))
  expect_equal(table$p.holm[1:3], p.adjust(table$p.value[1:3], "holm"))

  knots <- quantile(s$source$age, c(0.05, 0.35, 0.65, 0.95))
  additive <- lm(
    loss ~ sex +
      region +
      splines::ns(age, knots = knots[2:3], Boundary.knots = knots[c(1, 4)]),
    s$source
  )
  shifts <- colMeans(predict(additive, s$target, type = "terms"))
  expect_equal(
    table$estimate[match(c("sex", "region", "age"), table$covariate)],
    unname(shifts)
  )
  expect_equal(sum(table$estimate[1:4]), table$estimate[5])
})

test_that("the gap is the result's own difference from the naive value", {
  s <- study()
  result <- transport_mse(
    fixed_score,
    s$source,
    s$target,
    adjust = ~ age + sex,
    outcome = "y"
  )
  expect_equal(
    unlist(tail(tidy(transport_modifiers(result)), 1)[6:9]),
    unlist(tail(tidy(result, difference = TRUE), 1)[3:6])
  )
})

test_that("a contribution's influence is its numerical derivative", {
  s <- study(100)
  data <- transport_data(s$source, s$target, "time", "time")
  sample <- quietly(modifiers_of(
    data = data,
    adjust = ~ age + sex
  ))$weighting$study
  bases <- modifier_bases(sample, c("age", "sex"))
  parts <- function(amount) {
    sample$rows$amount <- drop(amount)
    gap_contributions(sample, sample$rows$y^2, bases, 1L)
  }
  rows <- c(1:3, 248:250)
  amount <- row_weights(sample)
  expect_equal(
    parts(amount)$influence[rows, ],
    numerical_influence(\(x) parts(x)$values, amount, rows),
    tolerance = 1e-6
  )
})

test_that("a proxy tests positive, but the modifier gets the gap", {
  withr::local_seed(1)
  draw <- function(shift) {
    age <- rnorm(4000, shift)
    data.frame(
      age,
      proxy = age + rnorm(4000),
      other = rnorm(4000, shift),
      y = rnorm(4000, sd = exp(age / 4))
    )
  }
  result <- modifiers_of(
    list(source = draw(0), target = draw(0.4)),
    ~ other + proxy + age
  )
  table <- tidy(result)
  expect_equal(table$covariate[1], "age")
  expect_lt(table$p.holm[table$covariate == "proxy"], 0.001)
  expect_gt(table$p.value[table$covariate == "other"], 0.01)
  truth <- exp(1 / 8) * (exp(0.2) - 1)
  expect_true(table$conf.low[1] < truth && truth < table$conf.high[1])
})

test_that("modifiers print, plot and strip", {
  s <- lapply(
    study(),
    transform,
    day = as.Date("2020-01-01") + round(cost * 100)
  )
  result <- modifiers_of(s, ~ age + sex + day)
  expect_snapshot(result)
  for (covariate in c("age", "sex", "day")) {
    expect_silent(ggplot2::ggplot_build(plot(result, covariate = covariate)))
  }
  stripped <- transport_strip(result)
  expect_silent(ggplot2::ggplot_build(plot(stripped, "gap")))
  expect_refusal(plot(stripped), "format")
  expect_refusal(
    transport_modifiers(
      transport_model(y ~ age, s$source, s$target),
      c("mse", "mae")
    ),
    "argument",
    "one metric"
  )
})

test_that("a constant covariate has no test, and stops nothing", {
  s <- lapply(study(), transform, ward = "a")
  result <- transport_mse(
    fixed_score,
    s$source,
    s$target,
    adjust = ~ age + ward,
    outcome = "y"
  )
  table <- tidy(transport_modifiers(result))
  expect_equal(is.na(table$p.value), table$covariate != "age")
})
