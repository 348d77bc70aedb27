three_chances <- function(d) {
  z <- (d$age - 55) / 10
  odds <- cbind(home = 1, ward = exp(z / 2 - 0.3), icu = exp(z - 1))
  odds / rowSums(odds)
}

three_classes <- function(n) {
  lapply(study(n), function(people) {
    score <- three_chances(people) * exp(outer(people$sex == "male", 0:2) / 3)
    draw <- (seq_along(people$age) * 0.618034) %% 1 * rowSums(score)
    people$fate <- colnames(score)[
      1 + (draw > score[, 1]) + (draw > rowSums(score[, 1:2]))
    ]
    people
  })
}

judge_classes <- function(s, ..., model = three_chances) {
  transport_performance(
    model,
    s$source,
    s$target,
    adjust = ~ age + sex,
    outcome = "fate",
    ...
  )
}

test_that("each metric of several classes is its textbook weighted mean", {
  s <- three_classes(400)
  result <- judge_classes(s, estimator = "weighting")
  w <- weights(result)
  p <- three_chances(s$source)
  y <- outer(s$source$fate, colnames(p), `==`)
  aucs <- sapply(c(1, 3, 2), function(k) {
    pairs <- outer(w * y[, k], w * !y[, k])
    sum(pairs * (sign(outer(p[, k], p[, k], `-`)) + 1) / 2) / sum(pairs)
  })
  expect_equal(
    coef(result),
    c(
      brier = weighted.mean(rowSums((y - p)^2) / 2, w),
      log_loss = weighted.mean(-log(rowSums(y * p)), w),
      accuracy = weighted.mean(max.col(p) == max.col(y), w),
      auc = mean(aucs),
      setNames(aucs, c("auc_home", "auc_icu", "auc_ward"))
    )
  )
})

test_that("their influence values are their derivatives", {
  s <- three_classes(200)
  x <- judge_classes(s)
  metrics <- expand_metrics(settle_metrics(list(), x$outcome, NULL))
  expect_derivatives(restore_plan(
    x,
    stored_weighting(x, 1L),
    metrics,
    setdiff(names(estimators), "labelled"),
    1L
  ))
})

test_that("the order and case of the classes change nothing", {
  s <- three_classes(300)
  other <- \(d) {
    setNames(
      as.data.frame(three_chances(d)[, 3:1]),
      c(".pred_ICU", ".pred_Ward", ".pred_Home")
    )
  }
  expect_equal(
    tidy(judge_classes(s, model = other)),
    tidy(judge_classes(s)),
    tolerance = 1e-6
  )
})

test_that("one class can be judged against the rest", {
  s <- three_classes(300)
  expect_equal(
    coef(quietly(judge_classes(s, event = "icu"))),
    coef(quietly(judge_classes(s, event = "icu", model = \(d) {
      three_chances(d)[, 3]
    })))
  )
})

test_that("what several classes cannot have is refused", {
  s <- three_classes(300)
  expect_refusal(judge_classes(s, "ppv"), "outcome", "event")
  expect_refusal(judge_classes(s, threshold = 0.2), "outcome", "event")
  expect_refusal(
    judge_classes(s, model = \(d) three_chances(d)[, 1:2]),
    "prediction",
    "icu"
  )
  expect_refusal(
    judge_classes(s, model = \(d) three_chances(d) * 2),
    "prediction",
    "sum to 1"
  )
  result <- judge_classes(s)
  for (verb in list(transport_curve, transport_tilt, transport_modifiers)) {
    expect_refusal(verb(result), "outcome", "several classes")
  }
})

test_that("unnormalised weights scale a loss by their total", {
  s <- three_classes(300)
  judge <- \(x) {
    judge_classes(
      s,
      "brier",
      estimator = "weighting",
      trim = 0.8,
      normalize = x
    )
  }
  expect_equal(
    coef(judge(FALSE)),
    coef(judge(TRUE)) * glance(judge(TRUE))$weight_ratio
  )
})

test_that("each class's AUC has the interval that it has alone", {
  withr::local_seed(1)
  x <- sort(rnorm(200))
  source <- data.frame(x, y = rep(c("low", "mid", "high"), c(100, 94, 6)))
  chances <- function(rows) {
    odds <- cbind(low = exp(-rows$x), mid = 1, high = exp(rows$x))
    odds / rowSums(odds)
  }
  judge <- function(...) {
    tidy(quietly(transport_performance(
      chances,
      source,
      metrics = "auc",
      outcome = "y",
      ...
    )))
  }
  together <- judge()
  for (class in c("low", "mid", "high")) {
    own <- together[together$metric == paste0("auc_", class), ]
    expect_equal(own$conf.low, judge(event = class)$conf.low)
  }
})
