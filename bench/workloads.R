# The workloads of bench/run.R. Each is a function of a size factor that makes
# its data, and returns `ours(threads)` and `peer()`. Those give the same
# numbers.
source(system.file("studies", "paper.R", package = "transportpred"))

covariates <- function(n, k, shift = 0) {
  columns <- replicate(k, rnorm(n, shift), simplify = FALSE)
  list2DF(setNames(columns, paste0("x", seq_len(k))))
}

two_tables <- function(n, k) {
  source <- covariates(n / 2, k)
  source$y <- rbinom(n / 2, 1, plogis(source$x1 + source$x2 / 2 - 1))
  list(
    source = source,
    target = covariates(n / 2, k, 0.3 / sqrt(k)),
    adjust = reformulate(paste0("x", seq_len(k))),
    member = rep(1:0, each = n / 2)
  )
}

stacked <- function(s) rbind(s$source[names(s$target)], s$target)

risk <- function(people) plogis(0.8 * people$x1 + 0.4 * people$x2 - 1)

fast_logistic <- function(x, y, ...) {
  fastglm::fastglm(x, y, binomial(), ..., method = 2L)
}

logistic_fit <- function(n, k) {
  function(size) {
    x <- matrix(rnorm(n * size * k), ncol = k)
    y <- as.double(rbinom(nrow(x), 1, plogis(drop(x %*% rep(1, k)) / sqrt(k))))
    with_ones <- cbind(1, x)
    design <- transportpred:::new_design(list(x), nrow(x))
    ones <- matrix(1, nrow(x))
    family <- list(distribution = "binomial", link = "logit")
    list(
      ours = function(threads) {
        fit <- transportpred:::fit_glm(design, y, ones, family, threads)
        fit$columns[[1]]$centered[-1]
      },
      peer = function() coef(fast_logistic(with_ones, y))[-1]
    )
  }
}

# The peer is handed the same resamples, so it does not pay for drawing them.
bootstrap <- function(size) {
  s <- two_tables(20000 * size, 10)
  n <- length(s$member)
  x <- cbind(1, as.matrix(stacked(s)))
  loss <- c((s$source$y - risk(s$source))^2, numeric(n / 2))
  seed <- withr::with_seed(1, transportpred:::draw_seed())
  drawn <- transportpred:::cpp_resample(c(n, n) / 2, rep(1, n), seed, 1:1000)
  list(
    ours = function(threads) {
      withr::local_seed(1)
      tidy(transport_mse(
        risk,
        s$source,
        s$target,
        adjust = s$adjust,
        outcome = "y",
        estimator = "weighting",
        inference = "bootstrap",
        replicates = 1000,
        threads = threads
      ))$std.error
    },
    peer = function() {
      sd(vapply(
        1:1000,
        function(i) {
          fit <- fast_logistic(x, s$member, weights = drawn[, i])
          weighted.mean(
            loss,
            drawn[, i] * s$member * exp(-fit$linear.predictors)
          )
        },
        0
      ))
    }
  )
}

weights_from_tables <- function(size) {
  s <- two_tables(1e6 * size, 20)
  pooled <- cbind(stacked(s), member = s$member)
  list(
    ours = function(threads) {
      weights(transport_weights(
        s$source,
        s$target,
        s$adjust,
        threads = threads
      ))
    },
    peer = function() {
      fit <- glm(update(s$adjust, member ~ .), binomial, pooled)
      odds <- exp(-fit$linear.predictors[s$member == 1])
      odds / mean(odds)
    }
  )
}

robust_auc <- function(size) {
  s <- two_tables(1e6 * size, 10)
  pooled <- stacked(s)
  x <- cbind(1, as.matrix(pooled))
  source <- s$member == 1
  list(
    ours = function(threads) {
      coef(transport_performance(
        risk,
        s$source,
        s$target,
        "auc",
        adjust = s$adjust,
        outcome = "y",
        estimator = "doubly_robust",
        threads = threads
      ))
    },
    peer = function() {
      odds <- exp(-glm.fit(x, s$member, family = binomial())$linear.predictors)
      outcome <- glm.fit(x[source, ], s$source$y, family = binomial())
      m <- plogis(drop(x %*% coef(outcome)))
      w <- proportions(odds * source)
      t <- proportions(!source)
      events <- t * m + w * (c(s$source$y, m[!source]) - m)
      sorted <- order(risk(pooled))
      others <- (t - events)[sorted]
      sum(events[sorted] * (cumsum(others) - others / 2)) /
        (sum(events) * sum(others))
    }
  )
}

