with_workers <- function(code) {
  skip_on_cran()
  plan <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(plan))
  code
}

test_that("workers give the same result for the same seed", {
  skip_if_not_installed("ranger")
  s <- study()
  forest <- learner_ranger(num.trees = 10)
  run <- function() {
    withr::local_seed(1)
    fit <- transport_model(y ~ age, s$source, s$target, learner = forest)
    results <- quietly(list(
      transport_mse(fit, folds = 2, inference = "bootstrap", replicates = 4),
      transport_mse(
        fit,
        folds = 3,
        method = weights_learner(forest),
        outcome_model = forest
      )
    ))
    list(fit$tuning, lapply(results, tidy), runif(1))
  }
  expect_identical(with_workers(run()), run())
})

test_that("a custom learner runs on the workers, with what it calls", {
  s <- study()
  record <- withr::local_tempdir()
  workspace <- globalenv()
  withr::defer(rm("note_process", "record_in", envir = workspace))
  workspace$record_in <- record
  evalq(
    note_process <- function() file.create(file.path(record_in, Sys.getpid())),
    workspace
  )
  fit <- function(x, y, weights) {
    note_process()
    weighted.mean(y, weights)
  }
  environment(fit) <- workspace
  learner <- learner_custom(fit, function(object, x) rep(object, nrow(x)))
  with_workers(transport_model(y ~ age, s$source, s$target, learner = learner))
  expect_length(setdiff(dir(record), Sys.getpid()), 2)
})

test_that("workers have the workspace's S3 methods", {
  s <- study()
  workspace <- globalenv()
  withr::defer(rm("predict.halved", envir = workspace))
  workspace$predict.halved <- evalq(\(object, ...) NextMethod() / 2, workspace)
  learner <- evalq(
    transportpred::learner_custom(
      function(x, y, weights) {
        fit <- lm(y ~ ., data.frame(x, y), weights = weights)
        structure(fit, class = c("halved", "lm"))
      },
      function(object, x) predict(object, data.frame(x))
    ),
    workspace
  )
  run <- function() {
    transport_model(age ~ sex, s$source, s$target, learner = learner)$tuning
  }
  expect_equal(with_workers(quietly(run())), quietly(run()))
})

test_that("a worker's error keeps its class and its cause", {
  s <- study()
  broken <- learner_custom(function(x, y, weights) stop("no luck"), identity)
  expect_error(
    with_workers(transport_model(
      y ~ age,
      s$source,
      s$target,
      learner = broken
    )),
    "no luck",
    class = "transportpred_error_convergence"
  )
})
