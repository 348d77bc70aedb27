# Populations with a known truth. A design is a function of n that draws a
# pooled sample: covariates, `y`, `in_source`, the true `odds` of being
# outside it, and the outcome's true conditional `mean` and `variance`.

with_outcome <- function(people, mean, sd, selection) {
  n <- nrow(people)
  people$mean <- mean
  people$variance <- if (is.null(sd)) mean * (1 - mean) else sd^2
  people$y <- if (is.null(sd)) rbinom(n, 1, mean) else rnorm(n, mean, sd)
  people$in_source <- runif(n) < plogis(selection)
  people$odds <- exp(-selection)
  people
}

normal_covariates <- function(n, k) {
  setNames(as.data.frame(matrix(rnorm(n * k), n)), paste0("x", seq_len(k)))
}

# Steingrimsson, Gatsonis and Dahabreh (2021). `bend` makes selection
# non-linear, so that a main-effects participation model is wrong.
paper_design <- function(n, bend = 0) {
  x <- runif(n, 0, 10)
  selection <- 1.5 - 0.3 * x - bend * ((x - 5)^2 - 25 / 3)
  with_outcome(data.frame(x), 1 + x + x^2 / 2, x, selection)
}

binary_design <- function(n, bend = 0) {
  people <- normal_covariates(n, 2)
  people$group <- rbinom(n, 1, 0.4)
  risk <- plogis(-1.3 + 0.9 * people$x1 + 0.5 * people$x2 + 0.6 * people$group)
  selection <- 0.2 -
    0.6 * people$x1 +
    0.3 * people$x2 -
    0.5 * people$group +
    bend * (pmin(people$x1^2, 4) - 1)
  with_outcome(people, risk, NULL, selection)
}

# Sites of 20 people, wholly in the source or not, that share part of their
# covariate and of their error.
clustered_design <- function(n) {
  site <- rep(seq_len(n / 20), each = 20)
  shared <- function(sd) rnorm(n / 20, sd = sd)[site]
  in_source <- (site %% 2) == 0
  x <- 0.5 * (!in_source) + shared(0.5) + rnorm(n, sd = sqrt(0.75))
  people <- with_outcome(data.frame(x, site), x + 0.3 * x^2, 1, 0)
  people$y <- people$y + shared(0.6)
  people$variance <- people$variance + 0.6^2
  people$in_source <- in_source
  people
}

# Of k covariates, three move the populations apart and one changes the error.
wide_design <- function(n, k, binary = FALSE) {
  people <- normal_covariates(n, k)
  signal <- people$x1 + 0.5 * people$x2 + 0.2 * people$x1 * people$x3
  selection <- -0.4 * people$x1 + 0.3 * people$x2 - 0.3 * people$x4
  if (binary) {
    return(with_outcome(people, plogis(signal - 1.5), NULL, selection))
  }
  with_outcome(people, signal, exp(0.2 * people$x1), selection)
}

# Up to three of k bounded covariates move the populations apart. With `bend`
# the target has more of both ends of x1, where `bent_score()` is worst.
bent_design <- function(n, k, bend = 0) {
  x <- matrix(runif(n * k, -sqrt(3), sqrt(3)), n)
  people <- setNames(as.data.frame(x), paste0("x", seq_len(k)))
  x <- cbind(x, 0, 0)
  selection <- -0.4 *
    x[, 1] +
    0.3 * x[, 2] -
    0.3 * x[, 3] +
    bend * (1 - x[, 1]^2)
  mean <- x[, 1] + 0.5 * x[, 1]^2 + 0.5 * x[, 2] + 0.3 * x[, 1] * x[, 2]
  with_outcome(people, mean, exp(0.2 * x[, 1]), selection)
}

bent_score <- function(people) {
  people$x1 + 0.5 * (if (is.null(people[["x2"]])) 0 else people$x2)
}

risk_score <- function(people) plogis(-1 + 0.7 * people$x1 + 0.3 * people$x2)

#' A large sample of the target, the same in every run
target_population <- function(design, nested = FALSE, n = 4e6) {
  set.seed(0)
  people <- design(n)
  if (nested) people else people[!people$in_source, ]
}

