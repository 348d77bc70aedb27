# A result owes nothing to the workspace, the options or the generator, and
# carries none of them away.

holds <- function(x, text) {
  length(grepRaw(text, serialize(x, NULL), fixed = TRUE)) > 0
}

# As a user's script would run it, with nothing but the workspace around it.
as_user <- function(fn) {
  environment(fn) <- globalenv()
  fn(lapply(study(), transform, name = "SECRET"))
}

test_that("a fit's predictions do not follow the workspace", {
  s <- study()
  unit <- 10
  inner <- function(x) x / unit
  decades <- function(x) inner(x)
  shrunk <- learner_custom(\(x, y, weights) mean(y), \(object, x) {
    object + inner(x[, 1])
  })
  fit <- transport_model(y ~ decades(age), s$source, s$target, learner = shrunk)
  before <- predict(fit, s$target)
  unit <- 1
  inner <- decades <- NULL
  expect_identical(predict(fit, s$target), before)
  expect_equal(before, mean(s$source$y) + s$target$age / 100)
})

test_that("update() keeps the fit's tables, arguments and constants", {
  s <- study()
  make <- function(cohort, clinic, power, knot) {
    transport_model(y ~ pmax(age, knot), cohort, clinic, tailor = power)
  }
  fit <- make(s$source, s$target, 0.5, 50)
  cohort <- s$training
  clinic <- s$target
  power <- 1
  knot <- 60
  expect_message(again <- update(fit), "source is no longer what was fitted")
  expect_equal(coef(again), coef(fit))
  expect_refusal(
    quietly(update(fit, . ~ . + bmi)),
    "column",
    "Pass the tables again"
  )
  expect_equal(
    coef(update(fit, source = cohort)),
    coef(make(cohort, clinic, 0.5, 50))
  )
  cohort <- transform(s$source, extra = bmi)
  clinic$extra <- clinic$bmi
  expect_equal(
    unname(coef(update(fit, . ~ . + extra))),
    unname(coef(transport_model(
      y ~ pmax(age, 50) + extra,
      cohort,
      clinic,
      tailor = 0.5
    )))
  )
})

test_that("a stripped result holds no row, whatever functions it uses", {
  stripped <- as_user(function(s) {
    source <- s$source
    centred <- function(x) x - mean(source$age)
    form <- y ~ x
    line <- transportpred::learner_custom(
      function(x, y, weights) {
        coef(lm(form, list(x = x, y = y), weights = NULL))
      },
      function(object, x) cbind(1, x) %*% object
    )
    fit <- do.call(
      transportpred::transport_model,
      list(y ~ centred(age), source, s$target, learner = line)
    )
    result <- transportpred::transport_mse(
      fit,
      by = ~ I(centred(age) > 0),
      outcome_model = line,
      folds = 3
    )
    lapply(list(fit, result), transportpred::transport_strip)
  }) |>
    quietly()
  expect_false(holds(stripped, "SECRET"))
  expect_false(holds(
    stripped,
    writeBin(study()$source$age[1], raw(), endian = "big")
  ))
  expect_length(predict(stripped[[1]], study()$target), 350)
})

test_that("rows that a function needs or a learner keeps are found", {
  s <- study()
  ages <- s$source$age
  centile <- function(x) findInterval(x, sort(ages))
  fit <- transport_model(y ~ centile(age), s$source, s$target)
  expect_refusal(transport_strip(fit), "argument", "`ages`")
  hoarder <- learner_custom(\(x, y, weights) y, \(object, x) {
    mean(object) + 0 * x
  })
  fit <- transport_model(y ~ age, s$source, s$target, learner = hoarder)
  expect_warning(transport_strip(fit), class = "transportpred_warning_rows")
})

test_that("no plot holds a row", {
  plots <- as_user(function(s) {
    fit <- transportpred::transport_model(died ~ age + sex, s$source, s$target)
    result <- transportpred::transport_performance(fit)
    weights <- transportpred::transport_weights(result)
    modifiers <- transportpred::transport_modifiers(result)
    list(
      plot(fit),
      plot(result),
      plot(weights),
      plot(weights, covariate = "sex"),
      plot(weights, "balance"),
      plot(weights, "weights"),
      plot(modifiers),
      plot(modifiers, "gap"),
      plot(transportpred::transport_compare(fit)),
      plot(transportpred::transport_tilt(result, requirement = ~ auc > 0.7)),
      plot(transportpred::transport_curve(result)),
      plot(transportpred::transport_curve(result, "decision"))
    )
  }) |>
    quietly()
  age <- writeBin(study()$source$age[1], raw(), endian = "big")
  expect_equal(which(vapply(plots, holds, TRUE, "SECRET")), integer())
  expect_equal(which(vapply(plots, holds, TRUE, age)), integer())
})

