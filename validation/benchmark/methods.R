# The methods that are compared. Each takes a pair and its tables, and gives a
# matrix with a row for each metric: the estimate and, perhaps, its limits.

by_package <- function(pair, tables, ...) {
  result <- transport_performance(
    "prediction",
    tables$source,
    tables$target,
    names(pair$truth),
    adjust = reformulate(pair$covariates),
    outcome = if (is.null(pair$horizon)) "y" else ~ Surv(time, status),
    horizon = pair$horizon,
    threads = 1,
    ...
  )
  table <- tidy(result)
  table <- table[table$estimator == table$estimator[1], ]
  as.matrix(table[c("estimate", "conf.low", "conf.high")])
}

#' The source's rows whose outcome is known, with Kaplan-Meier weights for that
known_rows <- function(pair, source) {
  source$weight <- 1
  if (is.null(pair$horizon)) {
    return(source)
  }
  fit <- survival::survfit(survival::Surv(time, 1 - status) ~ 1, source)
  staying <- stepfun(fit$time, c(1, fit$surv), right = TRUE)
  source$weight <- 1 / staying(pmin(source$time, pair$horizon))
  source[source$status == 1 | source$time >= pair$horizon, ]
}

weighted_source <- function(pair, rows, weight = 1) {
  weight <- weight * rows$weight
  cbind(weighted_metrics(rows$y, rows$prediction, weight, pair$binary), NA, NA)
}

importance_weighting <- function(pair, tables) {
  stacked <- do.call(rbind, lapply(tables, `[`, pair$covariates))
  stacked$in_target <- seq_len(nrow(stacked)) > nrow(tables$source)
  fit <- glm(in_target ~ ., binomial, stacked)
  rows <- known_rows(pair, tables$source)
  weighted_source(pair, rows, exp(predict(fit, rows)))
}

# The next two follow NannyML's published methods. They are written here, and
# are not NannyML's own code.

isotonic_calibration <- function(rows) {
  totals <- rowsum(rows$weight * cbind(1, rows$y), rows$prediction)
  knots <- sort(unique(rows$prediction))
  fitted <- Iso::pava(totals[, 2] / totals[, 1], totals[, 1])
  approxfun(knots, fitted, rule = 2)
}

calibration_error <- function(y, risk) {
  bin <- ceiling(10 * rank(risk, ties.method = "first") / length(y))
  sum(abs(rowsum(y - risk, bin))) / length(y)
}

# Risks are recalibrated if that helps in ten held-out tenths, and then trusted.
confidence_based <- function(pair, tables) {
  rows <- known_rows(pair, tables$source)
  held_out <- do.call(
    rbind,
    lapply(1:10, function(i) {
      out <- sample.int(nrow(rows), nrow(rows) / 10)
      risk <- rows$prediction[out]
      cbind(rows$y[out], risk, isotonic_calibration(rows[-out, ])(risk))
    })
  )
  errors <- apply(held_out[, -1], 2, calibration_error, y = held_out[, 1])
  calibrate <- if (errors[2] < errors[1]) isotonic_calibration(rows) else c
  risk <- tables$target$prediction
  weight <- rep(1, length(risk))
  cbind(weighted_metrics(calibrate(risk), risk, weight, TRUE), NA, NA)
}

# Boosted trees, with LightGBM's default sizes, learn each loss.
direct_loss <- function(pair, tables) {
  error <- tables$source$y - tables$source$prediction
  expected <- function(loss) {
    fit <- gbm::gbm.fit(
      tables$source[names(tables$target)],
      loss,
      distribution = "gaussian",
      n.trees = 100,
      interaction.depth = 30,
      n.minobsinnode = 20,
      shrinkage = 0.1,
      bag.fraction = 1,
      keep.data = FALSE,
      verbose = FALSE
    )
    mean(predict(fit, tables$target, 100))
  }
  cbind(c(expected(error^2), expected(abs(error))), NA, NA)
}

methods <- list(
  default = by_package,
  `main effects` = function(pair, tables) {
    by_package(pair, tables, outcome_model = reformulate(pair$covariates))
  },
  oracle = function(pair, tables) {
    if (!pair$natural) {
      tables$source$odds <- 1 / tables$source$chance - 1
      by_package(pair, tables, method = weights_given("odds"))
    }
  },
  naive = function(pair, tables) {
    weighted_source(pair, known_rows(pair, tables$source))
  },
  `importance weighting` = importance_weighting,
  `CBPE or DLE` = function(pair, tables) {
    if (pair$binary) {
      confidence_based(pair, tables)
    } else {
      direct_loss(pair, tables)
    }
  }
)
