s <- two_tables(3e5, coarse = FALSE)
s$target <- s$target[order(s$target$age), ]
lazy <- put(s$target)

judge <- function(target, seed = 1, ..., source = s$source) {
  withr::local_seed(seed)
  quietly(transport_performance(
    s$model,
    source,
    target,
    c("brier", "auc"),
    ...
  ))
}

test_that("a sample of a sorted table agrees within its sampling error", {
  whole <- figures(judge(s$target))
  for (seed in 1:3) {
    result <- judge(lazy, seed)
    sampled <- figures(result)
    expect_lt(result$sampling_cost, 0.01)
    expect_lt(max(abs(sampled[, 2] / whole[, 2] - 1)), 0.02)
    error <- whole[, 2] * sqrt((1 + result$sampling_cost)^2 - 1)
    expect_lt(max(abs(sampled[, 1] - whole[, 1]) / error), 4)
  }
  expect_match(
    printed(result),
    "300,000 target.*random sample of.*adds under 1% to the standard errors"
  )
})

test_that("the seed alone decides the sample", {
  expect_identical(figures(judge(lazy)), figures(judge(lazy)))
  expect_false(identical(figures(judge(lazy)), figures(judge(lazy, 2))))
})

test_that("the sample grows until it adds under 1%", {
  # With little noise, most of the error comes from the target's covariates.
  source <- transform(
    s$source,
    z = age + withr::with_seed(1, rnorm(800, 0, 0.5))
  )
  result <- withr::with_seed(
    1,
    quietly(transport_mse(
      function(x) 0 * x$age,
      source,
      lazy,
      outcome = "z",
      adjust = ~age
    ))
  )
  expect_match(printed(result), "exact counts of 300,000")
})

test_that("it grows for uneven weights, with or without standard errors", {
  uneven <- dplyr::mutate(
    lazy,
    w = ifelse(sin(1000 * age) > 0.9999, 1e4, 1) * age
  )
  data <- transport_data(s$source, uneven, target_weights = "w")
  results <- withr::with_seed(
    1,
    quietly(list(
      transport_mse(s$model, data = data, inference = "none")$weighting,
      transport_weights(data = data, adjust = ~age)
    ))
  )
  for (weights in results) {
    expect_gt(nrow(weights$study$rows), 1.1e5)
  }
})

test_that("one odd row is found, whatever the sample", {
  # Sampling misses a given row in two runs of three.
  oldest <- max(s$target$age) - 1e-6
  refusal <- function(target, text, cause, ...) {
    for (seed in 1:2) {
      class <- paste0("transportpred_error_", cause)
      expect_error(judge(target, seed, ...), text, class = class)
    }
  }
  spoil <- function(column, value) {
    spoilt <- bquote(ifelse(age > .(oldest), .(value), .(as.name(column))))
    dplyr::mutate(lazy, !!!setNames(list(spoilt), column))
  }
  refusal(spoil("sex", "X"), '1 row .*sex = "X"', "support")
  refusal(spoil("sex", "m"), "differ only in case", "level")
  refusal(spoil("sex", NA), "1 row: sex", "missing")
  refusal(spoil("stage", 0L), "1 row", "support", adjust = ~ factor(stage))
  refusal(
    spoil("age", 0),
    "log\\(age\\) \\(1\\)",
    "missing",
    adjust = ~ log(age)
  )
  expect_match(printed(judge(spoil("age", 999))), "age holds 999")
  expect_match(
    printed(judge(spoil("sex", "X"), restrict = TRUE)),
    "299,999 target.*leaving out 1 row"
  )
})

test_that("names and labels stay text, and dates are checked", {
  labels <- c("a'b", "x\\", "\"); DROP TABLE t; --", "${env:TZ} {x} é")
  dress <- function(x) {
    withr::local_seed(1)
    setNames(
      data.frame(
        x$age,
        sample(labels, nrow(x), TRUE),
        as.Date("2020-01-01") + sample(300, nrow(x), TRUE),
        x$stage
      ),
      c("age (y)", "it's", "select", "people")
    )
  }
  target <- dress(s$target)[seq(1, 3e5, 2), ]
  target$select[7] <- as.Date("1900-01-01")
  weights <- withr::with_seed(
    1,
    quietly(
      transport_weights(dress(s$source), put(target), ~.)
    )
  )
  expect_match(
    printed(weights),
    "random sample.*no source row has select below"
  )
  frame <- weights$study$frame
  expect_setequal(frame$`it's`, labels)
  # Only a few rows are unlike the sample's.
  expect_lt(sum(weights$study$parts$target$reduction$people == 1), 100)
})

test_that("nothing is written", {
  skip_if(engine == "spark", "Spark has no read-only session")
  DBI::dbExecute(connection(), "BEGIN TRANSACTION READ ONLY")
  withr::defer(DBI::dbExecute(connection(), "ROLLBACK"))
  before <- DBI::dbListTables(connection())
  expect_s3_class(judge(lazy), "transport_performance")
  expect_equal(DBI::dbListTables(connection()), before)
})
