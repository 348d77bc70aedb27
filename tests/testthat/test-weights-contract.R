# What every weighting method must do.

weights_by <- function(method, source = NULL, target = NULL, adjust, ...) {
  weights(seeded(transport_weights(
    source,
    target,
    adjust,
    method = method,
    ...
  )))
}

# Discrete weights need categories alone.
terms_for <- function(name) {
  if (name == "discrete") ~ sex + region else ~ age + sex
}

test_that("the contract tests cover every method", {
  skip_if_not_installed("rgenoud")
  expect_setequal(names(all_methods()), names(weight_methods()))
})

for (name in names(all_methods())) {
  method <- all_methods()[[name]]
  adjust <- terms_for(name)

  test_that(paste(name, "weights are sound, and the same on any threads"), {
    s <- study(120)
    w <- weights_by(method, s$source, s$target, adjust)
    expect_length(w, 120)
    expect_true(all(is.finite(w) & w >= 0))
    expect_equal(mean(w), 1)
    expect_identical(
      weights_by(method, s$source, s$target, adjust, threads = 1),
      w
    )
    s$target$y <- "junk"
    expect_identical(weights_by(method, s$source, s$target, adjust), w)
  })

  test_that(paste(name, "weights ignore row order, units and counting"), {
    s <- study(120)
    # Cross-fitting deals rows to random folds.
    tolerance <- if (name == "learner") 0.2 else 1e-8
    expect_equal <- function(...) {
      testthat::expect_equal(..., tolerance = tolerance)
    }
    w <- weights_by(method, s$source, s$target, adjust)
    order <- withr::with_seed(1, sample(120))
    expect_equal(
      weights_by(method, s$source[order, ], s$target[170:1, ], adjust),
      w[order]
    )
    days <- lapply(s, transform, age = age * 365 + 1e5)
    expect_equal(weights_by(method, days$source, days$target, adjust), w)
    s$target$n <- rep_len(c(1, 3, 0, 7), 170)
    counted <- transport_data(s$source, s$target, target_counts = "n")
    expect_equal(
      weights_by(method, data = counted, adjust = adjust),
      weights_by(method, s$source, s$target[rep(1:170, s$target$n), ], adjust)
    )
  })

  test_that(paste(name, "weights each column as it would alone"), {
    s <- study(120)
    result <- seeded(transport_weights(
      s$source,
      s$target,
      adjust,
      method = method
    ))
    weighter <- restore_weighting(result, 2L)$weighter
    columns <- cbind(1, rep_len(c(1, 0, 2, 1, 1), 290))
    together <- weighter(columns)$weights
    expect_equal(together[, 1], result$weights)
    expect_equal(
      together[, 2],
      drop(weighter(columns[, 2, drop = FALSE])$weights)
    )
  })

  test_that(paste(name, "weights work in every verb and design"), {
    s <- study(150)
    s$source$test <- s$source$y > 0.5
    cohort <- rbind(
      cbind(s$source, s = TRUE),
      cbind(s$target, test = NA, s = FALSE)
    )
    formula <- update(adjust, died ~ .)
    for (data in list(
      transport_data(s$source, s$target),
      transport_cohort(cohort, "s")
    )) {
      seeded({
        fit <- transport_model(formula, data = data, method = method)
        result <- transport_performance(
          fit,
          metrics = c("brier", "auc"),
          folds = 3
        )
        accuracy <- transport_accuracy(
          test ~ died,
          data = data,
          adjust = adjust,
          method = method,
          estimator = "doubly_robust",
          metrics = "sensitivity"
        )
        curve <- transport_curve(result, at = 0.3)
        modifiers <- transport_modifiers(result)
        comparison <- transport_compare(fit, folds = 3)
      })
      expect_equal(transport_weights(result)$method, name)
      expect_true(all(is.finite(c(
        confint(result),
        confint(accuracy),
        coef(comparison)
      ))))
      expect_true(all(is.finite(tidy(curve)$estimate)))
      expect_equal(modifiers$errors$target, coef(result)[["brier"]])
      # An estimate has an interval, or the result says why not.
      expect_equal(
        anyNA(tidy(result)$std.error),
        grepl("No interval is given", printed(result))
      )
    }
  })
}

test_that("identical samples get equal weights", {
  s <- study(120)
  for (name in setdiff(names(all_methods()), c("learner", "given", "kernel"))) {
    w <- weights_by(all_methods()[[name]], s$source, s$source, terms_for(name))
    expect_equal(w, rep(1, 120))
  }
  for (method in all_methods()[c("learner", "kernel")]) {
    expect_lt(sd(weights_by(method, s$source, s$source, ~age)), 0.4)
  }
})

test_that("smooth methods' influence is the numerical derivative", {
  s <- study(150)
  cohort <- rbind(cbind(s$source, s = TRUE), cbind(s$target, s = FALSE))
  designs <- list(
    transport_data(s$source, s$target, "cost", "cost"),
    transport_cohort(cohort, "s", "cost")
  )
  for (name in c("entropy", "discrete", "given")) {
    for (data in designs) {
      score <- function(newdata) (newdata$sex == "male") / 2
      result <- quietly(transport_mse(
        score,
        data = data,
        adjust = terms_for(name),
        outcome = "y",
        normalize = FALSE,
        method = all_methods()[[name]]
      ))
      metrics <- expand_metrics(check_metrics(c("mse", "r_squared")))
      for (estimator in c("weighting", "doubly_robust")) {
        expect_derivatives(
          restore_analysis(result, metrics, estimator, 1L)$plan
        )
      }
    }
  }
})

test_that("a bootstrap that is not valid is refused", {
  s <- study(100)
  run <- function(...) {
    analyse(s$source, s$target, inference = "bootstrap", replicates = 20, ...)
  }
  for (method in all_methods()[c("nearest", "kernel", "learner")]) {
    expect_refusal(run(method = method), "argument", "bootstrap is not valid")
  }
  expect_refusal(
    run(outcome_model = learner_glm()),
    "argument",
    "outcome model"
  )
  expect_false(anyNA(seeded(run(method = "entropy"))$std.error))
})
