tailor <- function(formula, s, ..., tailor = 1) {
  transport_model(
    formula,
    s$source,
    s$target,
    adjust = ~ age + sex,
    ...,
    tailor = tailor
  )
}

test_that("weights equal the inverse odds from glm()", {
  s <- study()
  adjust <- ~ poly(age, 2) + sex * region + bmi
  odds <- hand_odds(s$source, s$target, adjust)
  expect_equal(
    weights(transport_weights(s$source, s$target, adjust)),
    odds / mean(odds),
    tolerance = 1e-10
  )
})

test_that("nested weights equal the inverse probabilities from glm()", {
  s <- study()
  cohort <- rbind(cbind(s$source, member = 1), cbind(s$target, member = 0))
  cohort <- cohort[order(cohort$bmi), ]
  fit <- exact_glm(member ~ age + sex, cohort, quasibinomial(), cohort$time)
  expected <- unname(cohort$time / fitted(fit))[cohort$member == 1]
  data <- transport_cohort(cohort, "member", weights = "time")
  expect_equal(
    weights(transport_weights(data = data, adjust = ~ age + sex)),
    expected / mean(expected),
    tolerance = 1e-10
  )
})

test_that("every family and link equals glm(), weighted and not", {
  s <- study(600)
  s$source$mild <- withr::with_seed(
    2,
    rbinom(600, 1, 0.2 + s$source$age / 1000)
  )
  outcomes <- c(
    gaussian = "cost",
    binomial = "mild",
    poisson = "visits",
    Gamma = "cost"
  )
  for (name in names(glm_links)) {
    for (link in glm_links[[name]]) {
      family <- do.call(name, list(link))
      formula <- reformulate(
        c("age", "sex", "offset(time / 50)"),
        outcomes[[name]]
      )
      fit <- tailor(formula, s, family = family)
      expected <- exact_glm(formula, s$source, family, weights(fit))
      plain <- exact_glm(formula, s$source, family)
      expect_lt(
        max(abs(coef(fit) - coef(expected))),
        1e-8,
        label = paste(name, link)
      )
      expect_lt(max(abs(coef(fit, tailored = FALSE) - coef(plain))), 1e-8)
      expect_equal(
        predict(fit, s$target),
        unname(predict(expected, s$target, type = "response")),
        tolerance = 1e-8
      )
    }
  }
})

test_that("formulas give glm()'s coefficients, names and predictions", {
  s <- study()
  s$source$grade <- ordered(s$source$region)
  s$target$grade <- ordered(s$target$region)
  names(s$source)[2] <- names(s$target)[2] <- "bmi (kg)"
  knots <- c(50, 60)
  formulas <- c(
    y ~ 1,
    y ~ 0 + sex + age,
    y ~ age * sex + region,
    y ~ grade + I(age > 50),
    y ~ poly(age, 2) + scale(time),
    y ~ splines::ns(age, knots = knots),
    log(cost) ~ `bmi (kg)` + log(age),
    y ~ cut(age, c(0, 50, 60, 200)),
    y ~ age + offset(time),
    y ~ sex:age
  )
  for (formula in formulas) {
    fit <- quietly(tailor(formula, s))
    expected <- exact_glm(formula, s$source, gaussian(), weights(fit))
    expect_equal(coef(fit), coef(expected), tolerance = 1e-9)
    expect_equal(
      predict(fit, s$target[1:3, ]),
      unname(predict(expected, s$target[1:3, ])),
      tolerance = 1e-9
    )
  }
})

test_each_path("shifted, scaled and nearly collinear columns lose nothing", {
  s <- study()
  expected <- fitted(tailor(died ~ age, s))
  expect_equal(
    fitted(tailor(died ~ I(age + 1e9), s)),
    expected,
    tolerance = 1e-7
  )
  expect_equal(
    fitted(tailor(died ~ I(age * 1e9), s)),
    expected,
    tolerance = 1e-10
  )
  expect_equal(
    fitted(tailor(died ~ I(age / 1e9), s)),
    expected,
    tolerance = 1e-10
  )
  s$source$year <- 2000 + s$source$age / 5
  s$target$year <- 2000 + s$target$age / 5
  expect_equal(
    fitted(tailor(died ~ year + I(year^2) + I(year^3), s)),
    fitted(tailor(died ~ poly(age, 3), s)),
    tolerance = 1e-7
  )
})

test_each_path("collinear and constant columns are dropped and named", {
  s <- lapply(study(), transform, months = 12 * age, one = 7, site = "a")
  fit <- tailor(y ~ age + months + one + site + sex, s)
  expect_named(which(is.na(coef(fit))), c("months", "one", "site"))
  expect_equal(fitted(fit), fitted(tailor(y ~ age + sex, s)))
  expect_match(printed(fit), "collinear: months, one, site")
  expect_refusal(
    predict(fit, transform(s$target, months = 1)),
    "support",
    "`months`"
  )
})

test_each_path("a separated outcome is reported, and the rest stands", {
  s <- study()
  s$source$died[s$source$region == "west"] <- 0
  expect_warning(
    fit <- tailor(died ~ age + region, s),
    "regionwest",
    class = "transportpred_warning_separation"
  )
  expect_equal(is.na(tidy(fit)$std.error), c(FALSE, FALSE, FALSE, TRUE))
  rest <- s$source$region != "west"
  expected <- exact_glm(
    died ~ age + region,
    s$source[rest, ],
    binomial(),
    weights(fit)[rest]
  )
  expect_equal(coef(fit)[1:3], coef(expected), tolerance = 1e-8)
})

