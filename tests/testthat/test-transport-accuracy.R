accuracy <- function(...) quietly(transport_accuracy(test ~ ill, ...))
covariates <- c("age", "smoker")

inverse_chance <- function(fitted_in, people, w = rep(1, nrow(fitted_in))) {
  risk <- predict(
    exact_glm(ill ~ age, fitted_in, quasibinomial(), w),
    people,
    type = "response"
  )
  1 / ifelse(people$ill, risk, 1 - risk)
}

test_that("a sample's own accuracy is its 2 x 2 table", {
  people <- data.frame(
    ill = rep(c(1, 1, 0, 0), c(40, 10, 30, 120)),
    test = rep(c(1, 0, 1, 0), c(40, 10, 30, 120))
  )
  table <- tidy(accuracy(people, sampling = "cohort"))
  expect_equal(table$estimate, c(0.8, 0.8, 40 / 70, 120 / 130, 4, 0.25))
  expect_equal(
    table$std.error[1:3],
    sqrt(c(0.16 / 50, 0.16 / 150, 12 / 49 / 70))
  )
  expect_equal(table$std.error[5], 4 * sqrt(1 / 40 - 1 / 50 + 1 / 30 - 1 / 150))
  expect_equal(
    coef(accuracy(people, prevalence = 0.01)),
    accuracy_of(0.8, 0.8, 0.01)
  )
  expect_equal(
    coef(accuracy(people, people, ~1)),
    coef(accuracy(people, sampling = "cohort"))
  )
})

test_that("a case-control study's own prevalence is never used by accident", {
  s <- diagnostic_tables()
  for (sampling in list(NULL, "case_control")) {
    result <- accuracy(s$source, sampling = sampling)
    expect_named(
      coef(result),
      c("sensitivity", "specificity", "lr_positive", "lr_negative")
    )
    expect_match(printed(result), "PPV and NPV need a `prevalence`")
    expect_refusal(
      accuracy(s$source, metrics = "ppv", sampling = sampling),
      "argument",
      "prevalence"
    )
    expect_refusal(
      accuracy(s$source, s$target[covariates], ~age, sampling = sampling),
      "argument",
      "case-control"
    )
  }
  expect_equal(
    coef(accuracy(s$source, s$target, ~age, estimator = "naive")),
    weighted_accuracy(s$source, 1, mean(s$target$ill))
  )
})

test_that("with disease in the target, weights use it and the stage", {
  s <- diagnostic_tables()
  filled <- lapply(s, transform, late = stage %in% "late")
  w <- hand_odds(filled$source, filled$target, ~ ill + age + late)
  p <- mean(s$target$ill)
  expect_equal(
    coef(accuracy(s$source, s$target, ~ age + stage)),
    weighted_accuracy(s$source, w, p)
  )
  numbered <- lapply(s, transform, stage = match(stage, c("early", "late")))
  expect_equal(
    coef(accuracy(
      numbered$source,
      numbered$target,
      ~ age + stage,
      prevalence = 0.1
    )),
    weighted_accuracy(s$source, w, 0.1)
  )
  expect_equal(
    coef(accuracy(s$source, s$target, ~ age + stage, ~age)),
    weighted_accuracy(s$source, w * inverse_chance(s$target, s$source), p)
  )
  expect_identical(
    tidy(accuracy(s$source, transform(s$target, test = "junk"), ~age)),
    tidy(accuracy(s$source, s$target[c("age", "ill")], ~age))
  )
  expect_refusal(
    accuracy(s$source, s$target, ~stage, ~stage),
    "argument",
    "stage"
  )
  s$source$stage[which(s$source$ill)[1]] <- NA
  expect_refusal(accuracy(s$source, s$target, ~stage), "missing", "stage (1)")
})

test_that("a nested study is generalised to its cohort", {
  cohort <- diagnostic_tables(1500)$source
  cohort$tested <- cohort$ill |
    withr::with_seed(1, runif(1500) < plogis(cohort$age / 2))
  chance <- fitted(exact_glm(tested ~ age, cohort[!cohort$ill, ], binomial()))
  w <- replace(rep(1, 1500), !cohort$ill, 1 / chance) * cohort$tested
  expect_equal(
    coef(accuracy(data = transport_cohort(cohort, "tested"), adjust = ~age)),
    weighted_accuracy(cohort, w, mean(cohort$ill)),
    tolerance = 1e-7
  )
})

