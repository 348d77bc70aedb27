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
