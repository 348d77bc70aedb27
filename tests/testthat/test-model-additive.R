# The quick linear predictor against predict().

mixed_rows <- function(n) {
  rows <- data.frame(
    age = rnorm(n, 60, 10),
    visits = rpois(n, 3),
    day = as.Date("2020-01-01") + sample(900, n, TRUE),
    smokes = runif(n) < 0.3,
    grade = factor(sample(0:2, n, TRUE)),
    stage = ordered(sample(4, n, TRUE)),
    `home town` = sample(c("Leeds", "York", "Hull"), n, TRUE),
    check.names = FALSE
  )
  rows$y <- rbinom(n, 1, plogis((rows$age - 60) / 10 + (rows$grade == 1)))
  rows$time <- rexp(n, exp((rows$age - 60) / 20))
  rows
}

link_of <- function(model) {
  if (inherits(model, "coxph")) {
    return(\(rows) predict(model, rows, "lp", reference = "sample"))
  }
  \(rows) predict(model, rows)
}

test_that("an additive fit's quick predictions are its own", {
  skip_if_not_installed("survival")
  withr::local_seed(1)
  old <- mixed_rows(400)
  new <- mixed_rows(5000)
  new$grade <- factor(new$grade, 3:0)
  strata <- survival::strata
  models <- list(
    lm(time ~ . - y, old),
    lm(time ~ 0 + grade + stage + age, old),
    glm(y ~ grade + age, binomial, old, contrasts = list(grade = "contr.sum")),
    glm(
      y ~ poly(age, 3) + factor(visits > 2) + cut(age, c(0, 60, 200)),
      binomial,
      old
    ),
    survival::coxph(survival::Surv(time, y) ~ ., old),
    survival::coxph(survival::Surv(time, y) ~ age + strata(smokes) + stage, old)
  )
  for (model in models) {
    expect_true(is_additive(model))
    quick <- additive_predictor(model, new, link_of(model))
    expect_equal(quick, as.vector(link_of(model)(new)), tolerance = 1e-11)
  }
})

test_that("any other fit, and any row in doubt, is left to predict()", {
  withr::local_seed(1)
  old <- mixed_rows(400)
  new <- mixed_rows(5000)
  gaps <- new
  gaps$grade[4001] <- gaps$age[3002] <- gaps$smokes[2003] <- NA
  models <- list(
    lm(time ~ age * grade, old),
    lm(time ~ age + offset(1 * (visits > 9)), old),
    lm(time ~ age, old, offset = 1 * (visits > 99)),
    lm(time ~ I(age - mean(age)), old),
    lm(time ~ 1, old),
    lm(time ~ age, old),
    lm(time ~ grade + smokes, old)
  )
  new$visits[2777] <- 100L
  for (model in models) {
    for (rows in list(new, gaps)) {
      expect_equal(
        as.vector(linear_predictor(model, rows, link_of(model))),
        as.vector(predict(model, rows))
      )
    }
  }
  model <- lm(time ~ age + `home town`, old)
  new$`home town`[2777] <- "Bath"
  expect_error(linear_predictor(model, new, link_of(model)), "Bath")
  new$`home town`[2777] <- "York"
  new$age <- factor(new$age > 60)
  expect_error(linear_predictor(model, new, link_of(model)), "age")
})
