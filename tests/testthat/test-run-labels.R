labelled_data <- function(s, known, probability, columns = "died", ...) {
  s$target[!known, columns] <- NA
  transport_data(
    s$source,
    s$target,
    target_outcome = columns,
    label_probability = probability,
    ...
  )
}

judge_labels <- function(
  data,
  metrics = c("brier", "auc", "oe_ratio"),
  ...,
  outcome = "died"
) {
  transport_performance(
    fixed_risk,
    data,
    metrics = metrics,
    adjust = ~ age + sex,
    outcome = outcome,
    ...
  )
}

every_third <- function(s) seq_len(nrow(s$target)) %% 3 == 0

test_that("with every row labelled, the estimate is the target's own", {
  s <- study()
  own <- judge_labels(transport_data(s$target, s$target), estimator = "naive")
  result <- judge_labels(labelled_data(s, TRUE, NULL))
  expect_equal(coef(result), coef(own))
  expect_equal(confint(result), confint(own))
  curve <- \(x) tidy(transport_curve(x, "calibration", at = c(0.2, 0.4)))
  expect_equal(curve(result)$estimate[c(1, 3)], curve(own)$estimate)
})

test_that("the estimate is a recalibrated risk plus weighted residuals", {
  s <- study()
  s$target$chance <- ifelse(s$target$age > 58, 0.6, 0.3)
  known <- withr::with_seed(1, runif(350) < s$target$chance)
  result <- judge_labels(labelled_data(s, known, "chance"), "oe_ratio")

  s$target$guide <- predict(glm(died ~ age + sex, binomial, s$source), s$target)
  labels <- s$target[known, ]
  risk <- predict(
    glm(died ~ guide + age, binomial, labels),
    s$target,
    "response"
  )
  observed <- mean(risk) +
    weighted.mean(labels$died - risk[known], 1 / labels$chance)
  expect_equal(
    coef(result)[[1]],
    observed / mean(fixed_risk(s$target)),
    tolerance = 1e-6
  )
})

test_that("influence is the derivative, with known or modelled probabilities", {
  s <- study(200)
  for (probability in list(1 / 3, ~bmi)) {
    x <- judge_labels(
      labelled_data(s, every_third(s), probability),
      by = ~sex
    ) |>
      quietly()
    weighting <- stored_weighting(x, 1L, subgroups = TRUE)
    metrics <- expand_metrics(
      check_metrics(c("brier", "auc")),
      NULL,
      names(weighting$subgroups)
    )
    expect_derivatives(restore_plan(
      x,
      weighting,
      metrics,
      c("labelled", "weighting"),
      1L
    ))
  }
})

test_that("outcome shift is tested, or is said not to have been", {
  s <- study(900)
  expect_match(
    printed(judge_labels(transport_data(s$source, s$target))),
    "Outcome shift: NOT CHECKED"
  )
  expect_match(
    printed(judge_labels(labelled_data(s, every_third(s), 1 / 3))),
    "tested, and not found"
  )
  s$target$died[seq(1, 950, 2)] <- 1
  expect_match(
    printed(judge_labels(labelled_data(s, every_third(s), 1 / 3))),
    "FOUND (p < 0.001)",
    fixed = TRUE
  )
})

test_that("selected labels do not pass as a random sample", {
  s <- study(900)
  oldest <- withr::with_seed(1, runif(950) < plogis((s$target$age - 66) / 8))
  expect_refusal(labelled_data(s, oldest, NULL), "argument", "still arriving")
  expect_refusal(
    judge_labels(labelled_data(s, oldest, mean(oldest))),
    "weights",
    "higher predictions"
  )
  expect_refusal(
    judge_labels(labelled_data(s, every_third(s), 0.5)),
    "weights",
    "fewer"
  )
  expect_refusal(labelled_data(s, oldest, ~died), "argument", "outcome")
  expect_refusal(
    judge_labels(labelled_data(s, s$target$sex == "male", ~sex)),
    "support",
    "No labelled row"
  )
})

