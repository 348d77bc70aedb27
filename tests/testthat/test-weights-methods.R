# Each weighting method against a computation of its own.

weights_of <- function(s, adjust, method) {
  weights(quietly(transport_weights(
    s$source,
    s$target,
    adjust,
    method = method
  )))
}

test_that("the slides' example gives 3/5 and 9/5", {
  s <- list(
    source = data.frame(z = rep(0:1, c(20, 10))),
    target = data.frame(z = rep(0:1, c(10, 15)))
  )
  for (method in c("discrete", "nearest", "logistic", "entropy", "kernel")) {
    expect_equal(weights_of(s, ~z, method), rep(c(3, 9) / 5, c(20, 10)))
  }
})

test_that("discrete weights give the hand-worked standard errors", {
  source <- data.frame(x = c(0, 0, 0, 0, 1, 1), y = c(0, 0, 0, 1, 0, 1))
  target <- data.frame(x = c(0, 0, 1, 1, 1, 1))
  table <- quietly(analyse(
    source,
    target,
    ~x,
    model = function(newdata) 0.2 + 0.4 * newdata$x,
    method = "discrete",
    estimator = "weighting"
  ))
  expect_equal(
    c(table$estimate, table$std.error),
    c(0.2366667, 0.0654118),
    tolerance = 1e-6
  )
})

test_that("discrete weights refuse an unseen pattern, or leave it out", {
  s <- study()
  expect_refusal(weights_of(s, ~age, "discrete"), "support", "cut")
  s$source <- s$source[s$source$sex != "male" | s$source$region != "east", ]
  expect_refusal(weights_of(s, ~ sex + region, "discrete"), "support")
  restricted <- quietly(transport_weights(
    s$source,
    s$target,
    ~ sex + region,
    method = "discrete",
    restrict = TRUE
  ))
  expect_equal(
    glance(restricted)$n_target,
    sum(s$target$sex != "male" | s$target$region != "east")
  )
})

test_that("patterns of one source row allow no interval", {
  source <- data.frame(x = 1:40, y = sin(1:40))
  target <- data.frame(x = rep(1:40, 5))
  expect_warning(
    table <- analyse(
      source,
      target,
      ~x,
      model = \(d) 0 * d$x,
      method = "discrete"
    ),
    "very few source rows"
  )
  expect_equal(is.na(table$std.error), c(TRUE, TRUE, FALSE))
})

test_that("entropy weights balance means, and are log-linear", {
  s <- study()
  adjust <- ~ age + I(age^2) + bmi * sex + region
  w <- weights_of(s, adjust, "entropy")
  x <- model.matrix(adjust, s$source)
  gap <- colMeans(x * w) - colMeans(model.matrix(adjust, s$target))
  expect_lt(max(abs(gap)), 1e-8)
  expect_lt(max(abs(residuals(lm(log(w) ~ x)))), 1e-10)

  cohort <- rbind(cbind(s$source, s = TRUE), cbind(s$target, s = FALSE))
  nested <- transport_cohort(cohort, "s")
  w <- weights(transport_weights(nested, adjust = ~bmi, method = "entropy"))
  expect_equal(weighted.mean(s$source$bmi, w), mean(cohort$bmi))
})

test_that("entropy weights drop a source-only level, and name a misfit", {
  s <- study()
  s$target <- s$target[s$target$region != "west", ]
  w <- weights_of(s, ~ age + region, "entropy")
  expect_equal(unique(w[s$source$region == "west"]), 0)
  expect_equal(weighted.mean(s$source$age, w), mean(s$target$age))
  s$target$bmi <- s$target$bmi + 30
  expect_refusal(weights_of(s, ~ age + bmi, "entropy"), "support", "give bmi")
})

test_that("nearest neighbours agree with brute force, ties included", {
  for (seed in 1:3) {
    s <- study(80, seed)
    coarse <- lapply(s, transform, age = round(age / 5), bmi = round(bmi / 3))
    for (tables in list(s, coarse)) {
      for (adjust in c(~age, ~ age + bmi + region)) {
        distances <- all_distances(tables$source, tables$target, adjust)
        for (k in c(1, 4)) {
          reach <- apply(distances, 1, function(x) sort(x)[k])
          expect_equal(
            weights_of(tables, adjust, weights_nearest(k)),
            shared_out(distances <= reach + 1e-9)
          )
        }
      }
    }
  }
})