test_that("without target disease, weights follow covariates and prevalence", {
  s <- diagnostic_tables()
  run <- function(...) {
    coef(accuracy(s$source, s$target[covariates], ~ age + smoker, ...))
  }
  w <- hand_odds(s$source, s$target, ~ age + smoker)
  p <- weighted.mean(s$source$ill, w)
  expect_equal(run(sampling = "cohort"), weighted_accuracy(s$source, w, p))
  expect_equal(
    run(sampling = "cohort", standardize = ~age),
    weighted_accuracy(s$source, w * inverse_chance(s$source, s$source, w), p)
  )
  model <- exact_glm(ill ~ age + smoker, s$source, binomial())
  excess <- function(eta) mean(plogis(predict(model, s$target) + eta)) - 0.05
  eta <- uniroot(excess, c(-9, 9), tol = 1e-12)$root
  tilt <- exp(eta * s$source$ill) /
    (1 - fitted(model) + fitted(model) * exp(eta))
  expect_equal(
    run(prevalence = 0.05),
    weighted_accuracy(s$source, w * tilt, 0.05)
  )
})

test_that("each case recovers a known truth, with every estimator", {
  withr::local_seed(1)
  cohort <- draw_patients(60000)
  case_control <- cohort[cohort$ill | runif(60000) < 0.3, ]
  recovers <- function(truth, ...) {
    table <- tidy(accuracy(..., estimator = all_estimators))
    z <- matrix((table$estimate - rep(truth, each = 4)) / table$std.error, 4)
    expect_lt(max(abs(z[1:3, ])), 4)
    expect_gt(max(abs(z[4, ])), 6)
  }
  truth <- function(people) weighted_accuracy(people, 1, mean(people$ill))
  same_stages <- function(intercept) {
    people <- draw_patients(1e6, 0, intercept)
    people[runif(1e6) < plogis(0.8 * people$age), ]
  }
  target <- draw_patients(5e5, 0.6)
  recovers(
    truth(target),
    case_control,
    target[1:20000, ],
    ~ ill * (age + smoker) + stage
  )
  # Selection on age by a logistic curve needs a spline in the weights.
  adjust <- ~ age + log1p(exp(0.8 * age)) + smoker
  target <- same_stages(-2.5)
  recovers(
    truth(target),
    case_control,
    target[1:20000, covariates],
    adjust,
    prevalence = mean(target$ill)
  )
  target <- same_stages(-1)
  recovers(
    truth(target),
    cohort,
    target[1:20000, covariates],
    adjust,
    sampling = "cohort"
  )
})

test_that("standard errors are derivatives, in each case and estimator", {
  s <- diagnostic_tables(60)
  cases <- list(
    list(s$target, adjust = ~ age + stage),
    list(s$target[c(covariates, "w")], adjust = ~age, prevalence = 0.2),
    list(s$target[c(covariates, "w")], adjust = ~age, sampling = "cohort")
  )
  for (case in cases) {
    for (standardize in list(NULL, ~age)) {
      settings <- c(
        check_request(list(
          method = "logistic",
          restrict = FALSE,
          trim = NULL,
          na_action = "fail",
          threads = 1
        )),
        case[-1],
        list(
          standardize = standardize,
          estimator = all_estimators,
          normalize = TRUE,
          inference = "none"
        )
      )
      study <- read_diagnostic(
        test ~ ill,
        transport_data(s$source, case[[1]], "w", "w"),
        settings
      )
      expect_derivatives(
        quietly(plan_accuracy(study, names(accuracy_formulas), settings))$plan
      )
    }
  }
})

test_that("the bootstrap keeps a case-control study's numbers, and agrees", {
  s <- diagnostic_tables(600)
  withr::local_seed(1)
  run <- function(...) accuracy(s$source, s$target, ~ age + stage, ~age, ...)
  result <- run(inference = "bootstrap", replicates = 300)
  expect_equal(
    tidy(result)$std.error / tidy(run())$std.error,
    rep(1, 12),
    tolerance = 0.15
  )
  draws <- accuracy(
    s$source,
    metrics = "sensitivity",
    inference = "bootstrap",
    replicates = 20
  )$draws
  hits <- draws * sum(s$source$ill)
  expect_equal(hits, round(hits))
})

