test_that("row order changes nothing", {
  s <- study()
  withr::local_seed(2)
  order <- sample(nrow(s$source))
  target <- s$target[sample(nrow(s$target)), ]
  expect_equal(analyse(s$source[order, ], target), analyse(s$source, s$target))
  expect_equal(
    weights(transport_weights(s$source[order, ], target, ~age)),
    weights(transport_weights(s$source, s$target, ~age))[order]
  )
})

test_that("counts equal repeated rows", {
  s <- study()
  s$target$n <- rep_len(c(1, 3, 0, 7), nrow(s$target))
  repeated <- s$target[rep(seq_len(nrow(s$target)), s$target$n), ]
  counted <- transport_data(s$source, s$target, NULL, "time", "n")
  expanded <- transport_data(s$source, repeated, NULL, "time")
  quietly({
    expect_equal(analyse(data = counted), analyse(data = expanded))
    expect_equal(
      tidy(transport_model(died ~ age, data = counted)),
      tidy(transport_model(died ~ age, data = expanded))
    )
  })
})

test_that("the scale of sampling weights is irrelevant", {
  s <- study()
  scaled <- function(a, b) {
    analyse(
      data = transport_data(
        transform(s$source, w = a * time),
        transform(s$target, w = b * time),
        "w",
        "w"
      ),
      normalize = FALSE
    )
  }
  expect_equal(scaled(100, 1e-6), scaled(1, 1))
})

test_that("a target 1,000 times the source is not clipped", {
  s <- study()
  s$target$n <- 1000
  weighting <- function(...) {
    analyse(
      model = \(newdata) (newdata$sex == "male") / 2,
      adjust = ~sex,
      estimator = "weighting",
      ...
    )$estimate
  }
  expect_equal(
    weighting(data = transport_data(s$source, s$target, target_counts = "n")),
    weighting(source = s$source, target = s$target)
  )
})

test_that("identical samples give equal weights and the naive value", {
  s <- study()
  expect_equal(
    weights(transport_weights(s$source, s$source, ~ age + sex)),
    rep(1, 300)
  )
  table <- analyse(s$source, s$source, estimator = all_estimators)
  expect_equal(
    table$estimate,
    rep(mean((s$source$y - fixed_score(s$source))^2), 4)
  )
})

test_that("the target's outcomes are never read", {
  s <- study()
  run <- function(target) {
    withr::local_seed(1)
    tidy(transport_mse(transport_model(y ~ age, s$source, target)))
  }
  expect_identical(run(transform(s$target, y = "junk")), run(s$target["age"]))
  peeking <- function(newdata) {
    if ("y" %in% names(newdata)) stop("seen") else newdata$age
  }
  expect_length(analyse(s$source, s$target, model = peeking)$estimate, 3)
})

test_that("repeating every row within its cluster adds no information", {
  s <- lapply(study(), function(table) cbind(table, id = runif(nrow(table))))
  twice <- transport_data(
    rbind(s$source, s$source),
    rbind(s$target, s$target),
    cluster = "id"
  )
  expect_equal(
    analyse(data = twice, outcome_model = ~age),
    analyse(s$source, s$target, outcome_model = ~age)
  )
})

test_that("no global option changes a number", {
  s <- study()
  run <- function() {
    tidy(transport_model(y ~ sex * age + region, s$source, s$target))
  }
  expected <- run()
  withr::local_options(
    contrasts = c("contr.sum", "contr.sum"),
    na.action = "na.omit",
    digits = 3
  )
  expect_identical(run(), expected)
})

test_that("influence intervals for a fixed model use no random numbers", {
  s <- study()
  withr::local_seed(1)
  before <- .Random.seed
  analyse(s$source, s$target)
  expect_identical(.Random.seed, before)
})

test_that("counts move a spline's knots as repeated rows do", {
  s <- study()
  target <- data.frame(age = seq(45, 70, by = 5), k = c(1, 1, 2, 30, 200, 90))
  adjust <- ~ splines::ns(age, 3)
  counted <- transport_data(s$source, target, target_counts = "k")
  repeated <- target[rep(seq_along(target$k), target$k), ]
  expect_equal(
    weights(quietly(transport_weights(data = counted, adjust = adjust))),
    weights(quietly(transport_weights(s$source, repeated, adjust))),
    tolerance = 1e-8
  )
})

test_that("round-off never splits the ties of a points score", {
  skip_if_not_installed("survival")
  withr::local_seed(1)
  people <- function(n, shift) {
    rows <- data.frame(a = rbinom(n, 5, 0.4 + shift), b = rbinom(n, 3, 0.5))
    rows$time <- rexp(n, exp((rows$a + 3 * rows$b) / 10 - 1))
    rows$died <- as.integer(rows$time < 1)
    rows
  }
  source <- people(600, 0)
  target <- people(900, 0.1)[c("a", "b")]
  scores <- list(\(x) (x$a + 3 * x$b) / 10, \(x) 0.1 * x$a + 0.3 * x$b)
  expect_gt(length(unique(scores[[2]](source))), 15)
  answers <- lapply(scores, function(score) {
    judge <- function(...) {
      risk <- \(x) plogis(5 * score(x) - 4)
      quietly(transport_performance(
        risk,
        source,
        target,
        adjust = ~ a + b,
        ...
      ))
    }
    binary <- judge(
      c("auc", "average_precision", "ppv"),
      outcome = "died",
      threshold = top_share(0.3)
    )
    timed <- judge(
      "c_index",
      outcome = ~ survival::Surv(time, died),
      horizon = 0.9
    )
    source$marker <- score(source)
    marker <- transport_accuracy(marker ~ died, source, sampling = "cohort")
    curve <- \(type) transport_curve(binary, type)
    list(
      lapply(list(binary, timed, marker, curve("roc")), tidy),
      curve("calibration")$details$groups
    )
  })
  expect_equal(answers[[1]], answers[[2]])
})