#' Each metric of some predictions, averaged over the outcome's distribution
true_metrics <- function(people, prediction) {
  bias <- people$mean - prediction
  mse <- mean(bias^2 + people$variance)
  r_squared <- 1 - mse / (var(people$mean) + mean(people$variance))
  if (all(people$y %in% 0:1)) {
    log_loss <- -mean(
      people$mean * log(prediction) + (1 - people$mean) * log1p(-prediction)
    )
    return(c(
      mse = mse,
      brier = mse,
      log_loss = log_loss,
      r_squared = r_squared
    ))
  }
  sd <- sqrt(people$variance)
  mae <- mean(2 * sd * dnorm(bias / sd) + bias * (2 * pnorm(bias / sd) - 1))
  c(mse = mse, mae = mae, r_squared = r_squared)
}

#' The tables that an analyst would have
observed <- function(people, nested = FALSE, ...) {
  people <- people[setdiff(names(people), c("mean", "variance"))]
  people$y[!people$in_source] <- NA
  if (nested) {
    return(transport_cohort(people, "in_source", ...))
  }
  transport_data(people[people$in_source, ], people[!people$in_source, ], ...)
}

# Unless told otherwise, judge by the metrics that true_metrics() knows.
with_losses <- function(arguments, design) {
  binary <- all(design(20)$y %in% 0:1)
  losses <- c(
    if (binary) c("brier", "log_loss") else c("mse", "mae"),
    "r_squared"
  )
  modifyList(list(metrics = losses), arguments)
}

#' A scenario that judges a fixed model
#' @param population The people from whom the truth is computed.
#' @param tables A function from the pooled sample to a transport_data.
#' @param ... Passed to transport_performance().
fixed_model <- function(
  design,
  n,
  model,
  ...,
  nested = FALSE,
  population = 4e6,
  tables = function(people) observed(people, nested)
) {
  arguments <- with_losses(list(...), design)
  truth <- NULL
  structure(
    function() {
      result <- do.call(
        transport_performance,
        c(
          list(model, data = tables(design(n)), outcome = "y", threads = 1),
          arguments
        )
      )
      against(result, truth)
    },
    prepare = function() {
      target <- target_population(design, nested, population)
      truth <<- true_metrics(target, model(target))
    }
  )
}

#' A scenario that fits a model and judges it on its own rows
#'
#' The truth is the target's error of the model fitted in that run.
own_model <- function(design, n, formula, ..., tailor = 1) {
  arguments <- with_losses(list(...), design)
  target <- NULL
  structure(
    function() {
      data <- observed(design(n))
      fit <- transport_model(formula, data = data, tailor = tailor, threads = 1)
      result <- do.call(
        transport_performance,
        c(list(fit, threads = 1), arguments)
      )
      against(result, true_metrics(target, predict(fit, target)))
    },
    prepare = function() target <<- target_population(design, n = 4e5)
  )
}

# The Brier score and AUC of predictions, from each person's true risk.
true_scores <- function(risk, prediction) {
  sorted <- order(prediction)
  others <- (1 - risk)[sorted]
  below <- cumsum(others) - others / 2
  c(
    brier = mean(risk * (1 - prediction)^2 + (1 - risk) * prediction^2),
    auc = sum(risk[sorted] * below) / (sum(risk) * sum(others)),
    oe_ratio = sum(risk) / sum(prediction)
  )
}

# Runs `scenario(people, target)`, with a large target for the truth.
with_target <- function(design, n, scenario) {
  target <- NULL
  structure(
    function() scenario(observed(design(n)), target),
    prepare = function() target <<- target_population(design, n = 4e4)
  )
}

#' A scenario for `risk_score()`
#' @param truth A function of the target's people.
#' @param change A function that turns the people into those who are observed.
fixed_score <- function(
  design,
  n,
  truth,
  ...,
  model = risk_score,
  change = identity,
  rows = against
) {
  known <- NULL
  structure(
    function() {
      result <- transport_performance(
        model,
        data = observed(change(design(n))),
        ...,
        estimator = "doubly_robust",
        threads = 1
      )
      rows(result, known)
    },
    prepare = function() known <<- truth(target_population(design, n = 2e6))
  )
}
