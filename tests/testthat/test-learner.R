for (name in names(all_learners())) {
  learner <- all_learners()[[name]]

  test_that(
    paste(name, "serves as tailored, participation and outcome model"),
    {
      s <- study(200)
      for (outcome in c("y", "died")) {
        seeded({
          fit <- transport_model(
            reformulate(c("age", "sex"), outcome),
            s$source,
            s$target,
            learner = learner
          )
          result <- transport_mse(
            fit,
            folds = 2,
            method = weights_learner(learner, folds = 2),
            outcome_model = learner,
            estimator = all_estimators
          )
        })
        expect_gt(cor(predict(fit, s$target), s$target$age), 0.6)
        expect_equal(is.na(tidy(result)$std.error), c(FALSE, TRUE, TRUE, FALSE))
        expect_match(printed(result), "cross-fitted")
      }
      # A stored result gives its own cross-fits again.
      expect_equal(
        quietly(transport_modifiers(result))$errors$target,
        unname(coef(result))
      )
    }
  )

  test_that(paste(name, "predicts by row, after saving and stripping too"), {
    s <- study(200)
    fit <- seeded(transport_model(
      y ~ age + region,
      s$source,
      s$target,
      learner = learner
    ))
    new <- s$target[1:5, ]
    expected <- predict(fit, new)
    expect_equal(predict(fit, new[2, ]), expected[2])
    new$age[1] <- NA
    stripped <- unserialize(serialize(transport_strip(fit), NULL))
    expect_equal(predict(stripped, new), c(NA, expected[-1]))
    expect_equal(printed(stripped), printed(fit))
    expect_equal(printed(summary(fit)) == "", FALSE)
  })
}

test_that("a custom learner is given the tailoring weights", {
  s <- study()
  for (formula in c(y ~ age + sex, died ~ age + sex)) {
    custom <- transport_model(
      formula,
      s$source,
      s$target,
      learner = plain_learner()
    )
    built_in <- transport_model(formula, s$source, s$target)
    expect_equal(predict(custom, s$target), predict(built_in, s$target))
    expect_equal(
      seeded(tidy(transport_mse(custom))),
      seeded(tidy(transport_mse(built_in)))
    )
  }
  expect_refusal(coef(custom), "argument", "no coefficients")
})

test_that("glmnet and mgcv give what they give alone", {
  skip_if_not_installed("glmnet")
  skip_if_not_installed("mgcv")
  s <- study()
  formula <- visits ~ age + bmi + offset(log(time))
  fit <- function(learner) {
    transport_model(
      formula,
      s$source,
      s$target,
      family = poisson,
      learner = learner,
      tailor = 1
    )
  }
  lasso <- fit(learner_glmnet(lambda = 0.02, thresh = 1e-14))
  w <- weights(lasso)
  alone <- glmnet::glmnet(
    as.matrix(s$source[c("age", "bmi")]),
    s$source$visits,
    "poisson",
    w,
    log(s$source$time),
    lambda = 0.02,
    thresh = 1e-14
  )
  expect_equal(coef(lasso), as.matrix(coef(alone))[, 1], tolerance = 1e-5)
  expect_true(all(is.na(tidy(lasso)$std.error)))
  additive <- mgcv::bam(
    visits ~ s(age, bs = "cr", k = 8) +
      s(bmi, bs = "cr", k = 8) +
      offset(log(time)),
    quasipoisson,
    cbind(s$source, w),
    weights = w,
    discrete = TRUE
  )
  expect_equal(
    predict(fit(learner_gam()), s$target),
    as.vector(predict(additive, s$target, type = "response")),
    tolerance = 1e-6
  )
  expect_refusal(fit(plain_learner()), "term", "offset")
})

test_that("tuning minimises the error weighted to the target", {
  s <- curved_study()
  constant <- learner_custom(
    function(x, y, weights, value) value,
    function(object, x) rep(object, nrow(x)),
    grid = list(value = seq(10, 40, 2))
  )
  fit <- transport_model(
    y ~ x,
    s$source,
    s$target,
    learner = constant,
    tailor = 0
  )
  w <- hand_odds(s$source, s$target, ~x)
  errors <- sapply(seq(10, 40, 2), \(value) {
    weighted.mean((s$source$y - value)^2, w)
  })
  expect_equal(fit$tuning$error, errors)
  expect_equal(unique(predict(fit)), seq(10, 40, 2)[which.min(errors)])
  expect_gt(predict(fit)[1], mean(s$source$y) + 5)
})

