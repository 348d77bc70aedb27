# The terms that the default outcome model gets for a non-linear shift.

shifted <- function(n, selection, seed = 1) {
  withr::local_seed(seed)
  people <- data.frame(a = rnorm(n), b = rnorm(n), c = rnorm(n))
  people$ward <- sample(c("east", "north", "west"), n, TRUE)
  people$chance <- plogis(eval(selection, people))
  people$risk <- plogis(people$a * people$b + 0.7 * people$c^2 - 1.5)
  people$y <- rbinom(n, 1, people$risk)
  in_source <- runif(n) < people$chance
  list(source = people[in_source, ], target = people[!in_source, ])
}

judge_shifted <- function(s, ..., estimator = "doubly_robust") {
  quietly(transport_performance(
    function(people) plogis(people$a - 1),
    s$source,
    s$target[c("a", "b", "c", "ward")],
    "observed_risk",
    adjust = ~ a + b + c + ward,
    outcome = "y",
    estimator = estimator,
    ...
  ))
}

test_that("a shift in a curve or an interaction leaves no bias", {
  selections <- list(
    "a:b" = quote(-0.8 * a * b),
    "a curve in c" = quote(1 - pmin(c^2, 3))
  )
  for (name in names(selections)) {
    s <- shifted(20000, selections[[name]])
    errors <- function(...) {
      table <- tidy(judge_shifted(s, ...))
      abs(table$estimate - mean(s$target$risk)) / table$std.error
    }
    expect_lt(errors(), 3)
    expect_gt(errors(outcome_model = ~ a + b + c + ward), 10)
    expect_lt(errors(outcome_model = learner_glm()), 3)
    expect_match(printed(judge_shifted(s)), paste("Added terms:", name))
  }
})

test_that("a linear shift seldom adds a term, and then changes nothing", {
  added <- vapply(
    1:40,
    function(seed) {
      result <- judge_shifted(shifted(800, quote(0.5 * a - 0.3 * b), seed))
      "Added terms" %in% names(result$fields)
    },
    TRUE
  )
  expect_lte(sum(added), qbinom(0.999, 40, 0.05))
  s <- shifted(800, quote(0.5 * a - 0.3 * b), which(!added)[1])
  expect_equal(
    tidy(judge_shifted(s, estimator = "outcome")),
    tidy(judge_shifted(
      s,
      outcome_model = ~ a + b + c + ward,
      estimator = "outcome"
    ))
  )
})

test_that("the terms depend on no order of rows or levels, unit or sign", {
  s <- shifted(3000, quote(a * (ward == "east") + 0.5 - 0.5 * c^2))
  expected <- judge_shifted(s)
  expect_match(printed(expected), "a:wardeast")
  changed <- lapply(s, function(rows) {
    rows <- transform(rows, c = 1000 - 50 * c)
    rows$ward <- factor(rows$ward, c("west", "east", "north"))
    rows[rev(seq_len(nrow(rows))), ]
  })
  expect_equal(tidy(judge_shifted(changed)), tidy(expected), tolerance = 1e-6)
})

test_that("sums of terms are those of the terms' own columns", {
  withr::local_seed(1)
  x <- cbind(rexp(700), rbinom(700, 1, 0.3), round(rnorm(700)))
  design <- new_design(list(x), 700L, c("(Intercept)", "p", "q", "r"))
  pieces <- column_pieces(design, 501L)
  expect_equal(
    pieces$low[pieces$column == 1 & pieces$role == "bend"],
    quantile(x[1:501, 1], c(0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98), names = FALSE)
  )
  terms <- matrix(sample(length(pieces$role), 22, TRUE), 11)
  piece <- function(j) {
    values <- cbind(1, x)[, pieces$column[j] + 1]
    cut <- pmin(pmax(values, pieces$low[j]), pieces$high[j]) - pieces$center[j]
    if (j == 1) values else cut
  }
  columns <- sapply(terms[, 1], piece) * sapply(terms[, 2], piece)
  by <- rnorm(700)
  weights <- runif(700)
  products <- crossprod(columns, columns * weights)
  for (leading in c(1L, 6L, 11L)) {
    found <- pmin(row(products), col(products)) <= leading | diag(11) == 1
    expect_equal(
      cpp_term_sums(design, pieces, terms, leading, by, weights, 1L),
      list(totals = drop(by %*% columns), products = products * found)
    )
  }
})

test_that("a term that few source rows carry is not fitted", {
  s <- shifted(3000, quote(0 * a))
  s$source$b <- as.double(s$source$b > 0)
  s$target$b <- as.double(s$target$b > 0)
  rare <- which(s$source$b == 1 & s$source$ward == "west")
  s$source <- s$source[-rare[-(1:3)], ]
  s$source <- s$source[s$source$ward != "north", ]
  s$target <- s$target[s$target$ward != "north", ]
  expect_no_match(printed(judge_shifted(s)), "b:ward")
})
