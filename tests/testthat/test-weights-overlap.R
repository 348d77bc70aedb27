alarms <- function(source, target, adjust = ~., ...) {
  result <- quietly(transport_weights(source, target, adjust, ...))
  paste(result$overlap$alarms, collapse = " ")
}

normal <- function(n, mean = 0, sd = 1) {
  data.frame(noise = rnorm(n), x = rnorm(n, mean, sd))
}

test_that("a moderate shift raises no alarm, at any size", {
  withr::local_seed(1)
  for (n in c(200, 2000, 50000)) {
    expect_equal(alarms(normal(n), normal(n, 0.5)), "")
  }
  expect_equal(alarms(round(normal(2000) * 10), normal(2000) * 10), "")
  expect_equal(alarms(exp(normal(2000)), exp(normal(2000))), "")
})

test_that("each kind of weak overlap is named, with its variable", {
  withr::local_seed(1)
  source <- normal(2000)
  expect_match(
    alarms(subset(source, x < 1.5), normal(2000)),
    "no source row has x above 1.4"
  )
  expect_match(alarms(subset(source, x > -1.5), normal(2000)), "x below -1.4")
  expect_match(
    alarms(subset(source, abs(x) > 0.1), normal(2000)),
    "x between -0.1\\d* and 0.1"
  )
  expect_match(alarms(source, normal(2000, 1.6)), "differ most in x")
  expect_match(
    alarms(source[1:60, ], normal(60, 1.5)),
    "the worth of \\d+ rows"
  )
  expect_match(
    alarms(source, normal(2000, 0, 0.5)),
    "distribution of x still differs"
  )
  expect_equal(alarms(source, normal(2000, 0, 0.5), ~ poly(x, 2)), "")
  expect_match(
    alarms(source, normal(2000, 0.8), trim = 0.9),
    "weights sum to 0.\\d+|still differs"
  )
  expect_match(
    alarms(source, transform(normal(2000), x = 100 * x)),
    "has x (above|below)"
  )
  expect_match(alarms(source, rbind(normal(2000), c(0, 80))), "x above")
})

test_that("a missing code is named, in either table or both", {
  s <- lapply(study(), `[`, c("age", "bmi"))
  coded <- function(table, code) transform(table, bmi = replace(bmi, 1, code))
  expect_match(alarms(s$source, coded(s$target, 999)), "bmi holds 999")
  expect_match(alarms(coded(s$source, -99), s$target), "bmi holds -99")
  expect_match(alarms(coded(s$source, 99), coded(s$target, 99)), "bmi holds 99")
  expect_equal(alarms(rbind(s$source, c(99, 25)), s$target), "")
})

test_that("clusters that share a covariate are not taken for holes", {
  withr::local_seed(1)
  sites <- function(ids) {
    data.frame(site = rep(ids, each = 50), x = rep(rnorm(40), each = 50))
  }
  data <- transport_data(sites(1:40), sites(41:80), cluster = "site")
  expect_silent(transport_weights(data = data, adjust = ~x))
})

test_that("every verb warns once, and prints the alarm beside the estimate", {
  s <- study(1000)
  source <- subset(s$source, age < 65)
  fit <- quietly(transport_model(y ~ age, source, s$target))
  for (run in list(
    function() transport_weights(source, s$target, ~age),
    function() transport_model(y ~ age, source, s$target),
    function() transport_mse(fit)
  )) {
    warnings <- capture_warnings(result <- run())
    expect_length(warnings, 1)
    expect_match(
      printed(result),
      "WEAK.*no source row has age above.*restrict = TRUE"
    )
  }
})

test_that("restrict leaves out a missing tail", {
  s <- study(1000)
  source <- subset(s$source, age < 65)
  expect_equal(
    quietly(analyse(source, s$target, restrict = TRUE)),
    analyse(source, subset(s$target, age <= max(source$age)))
  )
})

test_that("a shift is an alarm only if the loss rises with it", {
  withr::local_seed(1)
  source <- normal(5000)
  target <- normal(5000, 1)
  run <- function(slope) {
    source$y <- rnorm(5000, sd = exp(slope * source$x / 2))
    analyse(source, target, ~x, model = function(d) 0 * d$x)
  }
  expect_silent(run(0))
  expect_warning(
    run(1),
    "largest where the source is thin",
    class = "transportpred_warning_overlap"
  )
})

