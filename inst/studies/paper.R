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

# The exact MSE in the target of a polynomial in x, by the midpoint rule.
paper_truth <- function(coefficients, nested = FALSE) {
  x <- seq.int(0.01, 9.99, by = 0.02)
  density <- if (nested) rep(1, length(x)) else 1 - paper_selection(x)
  fitted <- cbind(1, x, x^2) %*% c(coefficients, 0)[1:3]
  sum(((paper_mean(x) - fitted)^2 + x^2) * density) / sum(density)
}

paper_formulas <- c(correct = y ~ x + I(x^2), wrong = y ~ x)
paper_labels <- c("correct, OLS", "wrong, OLS", "correct, WLS", "wrong, WLS")

# As printed in the paper, a row for each of those models.
paper_table_1 <- data.frame(
  true = c(45.8, 66.3, 46.2, 58.0),
  naive = c(22.5, 34.5, 22.8, 43.6),
  weighted = c(45.8, 66.3, 46.2, 57.9)
)

# One run: train on half of the people, and estimate in the other half.
paper_run <- function(people = paper_draw(1000), threads = 1) {
  compared <- transport_compare(
    paper_formulas,
    people[people$in_source, ],
    people[!people$in_source, ],
    adjust = ~x,
    balance_prediction = FALSE,
    tailor = c(0, 1),
    validation = "split",
    estimator = c("naive", "weighting"),
    normalize = FALSE,
    inference = "none",
    threads = threads
  )
  paper_columns(
    compared,
    paste0(names(paper_formulas), " (tailor = ", c(0, 0, 1, 1), ")")
  )
}

# The table's columns as rows, for some of a comparison's models.
paper_columns <- function(compared, models) {
  table <- tidy(compared)
  estimates <- setNames(table$estimate, paste(table$estimator, table$model))
  rbind(
    true = sapply(compared$coefficients[models], paper_truth),
    naive = estimates[paste("naive", models)],
    weighted = estimates[paste("weighting", models)]
  )
}
