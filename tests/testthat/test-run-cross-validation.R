# No row's outcome reaches its own score, and folds are pooled without bias.

noise_table <- function(n, columns = 5, events = n / 2) {
  data.frame(
    matrix(rnorm(n * columns), n),
    y = sample(rep(1:0, c(events, n - events)))
  )
}

test_that("a learner that memorises noise scores as chance by every route", {
  skip_if_not_installed("ranger")
  withr::local_seed(1)
  source <- noise_table(800)
  forest <- learner_ranger(num.trees = 30, min.node.size = 1)
  for (target in list(noise_table(800), source)) {
    fit <- transport_model(y ~ ., source, target[1:5], learner = forest)
    for (outcome_model in list(NULL, forest)) {
      table <- quietly(tidy(transport_performance(
        fit,
        metrics = "auc",
        estimator = all_estimators,
        outcome_model = outcome_model,
        folds = 5,
        inference = "none"
      )))
      # The standard error of an AUC in 800 rows is 0.02.
      expect_lt(max(abs(table$estimate - 0.5)), 0.08)
    }
  }
})

test_that("a comparison does not pick the overfitted model", {
  skip_if_not_installed("ranger")
  withr::local_seed(1)
  source <- transform(noise_table(800), y = rbinom(800, 1, plogis(X1)))
  compared <- transport_compare(
    list(
      forest = learner_ranger(num.trees = 30, min.node.size = 1),
      line = y ~ X1
    ),
    source,
    noise_table(800)[1:5],
    "auc",
    formula = y ~ .,
    folds = 5,
    inference = "none"
  )
  expect_named(coef(compared), c("line", "forest"))
})

test_that("the outcome estimator does not vouch for a model's noise", {
  withr::local_seed(1)
  aucs <- replicate(20, {
    fit <- transport_model(
      y ~ .,
      noise_table(200, 10),
      noise_table(200, 10)[1:10]
    )
    quietly(coef(transport_performance(
      fit,
      metrics = "auc",
      estimator = "outcome",
      inference = "none"
    )))
  })
  expect_lt(abs(mean(aucs) - 0.5), 3 * sd(aucs) / sqrt(20))
})

test_that("few events of noise score as chance, in subgroups too", {
  withr::local_seed(1)
  aucs <- replicate(150, {
    draw <- \() transform(noise_table(200, 2, 12), ward = c("a", "b"))
    fit <- quietly(transport_model(y ~ X1 + ward, draw(), draw()))
    quietly(coef(transport_performance(
      fit,
      metrics = "auc",
      by = ~ward,
      estimator = "naive",
      inference = "none"
    )))
  })
  errors <- apply(aucs, 1, sd, na.rm = TRUE) / sqrt(150)
  expect_lt(max(abs(rowMeans(aucs, na.rm = TRUE) - 0.5) / errors), 3)
})

test_that("two groups keep their AUC when each fold has its own two risks", {
  s <- study()
  fit <- transport_model(died ~ sex, s$source, s$target, tailor = 0)
  auc <- function(...) {
    coef(seeded(transport_performance(
      fit,
      metrics = "auc",
      estimator = "naive",
      ...
    )))
  }
  expect_gt(length(unique(seeded(augment(transport_mse(fit))$.prediction))), 2)
  expect_equal(auc(), auc(validation = "apparent"))
})

test_that("the variance of a difference has the blocks' covariance", {
  s <- curved_study(300)
  compared <- seeded(transport_compare(
    list(line = y ~ x, curve = y ~ x + I(x^2)),
    s$source,
    s$target,
    tailor = 0,
    estimator = "naive",
    folds = 5,
    reference = "line"
  ))
  block <- compared$weighting$study$rows$fold[seq_len(nrow(s$source))]
  # Each row's share of the difference, less block `other` too.
  shares <- function(other) {
    change <- numeric(length(block))
    for (k in 1:5) {
      loss <- function(formula) {
        fit <- lm(formula, s$source[!block %in% c(k, other), ])
        (s$source$y - predict(fit, s$source))[block == k]^2
      }
      change[block == k] <- loss(y ~ x + I(x^2)) - loss(y ~ x)
    }
    (change - mean(change)) / length(change)
  }
  moves <- sapply(1:5, \(l) rowsum(shares(0) - shares(l), block))
  diag(moves) <- 0
  expect_equal(
    subset(tidy(compared), model == "curve")$difference.std.error^2,
    sum(shares(0)^2) + 0.8 * max(0, sum(moves * t(moves)))
  )
})

test_that("part of a fit's own rows is known where its predictions repeat", {
  s <- study()
  coarse <- learner_custom(\(x, y, weights) mean(y), \(object, x) {
    object + (x[, 1] > 55)
  })
  fit <- transport_model(visits ~ age, s$source, s$target, learner = coarse)
  result <- seeded(transport_mse(fit, s$source[1:150, ], s$target))
  expect_equal(result$validation$scheme, "cv")
})
