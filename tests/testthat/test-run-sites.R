with_sites <- function(n = 1000, count = 5) {
  s <- study(n)
  s$source$hospital <- rep_len(LETTERS[seq_len(count)], n)
  s$source$y <- s$source$y + (match(s$source$hospital, LETTERS) - 3) / 4
  s
}

judge_sites <- function(s, metrics = "mse", ..., model = fixed_score) {
  transport_performance(
    model,
    transport_data(s$source, s$target, site = "hospital"),
    metrics = metrics,
    adjust = ~ age + sex,
    outcome = "y",
    ...
  )
}

test_that("each site is analysed as a target of the others", {
  s <- with_sites()
  table <- tidy(transport_sites(judge_sites(s)))
  own <- s$source$hospital == "B"
  alone <- analyse(s$source[!own, ], s$source[own, ], ~ age + sex)
  expect_equal(
    unlist(
      table[2, c("rows", "transported", "naive", "conf.low", "observed")],
      use.names = FALSE
    ),
    c(
      200,
      alone$estimate[c(1, 3)],
      alone$conf.low[1],
      mean((s$source$y - fixed_score(s$source))[own]^2)
    )
  )
})

test_that("the new-site interval is that of a random-effects model", {
  result <- judge_sites(with_sites(), "calibration_intercept")
  sites <- result$sites$cells
  sites <- sites[sites$estimator == "difference", ]
  table <- tidy(transport_sites(result))
  expect_equal(sites$raw, table$observed - table$transported)

  # The restricted likelihood's own fixed point.
  spread <- var(sites$raw)
  for (step in 1:200) {
    u <- 1 / (spread + sites$std_error^2)
    centre <- weighted.mean(sites$raw, u)
    spread <- weighted.mean((sites$raw - centre)^2 - sites$std_error^2, u^2) +
      1 / sum(u)
  }
  first <- tidy(result)[1, ]
  reach <- qt(0.975, 3) * sqrt(spread + 1 / sum(u) + first$std.error^2)
  expect_equal(
    c(first$pred.low, first$pred.high),
    first$estimate + centre + c(-reach, reach),
    tolerance = 1e-6
  )
  expect_match(printed(result), "New site")
  expect_equal(tidy(transport_sites(transport_strip(result))), table)
})

test_that("a model of the source is refitted without the site", {
  s <- with_sites()
  model <- lm(y ~ age + sex, s$source)
  table <- tidy(transport_sites(judge_sites(
    s,
    model = model,
    validation = "apparent"
  )))
  own <- s$source$hospital == "E"
  refitted <- lm(y ~ age + sex, s$source[!own, ])
  expect_equal(
    table$observed[5],
    mean((s$source$y - predict(refitted, s$source))[own]^2)
  )

  data <- transport_data(s$source, s$target, site = "hospital")
  fit <- transport_model(y ~ age + sex, data, tailor = 0)
  result <- transport_mse(fit, validation = "apparent")
  expect_equal(tidy(transport_sites(result)), table)
})

test_that("too few sites, or too small ones, are explained", {
  expect_warning(
    result <- judge_sites(with_sites(count = 2)),
    "needs 3 sites",
    class = "transportpred_warning_sites"
  )
  expect_equal(tidy(result)$pred.low, rep(NA_real_, 3))
  expect_match(printed(result), "NOT CHECKED")
  expect_equal(nrow(tidy(transport_sites(result))), 2)

  expect_warning(result <- judge_sites(with_sites(200, 20)), "has 0 such sites")
  expect_refusal(transport_sites(result), "argument", "large enough")
  s <- with_sites()
  s$source$hospital[1] <- NA
  expect_refusal(judge_sites(s), "missing", "hospital")
})

test_that("sites are drawn in the plots and described in the report", {
  result <- judge_sites(with_sites())
  expect_equal(
    ggplot2::layer_data(plot(result), 1)$xmin[1],
    tidy(result)$pred.low[1]
  )
  sites <- transport_sites(result)
  expect_equal(
    ggplot2::layer_data(plot(sites), 2)$xmax,
    tidy(sites)$observed.high
  )
  expect_match(toString(report_shift(result, \(...) NULL)), "New.*site held")
})

test_that("had nobody been treated, the untreated stand for everyone", {
  s <- study()
  people <- transform(s$source, drug = as.integer(bmi > 28 + 4 * sin(1:300)))
  sees_drug <- \(d) fixed_score(d) - d$drug
  expect_equal(
    quietly(analyse(
      transport_cohort(people, treated = "drug"),
      model = sees_drug
    )),
    quietly(analyse(transport_cohort(transform(people, drug = !drug), "drug")))
  )
  data <- transport_data(people, s$target, treated = "drug")
  expect_refusal(analyse(data, by = ~drug), "argument", "nobody is treated")
  expect_equal(
    quietly(analyse(data, model = sees_drug)),
    quietly(analyse(people[people$drug == 0, ], s$target))
  )
  expect_match(
    printed(transport_weights(data, adjust = ~age)),
    "had nobody been treated"
  )
})
