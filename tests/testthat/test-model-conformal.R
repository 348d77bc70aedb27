test_that("the half-width is the weighted quantile, with the row's weight", {
  s <- curved_study(400)
  fit <- transport_model(y ~ x, s$source, s$target)
  new <- data.frame(x = c(1, 9.5))
  limits <- predict(fit, new, interval = "prediction", level = 0.8)
  pooled <- data.frame(
    x = c(s$source$x, s$target$x),
    s = rep(1:0, sapply(s, nrow))
  )
  odds <- function(x) exp(-predict(exact_glm(s ~ x, pooled, binomial()), x))
  scores <- abs(s$source$y - fit$held_out)
  reach <- vapply(
    odds(new),
    function(own) {
      reached <- vapply(scores, \(r) sum(odds(s$source)[scores <= r]), 0)
      min(scores[reached >= 0.8 * (max(reached) + own)])
    },
    0
  )
  expect_equal(colnames(limits), c("fit", "lwr", "upr"))
  expect_equal(
    unname(limits),
    unname(predict(fit, new) + cbind(0, -reach, reach))
  )
})

test_that("intervals hold in the target", {
  s <- curved_study(6000)
  for (method in c("logistic", "nearest")) {
    fit <- transport_model(y ~ x, s$source, s$target, method = method)
    limits <- predict(fit, s$target, interval = "prediction", level = 0.9)
    covered <- mean(
      limits[, "lwr"] <= s$target$y & s$target$y <= limits[, "upr"]
    )
    expect_equal(covered, 0.9, tolerance = 0.035)
  }
})

test_that("intervals respect missing rows, thin support and the range", {
  s <- study()
  fit <- transport_model(
    visits ~ age,
    s$source,
    s$target,
    ~ age + bmi,
    family = poisson
  )
  interval <- function(newdata, ...) {
    predict(fit, newdata, interval = "prediction", ...)
  }
  expect_equal(min(interval(s$target)[, "lwr"]), 0)
  expect_equal(interval(NULL), interval(s$source))
  expect_equal(dim(interval(s$target[0, ])), c(0, 3))
  expect_true(is.na(interval(data.frame(age = 50, bmi = NA))[, "upr"]))
  expect_warning(far <- interval(data.frame(age = 400, bmi = 27)), "infinite")
  expect_equal(far[[3]], Inf)
  expect_refusal(interval(s$target["age"]), "column", "bmi")
  expect_refusal(interval(s$target, type = "link"), "argument")
  fit <- transport_strip(fit)
  expect_refusal(interval(s$target), "format")
  fit <- transport_model(died ~ age, s$source, s$target)
  expect_refusal(interval(s$target), "outcome")
})
