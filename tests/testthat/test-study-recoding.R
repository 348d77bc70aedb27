# Two samples in which the very ill have their BMI measured less often.
incomplete_study <- function(n = 400) {
  lapply(study(n), function(people) {
    people$bmi[people$age + 20 * sin(seq_along(people$age)) > 70] <- NA
    people$sex[seq(3, nrow(people), 11)] <- NA
    people
  })
}

# What a user would do by hand.
filled_in <- function(people, value) {
  people$unknown <- as.double(is.na(people$bmi))
  people$bmi[is.na(people$bmi)] <- value
  people$sex[is.na(people$sex)] <- "unrecorded"
  people
}

takes_gaps <- function(d) {
  plogis((d$age - 70) / 15 + ifelse(is.na(d$bmi), 0.7, (d$bmi - 27) / 10))
}

test_that("indicators equal those made by hand, and the model sees the gaps", {
  s <- incomplete_study()
  result <- quietly(transport_performance(
    takes_gaps,
    s$source,
    s$target,
    adjust = ~ age + bmi + sex,
    outcome = "died",
    na_action = "indicator"
  ))
  s <- lapply(s, \(x) filled_in(cbind(x, risk = takes_gaps(x)), 0))
  by_hand <- transport_performance(
    "risk",
    s$source,
    s$target,
    adjust = ~ age + bmi + sex + unknown,
    outcome = "died"
  )
  expect_equal(tidy(result), tidy(by_hand), tolerance = 1e-6)
  expect_equal(nobs(result), 400)
  expect_equal(is.na(augment(result)$bmi), s$source$unknown == 1)
  expect_match(
    printed(result),
    "Missingness is a covariate: bmi (",
    fixed = TRUE
  )
})

test_that("a model that is fitted here takes gaps, then and later", {
  s <- incomplete_study()
  fit <- quietly(transport_model(
    y ~ age + bmi + sex,
    s$source,
    s$target,
    na_action = "indicator",
    tailor = 1
  ))
  filled <- lapply(s, filled_in, 0)
  terms <- y ~ age + bmi + sex + unknown
  filled$source$odds <- hand_odds(filled$source, filled$target, terms[-2])
  by_hand <- lm(terms, filled$source, weights = odds)
  expect_equal(
    predict(fit, s$training),
    unname(predict(by_hand, filled$training))
  )
  expect_equal(predict(fit), unname(fitted(by_hand)))

  other <- transport_model(terms, filled$source, filled$target, tailor = 1)
  judge <- \(...) {
    withr::with_seed(
      1,
      coef(quietly(transport_mse(..., estimator = "weighting")))
    )
  }
  expect_equal(judge(fit), judge(other))
  expect_equal(
    judge(fit, s$training, s$target),
    judge(other, filled$training, filled$target)
  )
  expect_equal(
    predict(fit, s$training, interval = "prediction"),
    predict(other, filled$training, interval = "prediction")
  )
  expect_equal(coef(quietly(update(fit))), coef(fit))
})

test_that("a missing value is a subgroup of its own, never a stand-in's", {
  s <- incomplete_study()
  table <- quietly(analyse(
    s$source,
    s$target,
    ~age,
    by = ~ I(bmi > 27),
    na_action = "indicator",
    estimator = "naive"
  ))
  loss <- (s$source$y - fixed_score(s$source))^2
  expect_equal(
    table$estimate[-1],
    as.vector(tapply(loss, addNA(s$source$bmi > 27), mean))
  )
})

test_that("indicators cannot stand in for what must be known", {
  s <- incomplete_study()
  judge <- function(source = s$source, target = s$target, ...) {
    quietly(analyse(source, target, ~ age + bmi, na_action = "indicator", ...))
  }
  expect_refusal(
    judge(model = lm(y ~ bmi, s$training)),
    "missing",
    "prediction"
  )
  expect_refusal(judge(transform(s$source, y = replace(y, 1, NA))), "missing")
  expect_refusal(judge(filled_in(s$source, 25)), "support", "bmi (missing)")
})

test_that("only blank rows at a table's end are taken for nobody", {
  s <- incomplete_study()
  target <- s$target[c(1:200, NA, 201:450, NA, NA), c("age", "bmi")]
  s$source$age[1:9] <- NA
  weights <- quietly(transport_weights(
    s$source,
    target,
    ~ age + bmi,
    na_action = "indicator"
  ))
  expect_equal(glance(weights)$n_target, 451)
})

test_that("rare and new labels are pooled as they would be by hand", {
  s <- study(400)
  s$source$ward <- rep(c("a", "b", "c", "d", "e"), c(200, 170, 22, 5, 3))
  s$target$ward <- rep(c("a", "b", "c", "new"), c(200, 200, 30, 20))
  pooled <- lapply(s[1:2], \(x) transform(x, ward = sub("^[^ab].*", "z", ward)))
  expect_refusal(analyse(s$source, s$target, ~ward), "support", "pool_levels")

  # The two rarest are too few for a pool, so it takes the next one too.
  seen <- NULL
  model <- function(d) {
    seen <<- union(seen, d$ward)
    fixed_score(d)
  }
  expect_equal(
    quietly(analyse(
      s$source,
      s$target,
      ~ age + ward,
      model = model,
      pool_levels = 10
    )),
    analyse(pooled$source, pooled$target, ~ age + ward)
  )
  expect_true("new" %in% seen)

  fit <- quietly(transport_model(
    y ~ age + ward,
    s$source,
    s$target,
    pool_levels = 10
  ))
  by_hand <- transport_model(y ~ age + ward, pooled$source, pooled$target)
  expect_equal(predict(fit, s$target), predict(by_hand, pooled$target))
  expect_match(printed(fit), "pooled: 4 of ward")
})

test_that("a term that has a value for a gap is shown the gap", {
  s <- incomplete_study()
  formula <- y ~ age * is.na(bmi) + ifelse(is.na(bmi), -3, bmi)
  fit <- quietly(transport_model(
    formula,
    s$source,
    s$target,
    na_action = "indicator",
    tailor = 0
  ))
  plain <- lm(formula, s$source)
  expect_equal(coef(fit)[names(coef(plain))], coef(plain))
  expect_equal(predict(fit, s$training), unname(predict(plain, s$training)))
  expect_output(
    print(summary(transport_weights(fit))),
    "bmi (missing)",
    fixed = TRUE
  )

  table <- quietly(analyse(
    s$source,
    s$target,
    ~age,
    by = ~ is.na(bmi),
    na_action = "indicator"
  ))
  expect_equal(unique(table$subgroup), c("overall", "FALSE", "TRUE"))
})