test_that("labels must be coded as the source's outcomes are", {
  s <- study()
  clean <- coef(judge_labels(labelled_data(s, every_third(s), 1 / 3)))
  recoded <- function(source, target) {
    s$source$died <- source[s$source$died + 1]
    s$target$Outcome <- target[s$target$died + 1]
    coef(quietly(judge_labels(
      labelled_data(s, every_third(s), 1 / 3, "Outcome"),
      event = source[2]
    )))
  }
  expect_equal(recoded(c("no", "yes"), c("No", "YES ")), clean)
  expect_equal(recoded(0:1, c(FALSE, TRUE)), clean)
  expect_refusal(recoded(c("no", "yes"), c("N", "Y")), "outcome", "not coded")
  expect_refusal(recoded(0:1, 1:2), "outcome", "not coded")
})

test_that("follow-up times give the target's Kaplan-Meier risk", {
  skip_if_not_installed("survival")
  s <- study()
  s$target$days <- s$target$time
  s$target$time <- NULL
  data <- transport_data(
    s$source,
    s$target,
    target_outcome = c(time = "days", "died")
  )
  result <- judge_labels(
    data,
    "oe_ratio",
    outcome = ~ Surv(time, died),
    horizon = 1.6,
    censoring = ~1
  )
  curve <- survival::survfit(survival::Surv(days, died) ~ 1, s$target)
  expect_equal(
    coef(result)[[1]],
    (1 - summary(curve, 1.6)$surv) / mean(fixed_risk(s$target))
  )
})

test_that("an imputed outcome is no label, and a fit keeps its labels unread", {
  skip_if_not_installed("mice")
  s <- study()
  data <- labelled_data(s, every_third(s), 1 / 3)
  expect_message(fit <- transport_model(died ~ age, data), "not used to fit")
  expect_equal(coef(fit), coef(transport_model(died ~ age, s$source, s$target)))
  expect_equal(tidy(transport_mse(fit))$estimator[1], "labelled")

  s$target$died[!every_third(s)] <- NA
  imputed <- mice::mice(
    transform(s$target, sex = factor(sex)),
    m = 2,
    maxit = 1,
    printFlag = FALSE,
    seed = 1
  )
  pooled <- transport_data(
    s$source,
    imputed,
    target_outcome = "died",
    label_probability = 1 / 3
  )
  expect_equal(coef(judge_labels(pooled)), coef(judge_labels(data)))
})

test_that("a plan's width is the one that its labels then give", {
  s <- study(3000)
  result <- judge_labels(
    transport_data(s$source, s$target),
    c("oe_ratio", "brier")
  )
  plan <- withr::with_seed(
    1,
    transport_sample(result, width = 0.03, metric = "brier")
  )
  expect_lte(plan$width, 0.03)
  expect_gt(transport_sample(result, plan$n - 1, metric = "brier")$width, 0.03)
  expect_lt(plan$width, plan$even_width)
  s$target$chance <- tidy(plan)$probability
  after <- judge_labels(
    labelled_data(s, tidy(plan)$selected, "chance"),
    "brier"
  )
  expect_equal(diff(c(confint(after))), 0.03, tolerance = 0.1)
  expect_match(printed(plan), "of 3,050 rows")
  expect_refusal(
    transport_sample(result, width = 1e-4),
    "argument",
    "Even with all"
  )
  expect_refusal(transport_sample(result), "argument", "either")
})

test_that("each row is drawn as often as its probability says", {
  withr::local_seed(1)
  chance <- label_probabilities(c(100, 1, 1, 4, 9, 0), 3)
  expect_equal(c(sum(chance), chance[1]), c(3, 1))
  expect_equal(
    rowMeans(replicate(4000, draw_labels(chance))),
    chance,
    tolerance = 0.03
  )
})

test_that("only the rows that are analysed need a probability", {
  s <- study()
  s$target$chance <- replace(rep(1 / 3, 350), 1:2, NA)
  judge <- \() {
    quietly(judge_labels(
      labelled_data(s, every_third(s), "chance"),
      na_action = "omit"
    ))
  }
  expect_refusal(judge(), "weights", "0 or missing in 2 rows")
  s$target$age[1:2] <- NA
  expect_equal(glance(judge())$n_target, 348)
})