test_that("exact matching keeps to a level", {
  s <- study(80)
  distances <- all_distances(s$source, s$target, ~ age + bmi + region)
  distances[outer(s$target$region, s$source$region, "!=")] <- Inf
  expect_equal(
    weights_of(s, ~ age + bmi + region, weights_nearest(exact = ~region)),
    shared_out(distances == apply(distances, 1, min))
  )
  expect_refusal(
    weights_of(s, ~age, weights_nearest(exact = ~sex)),
    "argument",
    "sex"
  )
  expect_refusal(weights_nearest(exact = ~ log(age)), "argument")
})

test_that("on discrete data, matching equals discrete weights and errors", {
  s <- study(600)
  data <- transport_data(s$source, s$target, "time", "cost")
  run <- function(method) {
    score <- function(newdata) (newdata$sex == "male") / 2
    analyse(
      data = data,
      adjust = ~ sex + region,
      model = score,
      method = method
    )
  }
  expect_equal(run("nearest"), run("discrete"))
  expect_equal(run("kernel"), run("discrete"))
})

test_that("matching's error is near the Abadie-Imbens formula's", {
  s <- curved_study(8000)
  line <- function(newdata) -6 + 5.7 * newdata$x
  s$source$y <- line(s$source) +
    withr::with_seed(1, rnorm(nrow(s$source), s$source$x / 4))
  loss <- (s$source$y - line(s$source))^2
  closest <- function(x, among) which.min(abs(among - x))
  match <- vapply(s$target$x, closest, 1L, s$source$x)
  other <- vapply(
    seq_along(loss),
    function(i) closest(s$source$x[i], replace(s$source$x, i, Inf)),
    1L
  )
  times <- tabulate(match, length(loss))
  variance <- sum((loss[match] - mean(loss[match]))^2) +
    sum((times^2 - times) * (loss - loss[other])^2 / 2)
  table <- analyse(
    s$source,
    s$target,
    ~x,
    model = line,
    method = "nearest",
    estimator = "weighting"
  )
  expect_equal(table$estimate, mean(loss[match]))
  expect_equal(
    table$std.error,
    sqrt(variance) / length(match),
    tolerance = 0.15
  )
})

test_that("distant matches allow only the doubly robust interval", {
  s <- study()
  adjust <- ~ age + bmi + time + cost + visits
  result <- quietly(transport_mse(
    fixed_score,
    s$source,
    s$target,
    adjust = adjust,
    outcome = "y",
    method = "nearest"
  ))
  expect_equal(is.na(tidy(result)$std.error), c(FALSE, TRUE, FALSE))
  expect_match(printed(result), "matches are too distant")
  fit <- quietly(transport_model(
    y ~ age,
    s$source,
    s$target,
    adjust,
    method = "nearest",
    tailor = 1
  ))
  expect_true(all(is.na(vcov(fit))))
  expect_false(anyNA(vcov(fit, tailored = FALSE)))
  expect_match(printed(fit), "No standard errors are given")
})

test_that("kernel weights agree with the full matrix, and have its limits", {
  s <- study(80)
  adjust <- ~ age + bmi + sex
  distances <- all_distances(s$source, s$target, adjust)
  kernel <- function(h) {
    shared_out(exp(-(distances - apply(distances, 1, min)) / (2 * h^2)))
  }
  expect_equal(weights_of(s, adjust, weights_kernel(0.7)), kernel(0.7))
  gaps <- apply(distances, 1, function(x) sort(x)[5] - min(x))
  automatic <- sqrt(quantile(gaps, 0.5, type = 1) / 2)
  expect_equal(weights_of(s, adjust, "kernel"), kernel(automatic))
  expect_equal(
    weights_of(s, adjust, weights_kernel(1e-3)),
    weights_of(s, adjust, "nearest")
  )
  expect_equal(weights_of(s, adjust, weights_kernel(1e6)), rep(1, 80))
})

