seeded_mse <- function(...) withr::with_seed(1, transport_mse(...))

test_that("cross-validation refits weights and model without each fold", {
  s <- study()
  fit <- transport_model(
    y ~ age,
    s$source,
    s$target,
    adjust = ~ age + sex,
    tailor = 1
  )
  result <- seeded_mse(fit, folds = 4, estimator = "weighting")
  fold <- result$weighting$study$rows$fold
  expected <- numeric(300)
  for (k in 1:4) {
    held <- fold[1:300] == k
    odds <- hand_odds(
      s$source[!held, ],
      s$target[fold[-(1:300)] != k, ],
      ~ age + sex
    )
    expected[held] <- predict(
      lm(y ~ age, s$source[!held, ], weights = odds),
      s$source[held, ]
    )
  }
  expect_equal(augment(result)$.prediction, expected)
  expect_equal(
    unname(coef(result)),
    weighted.mean((s$source$y - expected)^2, weights(fit))
  )
  expect_match(printed(result), "4-fold cross-validation")
})

test_that("a split is the paper's procedure", {
  s <- study()
  fit <- transport_model(y ~ age, s$source, s$target, tailor = 1)
  result <- seeded_mse(
    fit,
    validation = "split",
    estimator = "weighting",
    normalize = FALSE
  )
  rows <- result$weighting$study$rows
  source <- rows$index[rows$labelled]
  target <- rows$index[!rows$labelled]
  expect_equal(lengths(list(source, target)), c(150, 175))
  odds <- hand_odds(s$source[-source, ], s$target[-target, ], ~age)
  trained <- lm(y ~ age, s$source[-source, ], weights = odds)
  test <- s$source[source, ]
  loss <- (test$y - predict(trained, test))^2
  expect_equal(
    unname(coef(result)),
    sum(hand_odds(test, s$target[target, ], ~age) * loss) / 175
  )
})

test_that("apparent error is the weighted loss in the training rows", {
  s <- study()
  fit <- transport_model(y ~ age, s$source, s$target)
  result <- transport_mse(fit, validation = "apparent", estimator = "weighting")
  expect_equal(unname(coef(result)), weighted.mean(resid(fit)^2, weights(fit)))
  expect_match(printed(result), "too optimistic")
})

test_that("a fit's own rows are recognised however they are passed", {
  s <- study()
  fit <- transport_model(y ~ age, s$source, s$target)
  scheme <- function(...) quietly(transport_mse(fit, ...))$validation$scheme
  expect_equal(tidy(seeded_mse(fit, s$source, s$target)), tidy(seeded_mse(fit)))
  expect_equal(scheme(s$source[300:1, ], s$target), "cv")
  expect_equal(scheme(s$source[1:150, ], s$target), "cv")
  expect_equal(scheme(rbind(s$source, s$training), s$target), "cv")
  expect_equal(scheme(target = s$training), "cv")
  expect_equal(scheme(s$training), "external")
})

test_that("an lm or glm trained on the source is refitted by fold", {
  s <- study()
  refits <- list(
    function(rows) lm(y ~ age + sex, rows, weights = time),
    function(rows) glm(visits ~ age, poisson, rows, offset = log(time)),
    function(rows) glm(factor(died) ~ age + region, binomial, rows)
  )
  for (refit in refits) {
    result <- seeded_mse(refit(s$source), s$source, s$target, folds = 3)
    fold <- result$weighting$study$rows$fold[1:300]
    held <- fold == 2
    expect_equal(
      augment(result)$.prediction[held],
      unname(predict(
        refit(s$source[!held, ]),
        s$source[held, ],
        type = "response"
      )),
      tolerance = 1e-6
    )
  }
})

test_that("fresh rows are not mistaken for training rows", {
  for (seed in 1:10) {
    s <- lapply(study(seed = seed), transform, age = round(age))
    for (formula in c(
      died ~ sex,
      died ~ age + sex,
      died ~ age * sex + region
    )) {
      model <- glm(formula, binomial, s$training)
      expect_equal(
        quietly(transport_mse(model, s$source, s$target))$validation$scheme,
        "external"
      )
      expect_equal(
        quietly(transport_mse(model, s$training, s$target))$validation$scheme,
        "cv"
      )
    }
  }
})

test_that("cross-validation removes the optimism of an overfitted model", {
  withr::local_seed(1)
  source <- data.frame(matrix(rnorm(150 * 50), 150), y = rnorm(150))
  model <- lm(y ~ ., source)
  error <- function(...) {
    coef(quietly(transport_mse(
      model,
      source,
      source,
      estimator = "naive",
      ...
    )))
  }
  expect_lt(error(validation = "apparent"), 0.85)
  expect_gt(error(), 1.15)
})

test_that("folds keep clusters whole and spread events and counts", {
  s <- study()
  s$source$site <- rep(1:30, 10)
  folds_of <- function(formula, data) {
    seeded_mse(
      transport_model(formula, data = data),
      folds = 5
    )$weighting$study$rows
  }
  rows <- folds_of(
    y ~ age,
    transport_data(s$source, s$target, cluster = c(source = "site"))
  )
  expect_equal(nrow(unique(cbind(rows$fold[1:300], s$source$site))), 30)
  census <- data.frame(sex = c("female", "male"), n = c(400, 600))
  rows <- folds_of(
    died ~ sex,
    transport_data(s$source, census, target_counts = "n")
  )
  expect_lte(diff(range(rowsum(rows$y, rows$fold))), 1)
  expect_equal(sum(rows$count[!rows$labelled]), 1000)
  expect_setequal(rows$fold[!rows$labelled], 1:5)
})

test_that("a split is refused for a model that has not seen the rows", {
  s <- study()
  expect_refusal(
    transport_mse(
      lm(y ~ age, s$training),
      s$source,
      s$target,
      validation = "split"
    ),
    "validation"
  )
})

test_that("a model that took labelled codes as numbers is refitted on them", {
  skip_if_not_installed("haven")
  s <- lapply(study(), transform, sex = 1 + (sex == "male"))
  run <- function(s) {
    tidy(seeded_mse(lm(y ~ age + sex, s$source), s$source, s$target))
  }
  labelled <- lapply(
    s,
    transform,
    sex = haven::labelled(sex, c(female = 1, male = 2))
  )
  expect_equal(run(labelled), run(s))
})