test_that("a plot can show an estimate that is not available", {
  s <- study()
  for (metrics in list("ppv", c("brier", "ppv"))) {
    result <- quietly(transport_performance(
      fixed_risk,
      s$source,
      s$target,
      metrics,
      threshold = 0.999,
      outcome = "died",
      adjust = ~age
    ))
    withr::with_pdf(
      NULL,
      expect_s3_class(ggplot2::ggplotGrob(plot(result)), "gtable")
    )
  }
})

test_that("the decimal mark renames nothing", {
  s <- study()
  run <- function() {
    fit <- transport_model(
      died ~ cut(bmi, c(0, 26.5, 99)) + age,
      s$source,
      s$target
    )
    result <- seeded(transport_performance(
      fit,
      metrics = "ppv",
      threshold = c(1e-4, 0.35),
      by = ~ I((age > 55) / 2),
      level = 0.975
    ))
    list(coef(fit), confint(result), tidy(result), predict(fit, s$target))
  }
  expect_identical(
    withr::with_options(list(OutDec = ",", scipen = 9), run()),
    run()
  )
})

test_that("the user's kind of generator stays, with or without a seed", {
  skip_if_not_installed("callr")
  skip_on_cran()
  kinds <- callr::r(
    function(s) {
      analyse <- function() {
        fit <- transportpred::transport_model(
          survival::Surv(years, status) ~ age,
          s$source,
          s$target,
          horizon = 5
        )
        transportpred::transport_mse(
          fit,
          outcome_model = transportpred::learner_glm(),
          folds = 3
        )
        RNGkind()[1]
      }
      first <- analyse()
      RNGkind("Wichmann-Hill")
      rm(".Random.seed", envir = globalenv())
      c(first, analyse())
    },
    list(survival_study())
  )
  expect_equal(kinds, c("Mersenne-Twister", "Wichmann-Hill"))
})

test_that("a copied function gives what the original does", {
  s <- study()
  age <- runif(1000, 20, 40)
  k <- 50
  h <- function(x) log(x)
  settings <- list2env(list(k = 50))
  floor_at <- function(...) function(x) pmax(x, ...)
  functions <- list(
    function(x) x - with(data.frame(age = c(1, 3)), mean(age)),
    splinefun(c(10, 50, 70, 100), c(0, 1, 3, 4)),
    Vectorize(function(x) max(x, k)),
    function(x) sapply(x, "h"),
    function(x) rlang::eval_tidy(quote(pmax(x, .env$k)), list(k = 0)),
    function(x) pmax(x, settings$k),
    floor_at(k),
    function(x) {
      k <- k + 1
      lapply(seq_along(x), function(i) x[i] <<- max(x[i], k))
      x
    }
  )
  fit <- function(g) {
    transport_model(y ~ g(age), s$source, s$target, ~age, tailor = 0)
  }
  fits <- lapply(functions, \(g) quietly(fit(g)))
  expected <- lapply(functions, \(g) {
    unname(predict(lm(y ~ g(age), s$source), s$target))
  })
  k <- settings$k <- 60
  h <- sqrt
  expect_equal(lapply(fits, predict, s$target), expected)
  for (fit in fits[-1]) {
    expect_silent(transport_strip(fit))
  }
})

test_that("rows are found in a factory's frames and in attributes", {
  s <- study()
  strip <- function(g) {
    transport_strip(quietly(transport_model(
      y ~ g(age),
      s$source,
      s$target,
      ~age
    )))
  }
  expect_refusal(
    strip(ecdf(s$source$age[s$source$died == 0])),
    "argument",
    "rows"
  )
  expect_warning(
    strip(ecdf(round(s$source$age, 1))),
    class = "transportpred_warning_rows"
  )
  wrapped <- as_user(function(s) {
    g <- structure(
      function(x) attr(sys.function(), "inner")(x),
      inner = function(x) x / 10
    )
    transportpred::transport_strip(transportpred::transport_model(
      y ~ g(age),
      s$source,
      s$target
    ))
  })
  expect_false(holds(wrapped, "SECRET"))
})

test_that("a tilt can be drawn where a subgroup has no estimate", {
  s <- study()
  s$source$died[s$source$region == "west"] <- 0
  result <- quietly(transport_performance(
    fixed_risk,
    s$source,
    s$target,
    c("brier", "auc"),
    outcome = "died",
    adjust = ~age,
    by = ~region
  ))
  plot <- plot(quietly(transport_tilt(result, c(-1, 1), 0.4)))
  withr::with_pdf(NULL, expect_s3_class(ggplot2::ggplotGrob(plot), "gtable"))
})

test_that("a function keeps a constant that is NULL", {
  s <- study()
  cap <- NULL
  capped <- function(x) if (is.null(cap)) x else pmin(x, cap)
  fit <- transport_model(y ~ capped(age), s$source, s$target)
  expect_equal(
    unname(coef(fit)),
    unname(coef(transport_model(y ~ age, s$source, s$target)))
  )
})
