test_that("with no target, a fit is the ordinary one", {
  s <- study()
  fit <- transport_model(died ~ age + sex, s$source)
  expect_equal(
    coef(fit),
    coef(exact_glm(died ~ age + sex, s$source, binomial()))
  )
  expect_match(printed(transport_mse(fit)), "in the sample.*10-fold")
  expect_refusal(
    transport_weights(s$source, adjust = ~age),
    "argument",
    "target"
  )
})

test_that("a survey as source has the survey's own variance", {
  skip_if_not_installed("survey")
  s <- study()
  s$source <- transform(
    s$source,
    unit = rep(1:30, 10),
    loss = (y - fixed_score(s$source))^2
  )
  design <- survey::svydesign(
    ~unit,
    strata = ~ I(unit > 15),
    weights = ~time,
    data = s$source
  )
  table <- analyse(design, adjust = NULL)
  result <- transport_mse(fixed_score, design, outcome = "y")
  expect_match(report_methods(result, NULL), "the source's survey design")
  mean <- survey::svymean(~loss, design)
  expect_equal(
    c(table$estimate, table$std.error),
    unname(c(coef(mean), survey::SE(mean)))
  )
  expect_equal(
    analyse(design, s$target)$estimate,
    analyse(transport_data(s$source, s$target, "time"))$estimate
  )
  expect_refusal(
    analyse(design, s$target, inference = "bootstrap"),
    "argument",
    "design"
  )
})

test_that("a calibration plot has the outcome in tenths of the predictions", {
  s <- study(500)
  curve <- transport_curve(
    transport_mse(fixed_risk, s$source, outcome = "died"),
    "calibration"
  )
  tenth <- ceiling(rank(s$source$age) / 50)
  expect_equal(
    curve$details$groups$estimate,
    as.vector(tapply(s$source$died, tenth, mean))
  )
  expect_equal(
    curve$details$groups$prediction,
    as.vector(tapply(fixed_risk(s$source), tenth, mean))
  )
  expect_equal(sum(curve$details$spread$target), 1)
  expect_equal(
    ggplot2::layer_data(plot(curve), 4)$y,
    curve$details$groups$estimate
  )
})

test_that("a distance that noise explains has a lower limit of 0", {
  cell <- list(raw = 0.03, std_error = 0.01, df = Inf, dimensions = 4L)
  expect_equal(distance_interval(cell, 0.95), c(0, 0.03 + 0.01 * qnorm(0.975)))
  cell$raw <- 0.06
  expect_equal(
    pchisq(36, 4, (distance_interval(cell, 0.95)[1] / 0.01)^2),
    0.975
  )
})

test_that("compared models have their own curves, and a report", {
  s <- study()
  compared <- transport_compare(
    list(a = fixed_risk, b = \(d) plogis(d$bmi / 9 - 3)),
    s$source,
    s$target,
    "auc",
    adjust = ~ age + bmi,
    outcome = "died"
  )
  curves <- transport_curve(compared, at = 0.3)
  expect_equal(
    tidy(curves)$estimate[tidy(curves)$model == "b"],
    tidy(transport_curve(compared$models$b, at = 0.3))$estimate[1]
  )
  expect_output(print(curves), "ROC curve")
  report <- toString(report_sections(compared, NULL, \(...) NULL, 1L))
  expect_match(report, "2 candidates were judged in the same rows")
  expect_no_match(report, "Not available")
})

test_that("the covariate that drives the AUC is found to modify it", {
  s <- study(1500)
  result <- transport_performance(
    fixed_risk,
    s$source,
    s$target,
    "auc",
    adjust = ~ age + bmi,
    outcome = "died"
  )
  table <- tidy(transport_modifiers(result, "auc"))
  expect_lt(table$p.value[table$covariate == "age"], 0.001)
  expect_equal(
    table$estimate[table$covariate == "(gap)"],
    -diff(tidy(result)$estimate[c(1, 3)])
  )
})

test_that("a report has its methods, labels, checklist and a plain equation", {
  skip_if_not_installed("survival")
  s <- study()
  attr(s$source$age, "label") <- "Age in years"
  model <- survival::coxph(
    survival::Surv(time, died) ~ I(-age) + bmi + I(age^2 - 9000),
    s$training
  )
  result <- transport_mse(
    model,
    s$source,
    s$target,
    adjust = ~age,
    horizon = 1.6
  )
  lines <- report_sections(result, NULL, \(...) NULL, 1L)
  for (text in c(
    "Age in years",
    "were doubly robust",
    "chance of staying",
    "23a",
    "e078378",
    "exp(sum + "
  )) {
    expect_match(toString(lines), md_text(text), fixed = TRUE)
  }
})
