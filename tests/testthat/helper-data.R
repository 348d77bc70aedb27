all_estimators <- c("doubly_robust", "weighting", "outcome", "naive")

# Two populations that differ in every covariate, with outcomes of each kind.
draw_people <- function(n, shift = 0) {
  people <- data.frame(
    age = rnorm(n, 55 + 10 * shift, 10),
    bmi = rnorm(n, 27 + 2 * shift, 4),
    sex = sample(
      c("female", "male"),
      n,
      TRUE,
      c(0.5 - shift / 4, 0.5 + shift / 4)
    ),
    region = factor(sample(c("east", "north", "west"), n, TRUE)),
    time = runif(n, 1, 2)
  )
  z <- (people$age - 55) / 10
  signal <- 0.6 * z + 0.2 * z^2 + 0.4 * (people$sex == "male")
  people$y <- signal + rnorm(n, sd = exp(z / 5))
  people$died <- rbinom(n, 1, plogis(signal - 1))
  people$visits <- rpois(n, people$time * (2 + plogis(signal)))
  people$cost <- rgamma(n, 6, 6 / (2 + plogis(signal)))
  people
}

study <- function(n = 300, seed = 1) {
  withr::local_seed(seed)
  list(
    source = draw_people(n),
    target = draw_people(n + 50, 0.3),
    training = draw_people(n)
  )
}

fixed_score <- function(newdata) (newdata$age - 55) / 15
fixed_risk <- function(newdata) plogis((newdata$age - 70) / 15)

# The table of estimates for one fixed analysis, whatever form the tables take.
analyse <- function(
  source = NULL,
  target = NULL,
  adjust = ~ age + sex + region,
  outcome = "y",
  model = fixed_score,
  ...
) {
  tidy(transport_mse(
    model,
    source,
    target,
    adjust = adjust,
    outcome = outcome,
    ...
  ))
}

# glm() stops when the deviance settles, before the coefficients do under some
# links, so it is restarted until they have.
exact_glm <- function(formula, data, family, weights = rep(1, nrow(data))) {
  fit <- function(start) {
    suppressWarnings(do.call(
      glm,
      list(
        formula,
        family,
        data,
        weights = weights,
        mustart = start,
        control = list(epsilon = 1e-15)
      )
    ))
  }
  Reduce(function(last, i) fit(fitted(last)), 1:4, fit(NULL))
}

# Inverse-odds weights by hand.
hand_odds <- function(source, target, adjust) {
  columns <- all.vars(adjust)
  pooled <- rbind(source[columns], target[columns])
  pooled$member <- rep(1:0, c(nrow(source), nrow(target)))
  fit <- exact_glm(update(adjust, member ~ .), pooled, binomial())
  unname(exp(-predict(fit))[pooled$member == 1])
}

expect_refusal <- function(code, cause, pattern = NULL) {
  problem <- testthat::expect_error(
    code,
    class = paste0("transportpred_error_", cause)
  )
  testthat::expect_s3_class(problem, "transportpred_error")
  text <- gsub("\\s+", " ", conditionMessage(problem))
  for (part in pattern) {
    testthat::expect_match(text, part, fixed = TRUE)
  }
}

# For tests of numbers in tables too small to overlap well.
quietly <- function(code) {
  suppressMessages(
    suppressWarnings(code, classes = "transportpred_warning"),
    classes = "transportpred_message"
  )
}

printed <- function(x) {
  gsub("\\s+", " ", paste(utils::capture.output(print(x)), collapse = " "))
}

wilson <- function(hits, trials) {
  c(suppressWarnings(prop.test(hits, trials, correct = FALSE))$conf.int)
}
