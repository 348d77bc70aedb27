# Whatever the tables hold, a verb gives a result that can be shown, with a
# reason for each missing number, or an error of ours.

random_column <- function(kind, n) {
  x <- switch(
    kind,
    normal = rnorm(n),
    huge = rnorm(n) * 10^sample(c(-200, -45, -12, 12, 45, 200), 1),
    skewed = exp(3 * rnorm(n)),
    whole = sample(0:sample(c(1, 3, 50), 1), n, TRUE),
    constant = rep(sample(list(0, 1, "a", TRUE), 1)[[1]], n),
    logical = runif(n) < 0.4,
    text = sample(c("a", "b", "{c}"), n, TRUE, c(5, 5, 1)),
    untidy = sample(c("a", "A ", "", "1,5"), n, TRUE),
    factor = factor(sample(c("a", "b"), n, TRUE), sample(c("a", "b", "z"))),
    ordered = ordered(sample(3, n, TRUE)),
    date = .Date(sample(19000:19100, n, TRUE)),
    time = .POSIXct(1.7e9 + runif(n) * 1e7, "UTC"),
    duration = as.difftime(runif(n), units = sample(c("days", "hours"), 1))
  )
  if (runif(1) < 0.1) {
    x[runif(n) < sample(c(0.1, 1), 1)] <- NA
  }
  x
}

random_design <- function() {
  kinds <- c(
    "normal",
    "huge",
    "skewed",
    "whole",
    "constant",
    "logical",
    "text",
    "untidy",
    "factor",
    "ordered",
    "date",
    "time",
    "duration"
  )
  chosen <- c(
    a = sample(kinds, 1),
    b = sample(kinds, 1),
    y = sample(kinds[c(1, 1:6, 6, 9)], 1)
  )
  table <- function() {
    n <- sample(c(0:3, 8, 40, 40, 120, 120, 120), 1)
    own <- if (runif(1) < 0.1) replace(chosen, 1, sample(kinds, 1)) else chosen
    list2DF(
      c(
        lapply(own, random_column, n),
        list(
          d = runif(n) < sample(c(0.1, 0.5, 0.5), 1),
          p = round(runif(n), sample(c(0, 3), 1)),
          w = rexp(n) * (runif(n) > 0.05),
          k = rpois(n, 3),
          site = sample(sample(c(2, 20), 1), n, TRUE)
        )
      ),
      n
    )
  }
  hide <- function(table) {
    if (runif(1) < 0.3) table[names(table) != "d"] else table
  }
  maybe <- function(x) if (runif(1) < 0.25) x
  if (runif(1) < 0.25) {
    cohort <- table()
    cohort$member <- runif(nrow(cohort)) < 0.6
    return(transport_cohort(cohort, "member", maybe("w"), maybe("site")))
  }
  transport_data(
    table(),
    hide(table()),
    maybe("w"),
    maybe("w"),
    maybe("k"),
    maybe("site")
  )
}

random_result <- function() {
  pick <- function(...) sample(list(...), 1)[[1]]
  terms <- pick("1", "a", "a + b", "a + b", "a * b", "log(a)", "poly(a, 2)")
  shared <- list(
    data = random_design(),
    adjust = reformulate(terms),
    restrict = runif(1) < 0.5,
    na_action = pick("fail", "omit", "omit"),
    trim = pick(NULL, NULL, 0.9),
    method = pick(
      "logistic",
      "logistic",
      "entropy",
      "discrete",
      "nearest",
      "kernel",
      weights_learner(learner_glm()),
      weights_given("k")
    )
  )
  estimate <- function(...) {
    transport_performance(
      ...,
      estimator = c(all_estimators, pick(NULL, NULL, "model_based")),
      outcome_model = pick(NULL, NULL, NULL, learner_glm()),
      normalize = runif(1) < 0.7,
      replicates = 5,
      inference = pick("influence", "influence", "bootstrap"),
      folds = 3
    )
  }
  fit <- function() {
    tailor <- pick(1, 1, "auto")
    do.call(
      transport_model,
      c(reformulate(terms, "y"), shared, tailor = tailor)
    )
  }
  switch(
    sample(9, 1),
    do.call(transport_compare, c(list(list(y ~ a, y ~ b), folds = 3), shared)),
    transport_modifiers(do.call(transport_mse, c("p", shared, outcome = "y"))),
    do.call(transport_weights, shared),
    fit(),
    estimate(fit(), validation = pick("cv", "split", "apparent", "optimism")),
    do.call(estimate, c("p", shared, outcome = "y")),
    do.call(
      estimate,
      c("p", shared, outcome = "d", threshold = 0.3, by = pick(NULL, ~b))
    ),
    transport_curve(
      do.call(transport_mse, c("p", shared, outcome = pick("d", "d", "y"))),
      pick("roc", "calibration", "decision"),
      at = c(0.1, 0.5)
    ),
    do.call(
      transport_accuracy,
      c(
        p ~ d,
        shared,
        list(
          threshold = 0.5,
          estimator = all_estimators,
          standardize = pick(NULL, ~b),
          prevalence = pick(NULL, 0.1)
        )
      )
    )
  )
}

# What is wrong with one random analysis, or "refused", or "fine".
random_verdict <- function(seed) {
  withr::local_seed(seed)
  tryCatch(
    {
      result <- quietly(random_result())
      plain <- !inherits(result, result_classes[1:3])
      shown <- printed(if (plain) result else summary(result))
      table <- Filter(is.numeric, tidy(result))
      numbers <- c(
        unlist(table[setdiff(names(table), c("statistic", "p.value"))]),
        if (!plain) weights(result)
      )
      if (any(is.nan(numbers)) || grepl("NaN", shown)) {
        "NaN"
      } else if (
        anyNA(table[startsWith(names(table), "conf")]) &&
          !grepl(
            "not available|[Nn]o (interval|standard error|finite|band)|Dropped",
            shown
          )
      ) {
        "NA without a reason"
      } else {
        "fine"
      }
    },
    transportpred_error = function(problem) "refused",
    error = conditionMessage,
    warning = conditionMessage
  )
}

test_that("random tables never crash, and every gap has a reason", {
  seeds <- seq_len(as.integer(Sys.getenv("TRANSPORTPRED_RANDOM_TABLES", "600")))
  verdicts <- vapply(seeds, random_verdict, "")
  faults <- !verdicts %in% c("fine", "refused")
  expect_equal(sprintf("seed %d: %s", seeds, verdicts)[faults], character())
  expect_gt(mean(verdicts == "fine"), 0.15)
})
