# The simulation of Steingrimsson, Gatsonis and Dahabreh (2021).

paper_mean <- function(x) 1 + x + x^2 / 2
paper_selection <- function(x) plogis(1.5 - 0.3 * x)

# The noise has standard deviation x.
paper_draw <- function(n) {
  x <- runif(n, 0, 10)
  data.frame(
    x,
    y = rnorm(n, paper_mean(x), x),
    in_source = runif(n) < paper_selection(x)
  )
}

# A fit's exact MSE in the target, by the midpoint rule.
paper_truth <- function(fit, nested = FALSE) {
  x <- seq(0.01, 9.99, by = 0.02)
  density <- if (nested) rep(1, length(x)) else 1 - paper_selection(x)
  weighted.mean((paper_mean(x) - predict(fit, data.frame(x)))^2 + x^2, density)
}

paper_models <- list(
  label = c("correct, OLS", "wrong, OLS", "correct, WLS", "wrong, WLS"),
  formula = c(y ~ x + I(x^2), y ~ x, y ~ x + I(x^2), y ~ x),
  tailor = c(0, 0, 1, 1)
)

# As printed in the paper, a row for each of those models.
paper_table_1 <- data.frame(
  true = c(45.8, 66.3, 46.2, 58.0),
  naive = c(22.5, 34.5, 22.8, 43.6),
  weighted = c(45.8, 66.3, 46.2, 57.9)
)

# One run: train on half of 1,000 people, and estimate in the other half.
paper_run <- function(formula, tailor) {
  train <- paper_draw(500)
  test <- paper_draw(500)
  fit <- transport_model(
    formula,
    train[train$in_source, ],
    train[!train$in_source, ],
    adjust = ~x,
    tailor = tailor
  )
  estimates <- tidy(transport_mse(
    fit,
    test[test$in_source, ],
    test[!test$in_source, ],
    estimator = c("naive", "weighting"),
    normalize = FALSE,
    inference = "none"
  ))$estimate
  c(true = paper_truth(fit), naive = estimates[1], weighted = estimates[2])
}
