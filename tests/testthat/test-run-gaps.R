test_that("a gap between two proportions has Newcombe's interval", {
  s <- study(600)
  result <- transport_performance(
    fixed_risk,
    s$source,
    s$source,
    "sensitivity",
    adjust = ~age,
    outcome = "died",
    threshold = 0.2,
    by = ~region,
    estimator = "naive"
  )
  cases <- s$source[s$source$died == 1, ]
  found <- split(fixed_risk(cases) >= 0.2, cases$region)
  rate <- sapply(found, mean)
  limits <- sapply(found, \(x) wilson(sum(x), length(x)))
  gap <- rate[["east"]] - rate[["west"]]
  reach <- function(own, other) {
    sqrt(sum((rate[c(1, 3)] - c(limits[own, 1], limits[other, 3]))^2))
  }
  table <- tidy(result, gaps = "west")
  expect_equal(table$subgroup, c("east - west", "north - west"))
  expect_equal(
    unlist(table[1, c("estimate", "conf.low", "conf.high")], use.names = FALSE),
    gap + c(0, -reach(1, 2), reach(2, 1))
  )
  expect_match(printed(result), "north - east")
  expect_refusal(tidy(result, gaps = "south"), "argument", "west")
})

test_that("a gap's error allows for the clusters that subgroups share", {
  s <- study(600)
  s$source$site <- rep(1:20, 30)
  s$source$y <- s$source$y + s$source$site / 4
  data <- transport_data(s$source, s$target, cluster = c(source = "site"))
  result <- transport_mse(
    fixed_score,
    data = data,
    adjust = ~age,
    outcome = "y",
    by = ~sex,
    estimator = "naive"
  )
  loss <- (s$source$y - fixed_score(s$source))^2
  male <- s$source$sex == "male"
  u <- (loss - ave(loss, male)) * ifelse(male, 1 / sum(male), -1 / sum(!male))
  expect_equal(
    tidy(result, gaps = TRUE)$std.error,
    sqrt(sum(rowsum(u, s$source$site)^2))
  )
})
