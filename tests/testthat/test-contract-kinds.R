kinds <- new.env(parent = asNamespace("transportpred"))
sys.source(test_path("fixtures", "new-kinds.R"), kinds)

shares <- function() {
  withr::local_seed(1)
  source <- data.frame(x = rnorm(300))
  source$percent <- 50 + 8 * source$x + rnorm(300, sd = 5)
  source$y <- source$percent / 100
  list(source = source, target = data.frame(x = rnorm(300, 0.3)))
}

# What every verb makes of a model, as tables.
every_verb <- function(model, s, outcome = NULL) {
  withr::local_seed(1)
  result <- transport_performance(
    model,
    s$source,
    s$target,
    "mse",
    adjust = ~x,
    outcome = outcome
  )
  rivals <- list(own = model, flat = function(d) 0.5 + 0 * d$x)
  results <- list(
    result,
    transport_weights(result),
    transport_curve(result, "calibration"),
    transport_modifiers(result),
    transport_tilt(result, mean = 0.55),
    transport_compare(
      rivals,
      s$source,
      s$target,
      adjust = ~x,
      outcome = outcome
    ),
    transport_strip(result)
  )
  lapply(results, tidy)
}

report_text <- function(result) {
  file <- withr::local_tempfile(fileext = ".html")
  paste(readLines(transport_report(result, file)), collapse = " ")
}

test_that("a new kind of outcome works through every verb", {
  s <- shares()
  share <- kinds$share
  fit <- transport_model(share(percent) ~ x, s$source, s$target)
  plain <- transport_model(y ~ x, s$source, s$target)
  expect_equal(tidy(fit), tidy(plain))
  expect_equal(
    predict(transport_strip(fit), s$target),
    predict(plain, s$target)
  )
  estimates <- function(model) lapply(every_verb(model, s), `[[`, "estimate")
  expect_equal(estimates(fit), estimates(plain))

  result <- transport_performance(fit)
  expect_named(coef(result), c("mse", "mae"))
  expect_match(printed(result), "share(percent) (per cent)", fixed = TRUE)
  expect_refusal(predict(fit, s$target, interval = "prediction"), "outcome")
  skip_if_not(rmarkdown::pandoc_available())
  expect_match(report_text(result), "Mean share")
})

test_that("a new class of model works through every verb", {
  s <- shares()
  line <- kinds$toy_line(y ~ x, 0.5, 0.07)
  same <- function(d) 0.5 + 0.07 * d$x
  expect_equal(every_verb(line, s), every_verb(same, s, outcome = "y"))
  result <- transport_performance(line, s$source, s$target)
  expect_match(printed(result), "a line")
  skip_if_not(rmarkdown::pandoc_available())
  expect_match(report_text(result), "Multiply each term")
})

test_that("thresholds, models and a report's parts share their nuisances", {
  s <- study(200)
  s$source$risk <- fixed_risk(s$source)
  s$target$risk <- fixed_risk(s$target)
  fits <- 0
  counting <- learner_custom(
    function(x, y, weights) {
      fits <<- fits + 1
      lm.wfit(cbind(1, x), y, weights)$coefficients
    },
    function(object, x) pmin(pmax(drop(cbind(1, x) %*% object), 0.01), 0.99)
  )
  fits_in <- function(code) {
    fits <<- 0
    quietly(code)
    fits
  }
  judge <- function(verb, model, ...) {
    verb(
      model,
      s$source,
      s$target,
      adjust = ~age,
      outcome = "died",
      balance_prediction = FALSE,
      ...
    )
  }
  # One cross-fitted model is five fits.
  expect_equal(
    fits_in(judge(
      transport_performance,
      "risk",
      threshold = 1:3 / 5,
      outcome_model = counting
    )),
    5
  )
  twins <- list(a = "risk", b = "risk")
  expect_equal(
    fits_in(judge(transport_compare, twins, outcome_model = counting)),
    5
  )
  result <- quietly(judge(
    transport_performance,
    "risk",
    method = weights_learner(counting)
  ))
  skip_if_not(rmarkdown::pandoc_available())
  expect_equal(fits_in(report_text(result)), 5)
})
