test_that("each model's estimates are those that it gets alone", {
  s <- study()
  models <- list(
    small = y ~ age,
    large = y ~ poly(age, 2) + sex,
    own = lm(y ~ age + sex, s$source),
    score = fixed_score
  )
  adjust <- ~ age + sex
  table <- seeded(tidy(transport_compare(
    models,
    s$source,
    s$target,
    adjust = adjust
  )))
  models[1:2] <- lapply(
    models[1:2],
    transport_model,
    s$source,
    s$target,
    adjust
  )
  for (name in names(models)) {
    alone <- seeded(analyse(s$source, s$target, adjust, model = models[[name]]))
    expect_equal(
      table[table$model == name, names(alone)],
      alone,
      ignore_attr = TRUE
    )
  }
  headline <- table[table$estimator == "doubly_robust", ]
  expect_equal(headline$rank, 1:4)
  expect_equal(headline$difference, headline$estimate - min(headline$estimate))
})

test_that("a paired difference is the estimate of the difference in loss", {
  s <- study()
  other <- function(newdata) 1.3 * fixed_score(newdata)
  gain <- metric_loss(function(y, prediction) {
    (y - 1.3 * prediction)^2 - (y - prediction)^2
  })
  for (inference in c("influence", "bootstrap")) {
    arguments <- list(
      source = s$source,
      target = s$target,
      adjust = ~age,
      outcome = "y",
      estimator = "weighting",
      inference = inference,
      replicates = 30
    )
    paired <- seeded(tidy(do.call(
      transport_compare,
      c(list(list(a = fixed_score, b = other), reference = "a"), arguments)
    )))
    direct <- seeded(tidy(do.call(
      transport_performance,
      c(list(fixed_score, metrics = gain), arguments)
    )))
    expect_equal(
      unlist(paired[paired$model == "b", startsWith(names(paired), "diff")]),
      unlist(direct[3:6]),
      ignore_attr = TRUE
    )
  }
})

test_that("the order follows the target, and each metric's direction", {
  s <- curved_study(2000)
  models <- list(
    for_source = function(newdata) -4.6 + 5.2 * newdata$x,
    for_target = function(newdata) -11 + 6.6 * newdata$x
  )
  result <- transport_compare(
    models,
    s$source,
    s$target,
    c("mse", "r_squared", "calibration_slope"),
    adjust = ~x,
    outcome = "y"
  )
  expect_named(coef(result), c("for_target", "for_source"))
  best <- subset(tidy(result), rank == 1 & estimator != "weighting")
  expect_equal(best$model[1:5], rep_len(c("for_target", "for_source"), 5))
  expect_s3_class(ggplot2::ggplot_build(plot(result)), "ggplot_built")
  expect_equal(printed(transport_strip(result)), printed(result))
})

test_that("a fit is compared with its unweighted form", {
  s <- curved_study()
  fit <- transport_model(y ~ x, s$source, s$target)
  result <- seeded(transport_compare(fit))
  expect_equal(
    coef(result),
    c(
      tailored = coef(seeded(transport_mse(fit)))[[1]],
      unweighted = coef(seeded(transport_mse(update(fit, tailor = 0))))[[1]]
    )
  )
  expect_snapshot(result)
})

test_that("learners share a formula, and models with holes share their rows", {
  s <- study()
  result <- seeded(transport_compare(
    list(learner_glm(), plain_learner()),
    s$source,
    s$target,
    formula = died ~ age
  ))
  expect_setequal(names(coef(result)), c("GLM", "custom learner"))
  expect_equal(tidy(result)$difference, rep(0, 6), tolerance = 1e-7)

  s$source$region[1:100] <- NA
  result <- seeded(transport_compare(
    list(died ~ sex, died ~ region),
    s$source,
    s$target,
    na_action = "omit"
  ))
  expect_equal(unname(sapply(result$models, nobs)), c(200, 200))
  expect_equal(
    unname(sapply(result$models, \(x) x$validation$scheme)),
    c("cv", "cv")
  )
})

test_that("candidates that cannot be compared are refused", {
  s <- study()
  run <- function(models, ...) {
    transport_compare(models, s$source, s$target, ...)
  }
  expect_refusal(run(list(cost ~ age, log(cost) ~ age)), "outcome", "different")
  expect_refusal(run(list(y ~ age)), "argument")
  expect_refusal(run(list(y ~ age, learner_glm())), "argument", "formula")
  expect_refusal(run(list(y ~ age, fixed_score)), "argument", "adjust")
  expect_refusal(run(list(y ~ age, y ~ sex), reference = "x"), "argument")
  expect_refusal(
    run(list(died ~ age, `{logits}` = fixed_score), adjust = ~age),
    "prediction",
    "{logits}"
  )
})

test_that("a comparison needs one target, and outcomes to judge by", {
  s <- study()
  fits <- lapply(s[c("target", "training")], \(x) {
    transport_model(y ~ age, s$source, x)
  })
  expect_refusal(transport_compare(fits), "argument", "differ in their target")
  expect_length(coef(seeded(transport_compare(fits, target = s$target))), 2)
  expect_refusal(
    transport_compare(fits[[1]], estimator = "model_based"),
    "argument"
  )
})

