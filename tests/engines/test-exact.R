s <- two_tables(20000, coarse = TRUE)
lazy <- put(s$target)

expect_same <- function(analyse, memory = s$target, database = lazy) {
  run <- function(target) withr::with_seed(1, quietly(analyse(target)))
  expect_equal(run(database), run(memory), tolerance = 1e-8)
}

test_that("every metric and estimator equals its value in memory", {
  expect_same(function(target) {
    figures(transport_performance(
      s$model,
      s$source,
      target,
      threshold = 0.3,
      by = ~sex,
      estimator = c("doubly_robust", "weighting", "outcome", "model_based")
    ))
  })
  expect_match(
    printed(transport_mse(s$model, s$source, lazy)),
    "20,000 target.*exact counts of 108 distinct rows"
  )
})

test_that("every weighting method that is not random does", {
  for (method in c("logistic", "entropy", "discrete", "nearest", "kernel")) {
    expect_same(function(target) {
      figures(transport_mse(
        s$model,
        s$source,
        target,
        method = method,
        restrict = TRUE
      ))
    })
  }
})

test_that("every verb does, with splines too", {
  adjust <- ~ splines::ns(age, 3) + sex * smokes
  expect_same(function(x) weights(transport_weights(s$source, x, adjust)))
  expect_same(function(x) figures(transport_model(y ~ ., s$source, x, adjust)))
  expect_same(function(target) {
    models <- list(old = s$model, truth = true_risk, new = y ~ age)
    figures(transport_compare(
      models,
      s$source,
      target,
      adjust = adjust,
      validation = "apparent"
    ))
  })
  expect_same(function(target) {
    result <- transport_mse(s$model, s$source, target)
    list(
      figures(transport_tilt(result, eta = 0.5)),
      figures(transport_modifiers(result)),
      tidy(transport_curve(result, "decision")),
      tidy(transport_curve(result, "calibration"))
    )
  })
})

test_that("a diagnostic test does, with a covariate that only cases have", {
  with_disease <- function(x) {
    x$disease <- withr::with_seed(2, runif(nrow(x)) < true_risk(x))
    transform(x, stage = ifelse(disease, stage, NA))
  }
  source <- transform(with_disease(s$source), test = y == 1 | stage %in% 3)
  target <- with_disease(s$target)
  analyse <- function(target) {
    figures(transport_accuracy(test ~ disease, source, target, ~ age + stage))
  }
  expect_same(analyse, target, put(target))
})

test_that("the target's weights, counts and clusters count", {
  target <- transform(
    s$target,
    w = 1 + smokes,
    k = stage,
    site = rep(1:20, 1000)
  )
  database <- put(target)
  for (roles in list(
    list(target_weights = "w"),
    list(target_counts = "k", target_weights = "w"),
    list(cluster = c(target = "site"))
  )) {
    analyse <- function(target) {
      data <- do.call(transport_data, c(list(s$source, target), roles))
      figures(transport_mse(s$model, data = data))
    }
    expect_same(analyse, target, database)
  }
})

test_that("a fit keeps no connection, and takes another target", {
  fit <- do.call(transport_model, list(y ~ age + sex, s$source, lazy))
  expect_false(any(grepl("tbl_lazy", rawToChar(serialize(fit, NULL, TRUE)))))
  expect_same(function(target) {
    figures(transport_mse(fit, target = target, validation = "apparent"))
  })
  expect_match(printed(transport_mse(fit)), "20,000 target")
})

test_that("a filtered, grouped or sorted query is taken as it stands", {
  expect_same(function(target) {
    chosen <- dplyr::filter(target, age > 40)
    chosen <- dplyr::arrange(dplyr::group_by(chosen, sex), age)
    figures(transport_mse(s$model, s$source, chosen))
  })
})

test_that("missing values and new levels are counted in the table's rows", {
  target <- s$target
  target$age[1:1500] <- NA
  target$age[1501] <- Inf
  target$sex[1500:1600] <- " "
  target$sex[2001:3200] <- "X"
  database <- put(target)
  run <- function(target, ...) transport_mse(s$model, s$source, target, ...)
  expect_error(
    run(database),
    "1,600 rows: age \\(1,501\\), sex \\(101\\)",
    class = "transportpred_error_missing"
  )
  expect_error(
    quietly(run(database, na_action = "omit")),
    "1,200 rows",
    class = "transportpred_error_support"
  )
  analyse <- function(target) {
    result <- run(target, na_action = "omit", restrict = TRUE)
    list(
      figures(result),
      result$weighting[c("notes")],
      result$weighting$size$flow
    )
  }
  expect_same(analyse, target, database)
})

test_that("slips are named as they are in memory", {
  refusal <- function(target, text, cause) {
    expect_error(
      transport_mse(s$model, s$source, target),
      text,
      class = paste0("transportpred_error_", cause)
    )
  }
  refusal(dplyr::rename(lazy, Age = age), "Did you mean Age", "column")
  refusal(dplyr::mutate(lazy, age = as.character(age)), "age", "type")
  refusal(dplyr::filter(lazy, age < 0), "no rows", "rows")
  expect_error(transport_weights(lazy, lazy, ~age), "collect")
})

test_that("a rule that fires only in the target keeps its column", {
  source <- transform(s$source, flag = FALSE, kind = "a")
  target <- transform(
    s$target,
    flag = stage == 3,
    kind = ifelse(smokes, "b", "a")
  )
  database <- put(target)
  override <- function(risk, x, name) replace(risk, x[[name]] %in% "b", 0.9)
  chosen <- "kind"
  for (model in list(
    function(x) replace(true_risk(x), transform(x, z = 1)$flag, 0.9),
    function(x) override(true_risk(x), x, chosen)
  )) {
    analyse <- function(target) {
      figures(transport_mse(
        model,
        source,
        target,
        outcome = "y",
        adjust = ~age
      ))
    }
    expect_same(analyse, target, database)
  }
})

test_that("a column that is not used is never computed", {
  fails <- dbplyr::sql(switch(
    engine,
    duckdb = "error(sex)",
    postgresql = "CAST(sex AS integer)",
    spark = "raise_error(sex)"
  ))
  source <- transform(s$source, secret = 1)
  mined <- dplyr::mutate(lazy, y = !!fails, secret = !!fails)
  expect_error(dplyr::collect(mined))
  analyse <- function(target) {
    figures(transport_mse(
      true_risk,
      source,
      target,
      outcome = "y",
      adjust = ~age
    ))
  }
  expect_same(analyse, s$target, mined)
})

test_that("the monitor does, with missing values too", {
  target <- transform(s$target, month = rep_len(1:4, nrow(s$target)))
  target$smokes[seq(1, nrow(target), 7)] <- NA
  source <- s$source
  source$smokes[seq(1, nrow(source), 9)] <- NA
  expect_same(
    function(x) {
      tidy(transport_monitor(
        \(d) plogis(d$age / 30 - 3),
        source,
        x,
        ~month,
        c("brier", "auc"),
        adjust = ~ age + smokes,
        outcome = "y",
        na_action = "indicator"
      ))[c("rows", "estimate", "std.error", "change", "change.std.error")]
    },
    target,
    put(target)
  )
})
