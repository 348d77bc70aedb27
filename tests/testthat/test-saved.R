test_that("a saved fit holds the columns used and no workspace", {
  make <- function() {
    ballast <- runif(1e6)
    ns <- splines::ns
    degrees <- 3
    s <- study()
    s$source$secret <- "confidential"
    formula <- y ~ ns(age, degrees)
    do.call(transport_model, list(formula, s$source, s$target))
  }
  fit <- make()
  bytes <- serialize(list(fit, transport_mse(fit)), NULL)
  expect_lt(length(bytes), 3e5)
  expect_length(grepRaw("confidential", bytes), 0)
  new <- data.frame(age = c(40, 70))
  expect_identical(predict(unserialize(bytes)[[1]], new), predict(fit, new))
})

test_that("an object from a later format is refused", {
  s <- study()
  fit <- transport_model(y ~ age, s$source, s$target)
  fit$format_version <- format_version + 1L
  expect_refusal(predict(fit, s$target), "format")
  expect_refusal(transport_mse(fit), "format")
})

test_that("a stripped result holds no rows, and still prints and predicts", {
  sizes <- vapply(
    c(300, 3000),
    function(n) {
      s <- study(n)
      fit <- transport_model(y ~ age + sex, s$source, s$target)
      results <- list(fit, transport_mse(fit), transport_weights(fit))
      stripped <- lapply(results, transport_strip)
      expect_equal(lapply(stripped, printed), lapply(results, printed))
      expect_identical(predict(stripped[[1]], s$target), predict(fit, s$target))
      bytes <- serialize(stripped, NULL)
      for (value in c(
        s$source$age[1:20],
        range(s$source$age),
        s$source$y[1:20],
        s$target$age[1:20]
      )) {
        expect_length(
          grepRaw(writeBin(value, raw(), endian = "big"), bytes, fixed = TRUE),
          0
        )
      }
      length(bytes)
    },
    0
  )
  expect_equal(sizes[1], sizes[2])
})

test_that("a stripped model is judged in new rows, and refuses its own", {
  s <- study()
  fit <- transport_model(y ~ age, s$source, s$target)
  stripped <- transport_strip(fit)
  expect_equal(
    tidy(transport_mse(stripped, s$training, s$target)),
    tidy(transport_mse(fit, s$training, s$target))
  )
  expect_refusal(
    transport_mse(stripped, s$source[300:1, ], s$target),
    "validation"
  )
  for (method in c(transport_mse, weights, fitted, residuals, augment)) {
    expect_refusal(method(stripped), "format", "transport_strip")
  }
})

# The fixture holds one of each result, made from study(80) and
# diagnostic_tables(80) when format 1 was current, and the numbers that they
# then gave.
test_that("results saved in format 1 open whole", {
  saved <- readRDS(test_path("fixtures", "format-1.rds"))
  expect_equal(lapply(saved$results, tidy), saved$tables)
  for (result in saved$results) {
    expect_gt(nchar(printed(result)), 100)
  }
  s <- study(80)
  expect_equal(predict(saved$results$model, s$target), saved$predictions)
  expect_equal(predict(saved$results$stripped, s$target), saved$predictions)
  expect_equal(weights(saved$results$model), saved$weights)
  again <- quietly(withr::with_seed(1, transport_mse(saved$results$model)))
  # The saved doubly robust figures had an outcome model that saw the full fit.
  same <- function(new, old) {
    kept <- old$estimator != "doubly_robust"
    expect_equal(new$estimate[kept], old$estimate[kept], tolerance = 1e-6)
    expect_false(anyNA(new))
  }
  same(tidy(again), saved$tables$performance)
  curve <- transport_curve(saved$results$performance, at = 0.5)
  same(tidy(curve), saved$tables$curve)
  expect_length(
    weights(quietly(transport_weights(saved$data, adjust = ~age))),
    80
  )
})
