# The core's summaries of long vectors, against R's own.

awkward_numbers <- function(n) {
  list(
    rnorm(n),
    round(rnorm(n), 1),
    rbinom(n, 1, 0.3),
    rep(7, n),
    1 + sample(n) * 2^-52,
    c(1e45, rexp(n - 1) * 1e-9),
    sample(c(-0, 0, -1, 1e-300), n, TRUE)
  )
}

test_that("rows are ranked as order() does, with their ties marked", {
  withr::local_seed(1)
  for (n in c(1L, 2L, 300L, 12000L)) {
    for (x in c(awkward_numbers(n), list(c(NaN, rnorm(n), Inf, -Inf)))) {
      ranking <- cpp_ranking(x)
      expect_identical(abs(ranking), order(x))
      expect_identical(which(ranking < 0), which(diff(sort(x)) == 0))
    }
  }
})

test_that("the AUC of signed masses is the sum over their pairs", {
  withr::local_seed(1)
  score <- round(rnorm(80), 1)
  wins <- (sign(outer(score, score, `-`)) + 1) / 2
  by_pairs <- function(events, one) {
    drop(events %*% wins %*% (one - events)) / sum(events) / sum(one - events)
  }
  events <- rnorm(80, 0.4, 0.3)
  one <- rnorm(80, 1)
  auc <- cpp_auc(cpp_ranking(score), cbind(events), cbind(one))
  expect_equal(auc, by_pairs(events, one))
  slopes <- cpp_auc_slopes(cpp_ranking(score), cbind(events), cbind(one), auc)
  step <- rnorm(80) * 1e-6
  expect_equal(
    c(sum(slopes$event * step), sum(slopes$one * step)) * 2e6,
    c(
      by_pairs(events + step, one) - by_pairs(events - step, one),
      by_pairs(events, one + step) - by_pairs(events, one - step)
    ) *
      1e6,
    tolerance = 1e-5
  )
})

test_each_path("quantiles and moments keep their digits", {
  withr::local_seed(1)
  shares <- c(0, 0.02, 0.5, 0.98, 1)
  for (n in c(2L, 300L, 5000L)) {
    for (x in c(awkward_numbers(n), list(1e9 + sort(rnorm(n))))) {
      x <- as.double(x)
      found <- cpp_design_quantiles(new_design(list(x), n), n, shares)
      expect_equal(drop(found$quantiles), quantile(x, shares, names = FALSE))

      weights <- proportions(c(0, exp(seq(-40, 0, length.out = n - 1))))
      mean <- x[n] + sum(weights * (x - x[n]))
      moments <- cpp_moments(x, list(weights), cbind(c(0L, n)))
      expect_equal(moments[1], mean, tolerance = 1e-12)
      expect_equal(
        moments[2],
        sqrt(sum(weights * (x - mean)^2)),
        tolerance = 1e-6
      )
    }
  }
})

test_that("only values that differ by round-off are joined", {
  apart <- list(
    c(1e-20, 1e-18, 0.5, 1 - 1e-13, 1 - 1e-15),
    1e12 + c(0, 0.25, 0.5),
    c(-3, 0, 1e-300, 2)
  )
  for (x in apart) {
    expect_identical(cpp_join_ties(rep(x, 2)), rep(x, 2))
  }
  expect_identical(cpp_join_ties(c(0.1 + 0.2, 0.7, 0.3)), c(0.3, 0.7, 0.3))
})