nearest <- function(size) {
  source <- covariates(2e4 * size, 5)
  target <- covariates(1e5 * size, 5, 0.1)
  treated <- rep(0:1, c(nrow(source), nrow(target)))
  list(
    ours = function(threads) {
      weights(transport_weights(
        source,
        target,
        ~.,
        method = "nearest",
        threads = threads
      ))
    },
    peer = function() {
      x <- as.matrix(rbind(source, target))
      matches <- Matching::Match(
        Tr = treated,
        X = x,
        Weight = 2,
        distance.tolerance = 0
      )
      times <- tapply(
        matches$weights,
        factor(matches$index.control, seq_len(nrow(source))),
        sum,
        default = 0
      )
      as.vector(times / mean(times))
    }
  )
}

# One run of Table 1 by lm() and glm(), in the order of paper_run().
plain_run <- function(people, half) {
  halves <- split(people, half)
  sources <- lapply(halves, function(half) {
    half$odds <- exp(-predict(glm(in_source ~ x, binomial, half)))
    half[half$in_source, ]
  })
  train <- sources[[1]]
  test <- sources[[2]]
  judge <- function(formula, tailor) {
    fit <- do.call(lm, list(formula, train, weights = train$odds^tailor))
    errors <- (test$y - predict(fit, test))^2
    weighted <- sum(test$odds * errors) / sum(!halves[[2]]$in_source)
    c(paper_truth(coef(fit)), mean(errors), weighted)
  }
  mapply(judge, paper_formulas, rep(0:1, each = 2))
}

# The same from two fits, and a comparison of each with its unweighted form.
stepwise_run <- function(people, half, threads) {
  tables <- lapply(split(people, half), function(half) {
    list(half[half$in_source, ], half[!half$in_source, ])
  })
  judge <- function(formula) {
    train <- tables[[1]]
    test <- tables[[2]]
    compared <- transport_compare(
      transport_model(
        formula,
        train[[1]],
        train[[2]],
        ~x,
        tailor = 1,
        threads = threads
      ),
      test[[1]],
      test[[2]],
      estimator = c("naive", "weighting"),
      normalize = FALSE,
      balance_prediction = FALSE,
      inference = "none",
      threads = threads
    )
    paper_columns(compared, c("unweighted", "tailored"))
  }
  do.call(cbind, lapply(paper_formulas, judge))[, c(1, 3, 2, 4)]
}

# Each row's half, as validation = "split" draws it next.
next_split <- function(people) {
  stacked <- order(!people$in_source)
  rows <- list(labelled = people$in_source[stacked], cluster = NA)
  transportpred:::deal_folds(list(rows = rows), 2L)[order(stacked)]
}

# The peer is told each row's half, so it does not pay for drawing them.
table_one <- function(runs, run) {
  function(size) {
    studies <- replicate(runs * size, paper_draw(1000), simplify = FALSE)
    splits <- withr::with_seed(1, lapply(studies, next_split))
    list(
      ours = function(threads) {
        withr::local_seed(1)
        rowMeans(mapply(run, studies, splits, threads))
      },
      peer = function() rowMeans(mapply(plain_run, studies, splits))
    )
  }
}

workloads <- list(
  "Logistic fit, 1e6 x 20 (fastglm)" = logistic_fit(1e6, 20),
  "Logistic fit, 1e5 x 100 (fastglm)" = logistic_fit(1e5, 100),
  "1,000 bootstrap refits, 20,000 x 10 (a fastglm loop)" = bootstrap,
  "Weights from tables, 1e6 x 20 (glm)" = weights_from_tables,
  "Doubly robust AUC, 1e6 x 10 (two glm.fit and a sort)" = robust_auc,
  "Table 1, 1,000 runs of one call (an lm and glm loop)" = table_one(
    1000,
    function(people, half, threads) paper_run(people, threads)
  ),
  "Table 1, 500 runs of four calls (the same loop)" = table_one(
    500,
    stepwise_run
  ),
  "Nearest neighbours, 2e4 x 1e5 x 5 (Matching)" = nearest
)
