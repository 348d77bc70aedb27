boot <- function(..., seed = 1, replicates = 200) {
  withr::local_seed(seed)
  transport_mse(..., inference = "bootstrap", replicates = replicates)
}

test_that("a replicate equals the analysis of the resampled rows", {
  s <- study()
  run <- function(verb, source, target, ...) {
    verb(
      fixed_risk,
      source,
      target,
      adjust = ~ age + sex,
      outcome = "died",
      outcome_model = ~ age + bmi,
      estimator = all_estimators,
      normalize = FALSE,
      trim = 0.95,
      ...
    )
  }
  draws <- run(boot, s$source, s$target, replicates = 3)$draws
  seed <- withr::with_seed(1, sample.int(.Machine$integer.max, 1L))
  times <- cpp_resample(c(300L, 350L), rep(1, 650), seed, 3L)
  by_hand <- run(
    transport_mse,
    s$source[rep(1:300, times[1:300]), ],
    s$target[rep(1:350, times[301:650]), ]
  )
  expect_equal(draws[3, ], tidy(by_hand)$estimate, tolerance = 1e-9)
})

test_that("results depend on the seed, not on threads or block size", {
  s <- study()
  run <- function(...) {
    boot(
      fixed_score,
      s$source,
      s$target,
      adjust = ~age,
      outcome = "y",
      ...
    )$draws
  }
  expected <- run(threads = 1)
  expect_identical(run(threads = 2), expected)
  expect_identical(run(replicates = 70), expected[1:70, ])
  expect_false(identical(run(seed = 2), expected))
})

test_that("bootstrap and influence standard errors agree in every design", {
  s <- study(600)
  s$source$site <- rank(s$source$y) %/% 8
  s$target$site <- 1000 + rank(s$target$age) %/% 8
  s$target$n <- rep_len(1:5, 650)
  cohort <- rbind(
    cbind(s$source, n = 1, member = 1),
    cbind(s$target, member = 0)
  )
  designs <- list(
    transport_data(s$source, s$target),
    transport_data(s$source, s$target, target_counts = "n"),
    transport_data(s$source, s$target, cluster = "site"),
    transport_cohort(cohort, "member")
  )
  for (data in designs) {
    table <- tidy(boot(
      fixed_score,
      data = data,
      adjust = ~age,
      outcome = "y",
      replicates = 400
    ))
    expected <- analyse(data = data, adjust = ~age)
    expect_identical(table$estimate, expected$estimate)
    expect_equal(
      table$std.error / expected$std.error,
      rep(1, 3),
      tolerance = 0.15
    )
  }
})

test_that("resampling keeps each stratum's size, and counts are multinomial", {
  counts <- c(1, 1, 1, 10, 30, 60)
  drawn <- cpp_resample(c(3L, 3L), counts, 1L, 1:4000) * counts
  expect_equal(colSums(drawn[1:3, ]), rep(3, 4000))
  expect_equal(colSums(drawn[4:6, ]), rep(100, 4000))
  expect_equal(rowMeans(drawn), counts, tolerance = 0.02)
  expect_equal(
    apply(drawn, 1, var),
    c(rep(2 / 3, 3), 9, 21, 24),
    tolerance = 0.08
  )
})

test_that("a cross-validated model is refitted in each replicate", {
  s <- study()
  fit <- transport_model(y ~ age, s$source, s$target, tailor = 1)
  result <- boot(fit, replicates = 2, folds = 3, estimator = "naive")
  sample <- result$weighting$study
  seed <- withr::with_seed(1, {
    runif(650)
    sample.int(.Machine$integer.max, 1L)
  })
  drawn <- rep(1:650, cpp_resample(c(300L, 350L), rep(1, 650), seed, 2L))
  rows <- cbind(sample$frame, sample$rows[c("labelled", "fold")])[drawn, ]
  errors <- lapply(1:3, function(k) {
    source <- rows[rows$fold != k & rows$labelled, ]
    odds <- hand_odds(source, rows[rows$fold != k & !rows$labelled, ], ~age)
    test <- rows[rows$fold == k & rows$labelled, ]
    test$y - predict(lm(y ~ age, source, weights = odds), test)
  })
  expect_equal(result$draws[2, 1], mean(unlist(errors)^2))
})

test_that("failed replicates are counted and shown", {
  s <- study()
  s$source$rare <- seq_len(300) <= 3
  s$target$rare <- seq_len(350) <= 4
  run <- function(source) {
    boot(fixed_score, source, s$target, adjust = ~rare, outcome = "y")
  }
  expect_warning(
    result <- run(s$source),
    class = "transportpred_warning_bootstrap"
  )
  failed <- sum(is.na(result$draws[, 1]))
  expect_match(
    printed(result),
    paste(failed, "of 200 bootstrap replicates failed")
  )
  expect_false(anyNA(tidy(result)))
  s$source$rare[2:3] <- FALSE
  expect_equal(
    is.na(tidy(quietly(run(s$source)))$conf.low),
    c(TRUE, TRUE, FALSE)
  )
})

test_that("a forked child can run after a threaded call", {
  skip_on_os("windows")
  s <- study()
  run <- function(i) {
    boot(
      fixed_score,
      s$source,
      s$target,
      adjust = ~age,
      outcome = "y",
      replicates = 64
    )$draws
  }
  expected <- run(0)
  expect_identical(
    parallel::mclapply(1:2, run, mc.cores = 2),
    list(expected, expected)
  )
})