test_that("each power of each formula is judged as its own fit would be", {
  s <- study()
  formulas <- list(small = died ~ age, large = died ~ poly(age, 2) + sex)
  for (validation in c("cv", "split", "apparent", "optimism")) {
    run <- function(verb, model, ...) {
      seeded(verb(
        model,
        s$source,
        s$target,
        adjust = ~ age + sex,
        validation = validation,
        replicates = 5,
        ...
      ))
    }
    compared <- run(transport_compare, formulas, tailor = c(0, 0.5))
    for (name in names(formulas)) {
      for (power in c(0, 0.5)) {
        fit <- transport_model(
          formulas[[name]],
          s$source,
          s$target,
          ~ age + sex,
          tailor = power
        )
        label <- sprintf("%s (tailor = %g)", name, power)
        expect_equal(
          tidy(compared$models[[label]]),
          tidy(run(transport_mse, fit))
        )
        if (validation != "split") {
          expect_equal(compared$coefficients[[label]], coef(fit))
        }
      }
    }
  }
})

test_that("a split's coefficients are those of its training half", {
  s <- curved_study()
  compared <- seeded(transport_compare(
    list(line = y ~ x),
    s$source,
    s$target,
    tailor = 0:1,
    validation = "split"
  ))
  judged <- compared$weighting$study$rows
  train <- s$source[-judged$index[judged$labelled], ]
  others <- s$target[-judged$index[!judged$labelled], ]
  odds <- hand_odds(train, others, ~x)
  expect_equal(
    compared$coefficients[c("line (tailor = 0)", "line (tailor = 1)")],
    list(coef(lm(y ~ x, train)), coef(lm(y ~ x, train, weights = odds))),
    ignore_attr = "names"
  )
})

test_that("formulas that are fitted here meet a fit's checks", {
  s <- study()
  run <- function(models, ...) {
    withr::with_seed(1, transport_compare(models, s$source, s$target, ...))
  }
  s$source$twice <- 2 * s$source$age
  s$target$twice <- 2 * s$target$age + rnorm(350, sd = 0.01)
  s$source$sure <- s$source$died * (s$source$sex == "male")
  both <- list(y ~ age, y ~ sex)
  expect_refusal(run(list(y ~ age, y ~ age + twice)), "support")
  expect_refusal(run(list(y ~ age, y ~ I(age - mean(age)))), "term", "rows")
  expect_refusal(run(list(y ~ age, y ~ 0)), "argument", "one coefficient")
  expect_refusal(run(both, family = "poisson"), "outcome", "0 or more")
  expect_refusal(run(both, outcome = "cost"), "outcome", "transport_model")
  expect_refusal(run(both, tailor = c(0, 2)), "argument", "tailor")
  expect_refusal(run(both, tailor = 0:25 / 25), "limit")
  expect_warning(
    run(list(sure ~ age, sure ~ sex), estimator = "weighting"),
    class = "transportpred_warning_separation"
  )
})

test_that("formulas that are fitted here are tailored to a restricted target", {
  s <- study()
  s$target$age[1:40] <- s$target$age[1:40] + 200
  run <- function(verb, model, ...) {
    seeded(verb(model, s$source, s$target, restrict = TRUE, ...))
  }
  expect_equal(
    run(transport_compare, list(a = y ~ age), tailor = 0:1)$coefficients[[
      "a (tailor = 1)"
    ]],
    coef(run(transport_model, y ~ age, tailor = 1))
  )
})

test_that("formulas that read alike keep their own constants", {
  s <- study()
  formulas <- lapply(c(square = 2, cube = 3), function(k) y ~ I(age^k))
  compared <- seeded(transport_compare(
    formulas,
    s$source,
    s$target,
    adjust = ~age,
    tailor = 0
  ))
  expect_equal(
    compared$coefficients[names(formulas)],
    lapply(formulas, \(formula) coef(lm(formula, s$source)))
  )
})

test_that("the default adjust has the terms of each, whatever their names", {
  s <- study()
  formulas <- lapply(1:3, function(k) y ~ I(age^k))
  log <- sqrt
  formulas <- c(formulas, y ~ log(bmi), as.formula("y ~ log(bmi)", baseenv()))
  adjust <- ~ age + I(age^2) + I(age^3) + sqrt(bmi) + base::log(bmi)
  odds <- hand_odds(s$source, s$target, adjust)
  expect_equal(
    weights(seeded(transport_compare(formulas, s$source, s$target))),
    odds / mean(odds),
    tolerance = 1e-6
  )
})

test_that("formulas are fitted to the rows that are judged, however chosen", {
  s <- study()
  run <- function(models, source, target, ...) {
    compared <- seeded(
      transport_compare(models, source, target, adjust = ~age, ...)
    )
    compared$coefficients$line
  }
  young <- lapply(s, function(table) table[table$age < 65, ])
  partial <- function(newdata) ifelse(newdata$age < 65, 0, NA)
  expect_equal(
    run(list(line = y ~ age, partial), s$source, s$target, na_action = "omit"),
    coef(transport_model(y ~ age, young$source, young$target))
  )
  s$target$bmi[s$target$age >= 65] <- 500
  expect_equal(
    run(list(line = y ~ age, y ~ bmi), s$source, s$target, restrict = TRUE),
    coef(quietly(transport_model(y ~ age, s$source, young$target)))
  )
})

test_that("several powers need a formula or a learner, and one is enough", {
  s <- study()
  compared <- seeded(
    transport_compare(y ~ age, s$source, s$target, tailor = 0:1)
  )
  expect_setequal(names(coef(compared)), sprintf("y ~ age (tailor = %d)", 0:1))
  fit <- transport_model(y ~ age, s$source, s$target)
  expect_refusal(transport_compare(fit, tailor = 0:1), "argument", "has none")
})