test_that("tests and diseases are coded by label, threshold or request", {
  s <- diagnostic_tables()
  run <- function(formula, ...) {
    tables <- lapply(
      s,
      transform,
      result = ifelse(test, "Positive", "negative"),
      colour = ifelse(test, "red", "blue"),
      status = ifelse(ill, "cancer", "healthy")
    )
    coef(quietly(transport_accuracy(
      formula,
      tables$source,
      tables$target,
      ~ age + stage,
      ...
    )))
  }
  expected <- run(test ~ ill)
  expect_equal(run(level ~ ill, threshold = 1), expected)
  expect_equal(
    unname(run(level ~ ill, threshold = 0:1)[c(FALSE, TRUE)]),
    unname(expected)
  )
  expect_equal(run(result ~ status, event = "cancer"), expected)
  expect_equal(run(colour ~ I(status == "cancer"), positive = "red"), expected)
  expect_equal(run(I(level >= 1) ~ ill), expected)
  expect_refusal(run(level ~ ill, metrics = "ppv"), "argument", "`threshold`")
  expect_refusal(run(colour ~ ill), "outcome", "`positive`")
  expect_refusal(run(test ~ status), "outcome", "`event`")
  expect_refusal(run(test ~ ill + age), "argument", "test ~ disease")
  expect_refusal(
    accuracy(s$source, transform(s$target, ill = ill + 1), ~age),
    "outcome",
    '"2"'
  )
  expect_refusal(
    accuracy(s$source, subset(s$target, !ill), ~age),
    "outcome",
    "target has no cases"
  )
  expect_refusal(accuracy(s$source, adjust = ~age), "argument", "standardize")
})

test_that("a perfect specificity has Wilson's interval and no LR+", {
  people <- data.frame(ill = rep(1:0, c(50, 80)), test = rep(1:0, c(40, 90)))
  table <- tidy(accuracy(people, prevalence = 0.1))
  expect_equal(table$conf.low[2], wilson(80, 80)[1])
  expect_equal(table$estimate[c(3, 5)], c(1, NA))
  expect_equal(table$conf.low[3], 0.08 / (0.08 + 0.9 * (1 - wilson(80, 80)[1])))
})

test_that("overlap is judged among cases, whatever their share", {
  withr::local_seed(1)
  source <- draw_patients(2000, intercept = 0)
  target <- draw_patients(20000, intercept = -4)
  expect_silent(transport_accuracy(
    test ~ ill,
    source,
    target,
    ~ ill * age + stage
  ))
  young <- subset(source, !ill | age < 1)
  expect_warning(
    transport_accuracy(test ~ ill, young, target, ~ ill * age),
    "Among cases.*age above"
  )
})

test_that("slips in a diagnostic study's coding are named", {
  s <- diagnostic_tables()
  expected <- coef(accuracy(s$source, s$target, ~stage))
  none <- transform(s$source, stage = replace(stage, !ill, "none"))
  expect_equal(coef(accuracy(none, s$target, ~stage)), expected)
  expect_equal(
    coef(quietly(transport_accuracy(
      -level ~ 1 - ill,
      s$source,
      threshold = -1
    )))[[1]],
    coef(accuracy(s$source))[[2]]
  )
  expect_refusal(
    accuracy(s$source, positive = c("TRUE", "maybe")),
    "outcome",
    "values that occur"
  )
  expect_refusal(
    accuracy(s$source, s$target["stage"], ~stage, prevalence = 0.1),
    "argument",
    "Only cases have stage"
  )
  expect_refusal(accuracy(s$source, s$target, ~test), "argument", "verified")
  stray <- transform(s$source, stage = replace(stage, which(!ill)[1], "early"))
  expect_refusal(
    accuracy(stray, s$target, ~stage),
    "missing",
    "1 non-case of `source` has"
  )
})

test_that("omitting unstaged cases does not lower the prevalence unseen", {
  s <- diagnostic_tables()
  s$target$stage[which(s$target$ill)[1:50]] <- NA
  run <- function(...) {
    accuracy(s$source, s$target, ~stage, na_action = "omit", ...)
  }
  expect_refusal(run(), "missing", "Give `prevalence`")
  expect_length(coef(run(prevalence = mean(s$target$ill))), 6)
})

test_that("a derived interval is combined from its rates' intervals", {
  people <- data.frame(
    ill = rep(1:0, c(12, 200)),
    test = rep(c(1, 0, 1, 0), c(12, 0, 30, 170))
  )
  table <- tidy(accuracy(people, prevalence = 0.1))
  distance <- function(row, limit, scale) {
    abs(diff(scale(unlist(table[row, c("estimate", limit)]))))
  }
  reach <- function(limit) {
    sqrt(
      distance(1, limit, log)^2 + distance(2, limit, function(x) log(1 - x))^2
    )
  }
  ratio <- unname(1 / 0.15 * exp(c(-reach("conf.low"), reach("conf.high"))))
  expect_equal(c(table$conf.low[5], table$conf.high[5]), ratio)
  expect_equal(c(table$conf.low[3], table$conf.high[3]), ratio / (ratio + 9))
})