test_that("genetic matching balances better than Mahalanobis matching", {
  skip_if_not_installed("rgenoud")
  s <- study(100)
  columns <- c("age", "bmi", "time", "cost")
  worst <- function(method) {
    w <- seeded(weights_of(s, reformulate(columns), method))
    max(vapply(
      columns,
      function(name) {
        x <- c(s$source[[name]], s$target[[name]])
        excess <- c(w / sum(w), rep(-1 / 150, 150))
        spread <- sqrt(mean((x - mean(x))^2))
        max(abs(c(sum(excess * x) / spread, cumsum(excess[order(x)]))))
      },
      0
    ))
  }
  expect_lt(
    worst(weights_genetic(population = 20, generations = 3)),
    worst("nearest")
  )
})

test_that("a classifier's weights follow selection that is not log-linear", {
  withr::local_seed(1)
  x <- runif(1500, -2, 2)
  in_source <- runif(1500) < plogis(1 - x^2)
  s <- split(data.frame(x), ifelse(in_source, "source", "target"))
  for (learner in all_learners()[intersect(
    c("gam", "ranger"),
    names(all_learners())
  )]) {
    w <- weights_of(s, ~x, weights_learner(learner))
    expect_gt(cor(log(w), s$source$x^2), 0.6)
  }
  expect_lt(abs(cor(log(weights_of(s, ~x, "logistic")), s$source$x^2)), 0.3)
})

test_that("a classifier never scores a row that it was trained on", {
  s <- study(60)
  memory <- learner_custom(
    function(x, y, weights) x[, "age"],
    function(object, x) {
      if (any(x[, "age"] %in% object)) stop("seen") else plogis(x[, "age"] / 50)
    }
  )
  expect_length(weights_of(s, ~age, weights_learner(memory)), 60)
})

test_that("a classifier copes with a target of a few counted rows", {
  source <- data.frame(z = rep(0:1, c(400, 200)))
  data <- transport_data(
    source,
    data.frame(z = 0:1, n = c(1e4, 15e3)),
    target_counts = "n"
  )
  w <- seeded(transport_weights(
    data,
    adjust = ~z,
    method = weights_learner(learner_glm())
  ))
  expect_equal(
    as.vector(tapply(weights(w), source$z, mean)),
    c(3, 9) / 5,
    tolerance = 0.02
  )
})

test_that("given weights are used as they are, and are checked", {
  s <- study()
  given <- weights_given("time")
  expect_equal(weights_of(s, ~age, given), s$source$time / mean(s$source$time))
  fit <- quietly(transport_model(
    y ~ .,
    s$source[c("y", "age", "time")],
    s$target,
    method = given,
    tailor = 1
  ))
  expect_equal(coef(fit), coef(lm(y ~ age, s$source, weights = time)))
  expect_refusal(weights_of(s, ~age, weights_given("tim")), "column")
  expect_refusal(
    transport_weights(
      transport_data(s$source, s$target, "time"),
      adjust = ~age,
      method = given
    ),
    "weights",
    "twice"
  )
  for (bad in list(-1, "a")) {
    s$source$time[3] <- bad
    expect_refusal(weights_of(s, ~age, given), "weights")
  }
  s$source$time <- c(NA, rep(1, 299))
  expect_refusal(weights_of(s, ~age, given), "missing")
  expect_refusal(weights_of(s, ~age, s$source$age), "argument", "weights_given")
})

test_that("entropy weights either balance or are refused", {
  withr::local_seed(1)
  gaps <- replicate(60, {
    k <- sample(3, 1)
    draw <- function(mean) as.data.frame(matrix(rnorm(30 * k, mean), 30))
    s <- list(source = draw(0), target = draw(sample(c(0.5, 1, 2, 5, 50), 1)))
    tryCatch(
      {
        w <- weights_of(s, ~., "entropy")
        max(abs(colMeans(s$source * w) - colMeans(s$target)))
      },
      transportpred_error_support = function(refusal) NA
    )
  })
  expect_lt(max(gaps, na.rm = TRUE), 1e-8)
  expect_true(anyNA(gaps) && !all(is.na(gaps)))
})
