# Targets that are surveys or published tables.

surveyed <- function(target) {
  target$psu <- rep_len(1:40, nrow(target))
  target$stratum <- target$psu %% 4
  survey::svydesign(~psu, strata = ~stratum, weights = ~time, data = target)
}

test_that("a survey's share of the variance is the survey package's", {
  skip_if_not_installed("survey")
  s <- study()
  design <- surveyed(s$target)
  totals <- data.frame(sex = c("female", "male"), Freq = c(300, 250))
  designs <- list(
    design,
    survey::as.svrepdesign(design, "JKn"),
    survey::postStratify(design, ~sex, totals),
    subset(design, age > 50)
  )
  # The model-based Brier score is a plain mean over the target.
  for (design in designs) {
    p <- fixed_risk(design$variables)
    mean <- survey::svymean(p * (1 - p), design)
    table <- quietly(analyse(
      s$source,
      design,
      ~age,
      "died",
      fixed_risk,
      estimator = "model_based"
    ))
    expect_equal(table$estimate, unname(coef(mean)))
    linear <- inherits(design, "survey.design2")
    expect_equal(
      table$std.error,
      as.vector(survey::SE(mean)),
      tolerance = if (linear) 1e-8 else 1e-3
    )
  }
})

test_that("a survey gives the estimates of its weights, in every verb", {
  skip_if_not_installed("survey")
  s <- study()
  s$target$age[1:5] <- NA
  design <- surveyed(s$target)
  plain <- transport_data(
    s$source,
    design$variables,
    target_weights = "time",
    cluster = c(target = "psu")
  )
  run <- function(...) {
    seeded(transport_model(died ~ age + sex, ..., na_action = "omit"))
  }
  fit <- run(s$source, design)
  expect_equal(coef(fit), coef(run(plain)))
  expect_equal(vcov(fit), vcov(run(plain)), tolerance = 0.05)
  result <- seeded(transport_mse(fit))
  expect_equal(coef(result), coef(seeded(transport_mse(run(plain)))))
  expect_match(
    printed(result),
    "345 target (a survey); 40 clusters",
    fixed = TRUE
  )
  expect_false(anyNA(tidy(transport_curve(result, at = 0.3))))
  expect_refusal(
    transport_mse(fit, inference = "bootstrap"),
    "argument",
    "survey"
  )
  expect_refusal(transport_cohort(design, "died"), "argument", "survey design")
  expect_refusal(
    transport_data(s$source, design, target_weights = "time"),
    "argument"
  )
  s$target$secret <- "confidential"
  saved <- serialize(run(s$source, surveyed(s$target)), NULL)
  expect_length(grepRaw("confidential", saved), 0)
})

table_of <- function(target, ...) {
  target_summary(
    nrow(target),
    means = colMeans(target[c("age", "bmi")]),
    sds = c(age = sd(target$age)),
    proportions = list(sex = c(Male = mean(target$sex == "male")), ...)
  )
}

test_that("a table gives the weights that its rows would", {
  s <- study()
  table <- table_of(s$target, region = proportions(table(s$target$region)))
  adjust <- ~ age + I(age^2) + bmi + sex + region
  expect_equal(
    weights(transport_weights(s$source, table)),
    weights(transport_weights(s$source, s$target, adjust, method = "entropy")),
    tolerance = 1e-7
  )
  expect_snapshot(table)
})

test_that("a table's standard error is the balancing formula's", {
  s <- study()
  result <- transport_mse(
    fixed_score,
    s$source,
    table_of(s$target),
    outcome = "y"
  )
  u <- proportions(weights(result))
  loss <- (s$source$y - fixed_score(s$source))^2
  regression <- lm(loss ~ age + I(age^2) + bmi + sex, s$source, weights = u)
  explained <- sum(u * (fitted(regression) - sum(u * loss))^2)
  expect_equal(tidy(result)$estimator, c("weighting", "naive"))
  expect_equal(coef(result)[[1]], sum(u * loss))
  expect_equal(
    vcov(result)[[1]],
    sum((u * residuals(regression))^2) + explained / 350
  )
  expect_match(printed(result), "350 target (a published table)", fixed = TRUE)
})

test_that("proportions are read as papers print them", {
  s <- study()
  s$source$grade <- rep_len(1:3, 300)
  shares <- function(column, ...) {
    w <- weights(quietly(transport_weights(
      s$source,
      target_summary(100, proportions = list(...))
    )))
    as.vector(tapply(w, s$source[[column]], sum)) / 300
  }
  expect_equal(shares("died", died = 0.4), c(0.6, 0.4))
  expect_equal(shares("grade", grade = c(`3` = 0.5)), c(0.25, 0.25, 0.5))
  expect_equal(
    shares("region", region = c(east = 0.33, north = 0.33, west = 0.33)),
    rep(1 / 3, 3)
  )
  expect_equal(
    shares("region", region = c(east = 0.5, north = 0.5)),
    c(0.5, 0.5, 0)
  )
  expect_refusal(shares("region", region = c(south = 0.1)), "support", "south")
  expect_refusal(shares("sex", sex = 0.4), "argument", "Name the level")
  expect_refusal(shares("sex", sex = c(male = 48)), "argument", "percentages")
  expect_refusal(
    shares("sex", sex = c(male = 0.4, female = 0.4)),
    "support",
    "sex"
  )
})

test_that("a table that cannot be met names the variable", {
  s <- study()
  run <- function(...) transport_weights(s$source, target_summary(200, ...))
  expect_refusal(run(c(age = 58, bmi = 0.27)), "support", "figures for bmi.")
  expect_refusal(
    run(c(bmi = 27, age = 58), c(age = 60)),
    "support",
    "figures for age."
  )
  s$source$months <- 12 * s$source$age
  expect_refusal(
    run(c(age = 58, months = 600)),
    "support",
    "months together with those for age"
  )
  expect_refusal(run(c(Age = 58)), "column", "Did you mean")
  expect_refusal(run(c(sex = 0.5)), "type")
  expect_refusal(run(sds = c(age = 9)), "argument")
})

test_that("a table serves every verb, and refuses what needs rows", {
  s <- study()
  table <- table_of(s$target)
  fit <- transport_model(died ~ age + region, s$source, table)
  result <- seeded(transport_performance(fit, by = ~sex))
  expect_equal(weights(result), weights(transport_weights(s$source, table)))
  expect_false(anyNA(confint(result)))
  expect_false(anyNA(tidy(transport_curve(result, at = 0.3))))
  expect_false(anyNA(tidy(transport_modifiers(result))$conf.low))
  expect_false(anyNA(tidy(transport_tilt(result, 1, 0.5))$conf.low))
  expect_length(
    coef(seeded(transport_compare(list(y ~ age, y ~ bmi), s$source, table))),
    2
  )
  expect_length(
    coef(transport_accuracy(
      I(y > 0) ~ died,
      s$source,
      table,
      prevalence = 0.2
    )),
    6
  )
  for (option in list(
    list(estimator = "doubly_robust"),
    list(validation = "split"),
    list(inference = "bootstrap"),
    list(method = "nearest"),
    list(adjust = ~age)
  )) {
    expect_refusal(
      do.call(transport_mse, c(list(fit), option)),
      "argument",
      names(option)
    )
  }
})