test_that("tuning never sees the fold that judges it", {
  withr::local_seed(1)
  source <- data.frame(x = runif(60), y = rnorm(60))
  seen <- list()
  spy <- learner_custom(
    function(x, y, weights, rule) x[, 1],
    function(object, x) {
      seen[[length(seen) + 1]] <<- c(object, x[, 1])
      0 * x[, 1]
    },
    grid = list(rule = 1:2)
  )
  fit <- quietly(transport_model(
    y ~ x,
    source,
    source["x"],
    learner = spy,
    tailor = 1
  ))
  seen <- list()
  quietly(transport_mse(fit, folds = 3, inference = "none"))
  # Two rules in five inner folds, for each outer fold of 40 training rows.
  expect_equal(sum(lengths(seen) == 40), 2 * 5 * 3)
  inner <- unique(lapply(seen[lengths(seen) == 40], sort))
  expect_equal(as.vector(table(unlist(inner))), rep(2, 60))
})

test_that("print says whether tailoring paid, and auto follows that", {
  s <- curved_study(3000)
  wrong <- transport_model(y ~ x, s$source, s$target, tailor = 1)
  expect_match(printed(wrong), "Tailoring: paid.", fixed = TRUE)
  expect_gte(update(wrong, tailor = "auto")$tailor, 0.75)
  expect_match(
    printed(update(wrong, tailor = "auto")),
    "chosen by cross-validation"
  )

  withr::local_seed(1)
  x <- matrix(rnorm(200 * 30), 200)
  x[101:200, 1] <- x[101:200, 1] + 1.5
  people <- data.frame(x, y = rnorm(200))
  right <- quietly(transport_model(
    y ~ .,
    people[1:100, ],
    people[101:200, ],
    tailor = "auto"
  ))
  expect_lte(right$tailor, 0.25)
})

test_that("tuning folds do not depend on the kind of generator", {
  s <- curved_study(25000)
  payoff <- function() transport_model(y ~ x, s$source, s$target)$payoff
  expect_identical(
    withr::with_seed(2, payoff(), .rng_kind = "L'Ecuyer-CMRG"),
    payoff()
  )
})

test_that("the payoff is the weighted out-of-fold error, and is not random", {
  s <- curved_study(400)
  withr::local_seed(1)
  before <- .Random.seed
  fit <- transport_model(y ~ x, s$source, s$target, tailor = 1)
  expect_identical(.Random.seed, before)
  sample <- fit$weighting$study
  fold <- inner_folds(sample, sample$rows$labelled)[seq_len(nrow(s$source))]
  w <- hand_odds(s$source, s$target, ~x)
  error <- function(weights) {
    held_out <- unsplit(
      lapply(1:5, function(k) {
        line <- lm(
          y ~ x,
          cbind(s$source, u = weights)[fold != k, ],
          weights = u
        )
        predict(line, s$source[fold == k, ])
      }),
      fold
    )
    weighted.mean((s$source$y - held_out)^2, w)
  }
  expect_equal(fit$tuning$error, c(error(w), error(1)))
})

test_that("a learner's faults are named", {
  s <- study()
  run <- function(learner, formula = died ~ age) {
    transport_model(formula, s$source, s$target, learner = learner)
  }
  custom <- function(predict) learner_custom(function(x, y, weights) 1, predict)
  expect_refusal(
    run(custom(\(object, x) x[, 1])),
    "prediction",
    "probabilities"
  )
  expect_refusal(run(custom(\(object, x) 0.5)), "prediction", "each row")
  expect_refusal(
    run(learner_custom(\(x, y, w) stop("no"), identity)),
    "convergence"
  )
  expect_refusal(run("ranger"), "argument")
  expect_refusal(run(learner_glm(), died ~ s(age)), "term", "learner_gam")
  expect_refusal(plain_learner(grid = list(a = 1:20, b = 1:20)), "limit")
  expect_refusal(
    plain_learner(a = 1, grid = list(a = 1:2)),
    "argument",
    "twice"
  )
  skip_if_not_installed("ranger")
  expect_refusal(learner_ranger(ntree = 5), "argument", "num.trees")
})

test_that("glmnet's options mean what they say", {
  skip_if_not_installed("glmnet")
  s <- study()
  run <- function(..., formula = y ~ age + bmi) {
    transport_model(formula, s$source, s$target, learner = learner_glmnet(...))
  }
  spared <- coef(run(lambda = 50, penalty.factor = c(bmi = 0)))
  expect_equal(spared[-1] == 0, c(age = TRUE, bmi = FALSE))
  expect_refusal(run(penalty.factor = 0:1), "argument", "bmi")
  expect_refusal(run(alpha = 0:1), "argument", "grid")
  expect_refusal(run(formula = y ~ 0 + age), "term", "intercept")
})

test_that("a level with one source row has no interval, and can be folded", {
  s <- study()
  s$source$sex[1] <- s$target$sex[1] <- "other"
  expect_warning(
    fit <- transport_model(
      y ~ age + sex,
      s$source,
      s$target,
      method = "entropy"
    ),
    "rests on one row"
  )
  expect_equal(is.na(tidy(fit)$std.error), c(FALSE, FALSE, FALSE, TRUE))
  expect_true(is.finite(coef(seeded(transport_mse(fit)))))
})