test_that("a fit at the edge of its link is refused", {
  s <- study()
  s$source$died <- as.numeric(s$source$age > 50 | s$source$died == 1)
  expect_refusal(tailor(died ~ age, s, family = binomial("log")), "convergence")
})

test_each_path("random problems agree with glm.fit()", {
  withr::local_seed(3)
  for (i in 1:40) {
    n <- sample(c(60, 255, 256, 257, 700), 1)
    p <- sample(6, 1)
    x <- matrix(rnorm(n * p), n) %*% diag(10^runif(p, -4, 4), p)
    y <- rpois(n, exp(x[, 1] / sd(x[, 1]) / 2))
    w <- rexp(n) * rbinom(n, 1, 0.8)
    fit <- fit_glm(
      new_design(list(x), n),
      as.double(y),
      cbind(w * 10^runif(1, -6, 6)),
      glm_family(poisson()),
      1L
    )
    expected <- glm.fit(
      cbind(1, x),
      y,
      w,
      family = quasipoisson(),
      control = list(epsilon = 1e-14)
    )
    expect_equal(drop(fit$eta), expected$linear.predictors, tolerance = 1e-8)
  }
})

test_that("tailor is the power of the weights", {
  s <- study()
  fit <- tailor(y ~ age, s, tailor = 0.5)
  expect_equal(
    coef(fit),
    coef(lm(y ~ age, s$source, weights = sqrt(weights(fit))))
  )
  expect_equal(
    coef(tailor(y ~ age, s, tailor = 0)),
    coef(lm(y ~ age, s$source))
  )
})

test_each_path("large fits and replicates equal glm()", {
  withr::local_seed(1)
  n <- 40001
  x <- cbind(matrix(rnorm(n * 4), n), far = 1e6 + runif(n))
  x <- cbind(x, sum = x[, 1] + x[, 2], rare = seq_len(n) %in% 20:25)
  eta <- x[, 1] / 2 - x[, 3] / 3
  offset <- runif(n)
  outcomes <- list(
    binomial = replace(rbinom(n, 1, plogis(eta)), 20:25, 0:1),
    poisson = rpois(n, exp(eta)),
    gaussian = rnorm(n, eta)
  )
  for (name in names(outcomes)) {
    y <- as.double(outcomes[[name]])
    family <- getExportedValue("stats", sub("^(b|p)", "quasi\\1", name))()
    # The rows that guide a large fit lack the rare level.
    for (columns in list(1:5, 1:6, c(1:3, 7))) {
      weights <- cbind(1, matrix(rexp(n * 3), n))
      design <- new_design(list(x[, columns]), n, offset = offset)
      run <- function(weights) {
        fit_glm(design, y, weights, glm_family(family), 2L)
      }
      reference <- function(j) {
        glm.fit(
          cbind(1, scale(x[, setdiff(columns, 6)])),
          y,
          weights[, j],
          offset = offset,
          family = family,
          control = list(epsilon = 1e-14)
        )$linear.predictors
      }
      expect_lt(
        max(abs(run(weights[, 1, drop = FALSE])$eta - reference(1))),
        1e-8
      )
      expect_lt(max(abs(run(weights)$eta[, 4] - reference(4))), 1e-8)
    }
  }
})

test_each_path("a replicate finds what it finds alone", {
  withr::local_seed(1)
  # Replicates lose the rare level, or one of its outcomes.
  x <- cbind(rnorm(3000), seq_len(3000) <= 3)
  y <- as.double(c(0, 1, 1, rbinom(2997, 1, 0.4)))
  weights <- cpp_resample(3000L, rep(1, 3000), 1L, 1:60)
  run <- function(weights) {
    fit_glm(
      new_design(list(x), 3000),
      y,
      weights,
      response_families$binary,
      2L
    )
  }
  together <- run(weights)
  alone <- lapply(1:60, function(j) run(weights[, j, drop = FALSE]))
  for (field in c("kept", "separated")) {
    found <- lapply(together$columns, `[[`, field)
    expect_equal(
      found,
      lapply(alone, function(fit) fit$columns[[1]][[field]])
    )
    expect_gt(length(unique(found)), 1)
  }
  expect_lt(
    max(abs(together$eta - sapply(alone, `[[`, "eta"))[-(1:3), ]),
    1e-9
  )
})

test_each_path("one large fit is the same on any number of threads", {
  withr::local_seed(1)
  x <- matrix(rnorm(70001 * 5), ncol = 5)
  y <- as.double(rbinom(nrow(x), 1, plogis(x[, 1])))
  x[nrow(x), ] <- x[1, ]
  fits <- lapply(c(1L, 2L, 5L), function(threads) {
    design <- new_design(list(x), nrow(x))
    fit <- fit_glm(design, y, cbind(1 + y), response_families$binary, threads)
    fit$score <- fit$score()
    fit
  })
  expect_identical(fits[[2]], fits[[1]])
  expect_identical(fits[[3]], fits[[1]])
  # Equal rows must tie in an AUC, wherever they lie.
  expect_identical(fits[[1]]$eta[nrow(x)], fits[[1]]$eta[1])
})

test_that("instruction sets agree", {
  s <- study(2000)
  run <- function(path) {
    cpp_use_simd(path)
    withr::defer(cpp_use_simd(cpp_simd_names()[1]))
    fit <- transport_model(y ~ age + bmi + sex, s$source, s$target)
    seeded(rbind(
      tidy(transport_mse(fit)),
      analyse(s$source, s$target, inference = "bootstrap", replicates = 20)
    ))
  }
  for (path in cpp_simd_names()) {
    expect_equal(run(path), run("portable"), tolerance = 1e-10)
  }
})