test_that("the printed figures equal their definitions", {
  s <- study()
  result <- transport_mse(
    fixed_risk,
    s$source,
    s$target,
    adjust = ~ age + sex,
    outcome = "died"
  )
  odds <- hand_odds(s$source, s$target, ~ age + sex)
  overlap <- transport_weights(result)$overlap
  events <- odds[s$source$died == 1]
  error <- odds * (s$source$died - fixed_risk(s$source))^2
  expect_equal(overlap$weight_ratio, sum(odds) / 350)
  expect_equal(overlap$ess_events, sum(events)^2 / sum(events^2))
  expect_equal(overlap$largest_row, max(error) / sum(error))

  balance <- tidy(transport_weights(result))
  spread <- function(x) mean((x - mean(x))^2)
  scale <- sqrt((spread(s$source$age) + spread(s$target$age)) / 2)
  means <- c(
    mean(s$source$age),
    weighted.mean(s$source$age, odds),
    mean(s$target$age)
  )
  expect_equal(
    unlist(balance[1, c("source", "weighted", "target")], use.names = FALSE),
    means
  )
  expect_equal(
    c(balance$difference_before[1], balance$difference_after[1]),
    (means[1:2] - means[3]) / scale
  )
  expect_equal(balance$weighted[3], weighted.mean(s$source$sex == "male", odds))
  expect_equal(
    rownames(summary(transport_weights(result))$heaviest),
    as.character(order(-odds)[1:5])
  )
})

test_that("trim caps the weights at a quantile, and says so", {
  s <- study()
  odds <- hand_odds(s$source, s$target, ~age)
  capped <- pmin(odds, quantile(odds, 0.95, type = 1))
  result <- transport_weights(s$source, s$target, ~age, trim = 0.95)
  expect_equal(weights(result), capped / mean(capped))
  expect_match(printed(result), "15 rows capped at the 0.95 quantile")
})

test_that("plots of weights show the right shares", {
  s <- lapply(study(), transform, seen = .Date(19000 + round(age * 10)))
  result <- transport_weights(s$source, s$target, ~ seen + sex)
  for (covariate in list(NULL, "seen", "sex")) {
    plot <- plot(result, covariate = covariate)
    expect_equal(
      as.vector(rowsum(plot$data$share, plot$data$population)),
      rep(1, 3)
    )
    expect_gt(nrow(ggplot2::layer_data(plot)), 5)
  }
  expect_equal(plot$data$share[6], mean(s$target$sex == "male"))
  expect_equal(sum(ggplot2::layer_data(plot(result, "weights"))$y), 300)
  expect_equal(
    ggplot2::layer_data(plot(result, "balance"), 3)$x[4:6],
    tidy(result)$difference_after
  )
  expect_snapshot(summary(result))
})

test_that("a rounded target has no holes, but a missing grade is one", {
  withr::local_seed(2)
  source <- data.frame(age = rnorm(1000, 60, 10))
  for (unit in c(1, 5)) {
    target <- data.frame(age = unit * round(rnorm(5000, 60, 10) / unit))
    result <- quietly(transport_weights(source, target, ~age, restrict = TRUE))
    expect_equal(glance(result)$n_target, 5000)
  }
  grades <- function(values) data.frame(grade = rep_len(values, 1000))
  expect_match(
    alarms(grades(c(1, 2, 4, 5)), grades(1:5)),
    "between 2 and 4|grade still differs"
  )
  expect_equal(
    alarms(grades(c(0.1, 0.3)), grades(c(0.1, 0.3) * (1 + 2e-8))),
    ""
  )
})

test_that("codes in the outcome, small codes and missing labels are named", {
  s <- study()
  expect_warning(
    analyse(transform(s$source, y = replace(y, 1, 999)), s$target),
    "y holds 999"
  )
  expect_match(
    alarms(transform(s$source, age = replace(age, 1, -1)), s$target, ~age),
    "age holds -1"
  )
  expect_match(
    alarms(transform(s$source, died = replace(died, 1, 9)), s$target, ~died),
    "died holds 9"
  )
  both <- lapply(s, transform, sex = replace(sex, 1:9, "N/A"))
  expect_match(alarms(both$source, both$target, ~sex), 'sex holds "N/A"')
})

test_that("a category that the terms leave unbalanced is named", {
  s <- study(1000)
  target <- subset(s$target, region != "west" | age > 70)
  expect_match(
    alarms(s$source, target, ~ I(region == "east")),
    "region still differs"
  )
})

test_that("a histogram clears only what the sort would clear", {
  withr::local_seed(1)
  distort <- list(
    identity,
    round,
    function(x) x[x < 2.9],
    function(x) x[abs(x - 1) > 0.02],
    function(x) x * 1.25,
    function(x) c(x, 100)
  )
  cleared <- logical()
  for (source in distort) {
    for (target in distort) {
      x <- list(source(rnorm(2e4)), target(rnorm(2e4)))
      in_source <- rep(c(TRUE, FALSE), lengths(x))
      shares <- lapply(
        list(weighted = in_source, target = !in_source),
        proportions
      )
      screened <- screen_covariate(unlist(x), sum(in_source), shares)
      cleared <- c(cleared, !is.null(screened))
      if (!is.null(screened)) {
        rules <- list(
          chance = 1,
          share = overlap_rules$gap_share,
          remote = overlap_rules$remote,
          target_rows = 1e9,
          independence = 1e9
        )
        sorted <- cpp_scan(unlist(x), sum(in_source), shares, !in_source, rules)
        expect_length(sorted$gaps, 0)
        expect_gte(screened$distance, sorted$distance)
      }
    }
  }
  expect_true(all(cleared[c(1, 8)]) && mean(cleared) < 0.5)
})
