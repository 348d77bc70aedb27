in_groups <- function(s, ..., model = fixed_risk, outcome = "died") {
  transport_performance(model, s$source, s$target, outcome = outcome, ...)
}

test_that("a subgroup equals its own analysis, with splines and censoring", {
  s <- survival_study(600)
  men <- lapply(s, subset, sex == "male")
  for (arguments in list(
    list(metrics = c("brier", "auc"), outcome = "died"),
    list(metrics = "mse", outcome = "y", model = fixed_score),
    list(metrics = "oe_ratio", outcome = ~ Surv(years, status), horizon = 5)
  )) {
    run <- \(...) tidy(quietly(do.call(in_groups, c(list(...), arguments))))
    both <- run(s, adjust = ~ splines::ns(age, 3) + sex, by = ~sex)
    alone <- run(men, adjust = ~ splines::ns(age, 3))
    expect_equal(
      both[both$subgroup == "male", names(alone)],
      alone,
      ignore_attr = TRUE
    )
  }
})

test_that("a subgroup's tilt and bootstrap are its own too", {
  s <- study(600)
  men <- lapply(s, subset, sex == "male")
  both <- in_groups(s, "brier", adjust = ~age, by = ~sex)
  tilted <- \(x) subset(tidy(transport_tilt(x, 0.7)), metric == "brier")
  expect_equal(
    subset(tilted(both), subgroup == "male")$conf.low,
    tilted(in_groups(men, "brier", adjust = ~age))$conf.low
  )
  resampled <- seeded(in_groups(
    s,
    "brier",
    adjust = ~age,
    by = ~sex,
    inference = "bootstrap",
    replicates = 400
  ))
  expect_equal(
    tidy(resampled)$std.error,
    tidy(both)$std.error,
    tolerance = 0.15
  )
})

test_that("a subgroup without support has a reason, and stops no other", {
  s <- study()
  s$source <- subset(s$source, sex == "male" | region != "west")
  expect_warning(
    table <- tidy(in_groups(s, "brier", adjust = ~ age + region, by = ~sex)),
    "Brier score \\[female\\] is not available.*region = \"west\""
  ) |>
    quietly()
  expect_equal(is.na(table$estimate), table$subgroup == "female")
  restricted <- quietly(in_groups(
    s,
    "brier",
    adjust = ~ age + region,
    by = ~sex,
    restrict = TRUE
  ))
  expect_false(anyNA(tidy(restricted)))
  expect_match(printed(restricted), "In subgroup female: Restricted the target")
})

test_that("overlap is checked within each subgroup", {
  s <- study(1000)
  s$source <- subset(s$source, sex == "male" | age < 60)
  result <- quietly(in_groups(s, "brier", adjust = ~age, by = ~sex))
  expect_match(
    printed(result),
    "In subgroup female: For .* no source row has age above"
  )
})

test_that("a subgroup that is one cluster gets no interval", {
  s <- study()
  data <- transport_data(s$source, s$target, cluster = "region")
  table <- tidy(quietly(transport_mse(
    fixed_risk,
    data,
    outcome = "died",
    adjust = ~age,
    by = ~region
  )))
  expect_false(anyNA(table$estimate))
  expect_equal(is.na(table$conf.low), table$subgroup != "overall")
})

test_that("what is defined without events is given", {
  s <- study()
  s$source$died[s$source$sex == "female"] <- 0
  metrics <- c("brier", "specificity", "npv", "sensitivity", "auc")
  table <- tidy(quietly(in_groups(
    s,
    metrics,
    threshold = 0.3,
    adjust = ~age,
    by = ~sex
  )))
  women <- table[table$subgroup == "female", ]
  expect_equal(is.na(women$estimate), women$metric %in% metrics[4:5])
  risk <- fixed_risk(subset(s$source, sex == "female"))
  naive <- women[women$estimator == "naive", ]
  expect_equal(naive$estimate[1:3], c(mean(risk^2), mean(risk < 0.3), 1))
  expect_equal(naive$conf.low[2], wilson(sum(risk < 0.3), length(risk))[1])
})
