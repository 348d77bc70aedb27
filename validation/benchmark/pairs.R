# A pair is a population of real rows, each with a `chance` of being in the
# source. In a natural pair that is 0 or 1. In a made pair it is a non-linear
# function of the covariates, so the outcome has one distribution given them.

normal_scores <- function(x) qnorm(rank(x) / (length(x) + 1))

# Each takes the covariates' normal scores, and gives the logit of that chance.
rules <- list(
  bend = function(z) 0.7 * (1 - z[, 1]^2) - 0.4 * z[, 1] + (z[, 2] > 0.5),
  product = function(z) -0.8 * z[, 1] * z[, 2] - 0.4 * z[, 1] + 0.3 * z[, 3],
  network = function(z) {
    layer <- matrix(rnorm(6 * ncol(z), sd = 2.5 / sqrt(ncol(z))), ncol(z))
    hidden <- abs(sweep(z %*% layer, 2, rnorm(6)))
    drop(scale(hidden %*% rnorm(6)))
  }
)

# Each takes the formula and the training rows, and gives a function of rows.
models <- list(
  glm = function(formula, rows, binary) {
    fit <- glm(formula, if (binary) binomial else gaussian, rows)
    function(rows) unname(predict(fit, rows, type = "response"))
  },
  forest = function(formula, rows, binary) {
    fit <- ranger::ranger(formula, rows, min.node.size = 20, num.threads = 1)
    function(rows) predict(fit, rows, num.threads = 1)$predictions
  },
  boosted = function(formula, rows, binary) {
    fit <- gbm::gbm(
      formula,
      if (binary) "bernoulli" else "gaussian",
      rows,
      shrinkage = 0.05,
      interaction.depth = 3
    )
    function(rows) predict(fit, rows, 100, type = "response")
  }
)

# Of the source. None is over a quarter of its data set, so few rows repeat.
sizes <- c(500, 2000, 6000)

#' A data set's six pairs: three natural and three made
#' @param set From `data_set()`.
#' @param number Its position in the list, which seeds the rules and the models
#'   and turns the models and sizes from one pair to the next.
pairs_of <- function(set, name, number) {
  set.seed(number)
  z <- apply(data.matrix(set$people[set$covariates]), 2, normal_scores)
  made <- lapply(rules, \(rule) 0.05 + 0.9 * plogis(rule(scale(z))))
  chances <- c(lapply(set$targets, `!`), made)
  lapply(seq_along(chances), function(j) {
    pair <- c(
      set[c("covariates", "horizon", "binary")],
      list(
        set = name,
        split = names(chances)[j],
        natural = j <= length(set$targets),
        model = names(models)[(number + j) %% 3 + 1],
        size = min(sizes[(number %/% 3 + 2 * j) %% 3 + 1], nrow(z) %/% 4),
        everyone = cbind(set$people, chance = as.double(chances[[j]]))
      )
    )
    with_model(pair)
  })
}

# The model is trained on the source's share of a third of the rows. The rest
# are the `people`, from whom the tables are drawn.
with_model <- function(pair) {
  rows <- pair$everyone[sample.int(nrow(pair$everyone)), ]
  third <- seq_len(nrow(rows)) <= nrow(rows) / 3
  training <- rows[third & runif(nrow(rows)) < rows$chance, ]
  formula <- reformulate(pair$covariates, "y")
  predict <- models[[pair$model]](formula, head(training, 3000), pair$binary)
  pair$people <- rows[!third, ]
  pair$people$prediction <- predict(pair$people)
  pair$truth <- weighted_metrics(
    pair$people$y,
    pair$people$prediction,
    1 - pair$people$chance,
    pair$binary
  )
  pair
}

#' @param y An outcome; or, for a binary one, its chance.
weighted_metrics <- function(y, prediction, weight, binary) {
  average <- function(x) weighted.mean(x, weight)
  if (!binary) {
    error <- y - prediction
    return(c(mse = average(error^2), mae = average(abs(error))))
  }
  mass <- rowsum(weight * cbind(y, 1 - y), prediction)
  below <- cumsum(mass[, 2]) - mass[, 2] / 2
  c(
    brier = average(y * (1 - prediction)^2 + (1 - y) * prediction^2),
    auc = sum(mass[, 1] * below) / prod(colSums(mass))
  )
}

#' A source, and a target twice its size with no outcomes
#'
#' Rows are drawn with replacement, so the pair's truth is exact.
draw_tables <- function(pair) {
  people <- pair$people
  draw <- function(size, chance) {
    people[sample.int(nrow(people), size, TRUE, chance), ]
  }
  target <- draw(2 * pair$size, 1 - people$chance)
  list(
    source = censor(draw(pair$size, people$chance), pair$horizon),
    target = target[c(pair$covariates, "prediction")]
  )
}

# About a quarter of the rows are lost, at random, before the horizon.
censor <- function(rows, horizon) {
  if (!is.null(horizon)) {
    lost <- pmin(rexp(nrow(rows), 0.3 / horizon), 2 * horizon)
    rows$status <- as.integer(rows$time <= lost)
    rows$time <- pmin(rows$time, lost)
  }
  rows
}
