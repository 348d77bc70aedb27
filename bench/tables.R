# An ordinary table: five numbers, and factors of 2, 4 and 12 levels. Nothing in
# the package is tuned to it.

ordinary_rows <- function(n, shift = 0) {
  category <- function(prefix, count) {
    chances <- exp(shift * cos(seq_len(count)))
    factor(
      sample.int(count, n, TRUE, chances),
      1:count,
      paste0(prefix, 1:count)
    )
  }
  data.frame(
    age = rnorm(n, 60 + 8 * shift, 11),
    bmi = rnorm(n, 27 + shift, 4),
    pressure = round(rnorm(n, 130, 15)),
    creatinine = rlnorm(n, 0.1 * shift, 0.3),
    visits = rpois(n, 3 + shift),
    sex = category("sex", 2),
    stage = category("stage", 4),
    site = category("site", 12),
    ward = factor(sample.int(50, n, TRUE))
  )
}

with_outcomes <- function(rows) {
  n <- nrow(rows)
  score <- (rows$age - 60) / 15 + (rows$bmi - 27) / 12 + unclass(rows$stage) / 4
  rows$died <- rbinom(n, 1, plogis(score - 2))
  rows$cost <- rnorm(n, score + score^2 / 5)
  event <- rexp(n, exp(score - 3))
  rows$time <- pmin(event, rexp(n, 0.05))
  rows$status <- as.integer(rows$time == event)
  rows
}

#' A source, a target five times its size, and models that were fitted elsewhere
#' @param rows The source's size.
ordinary_study <- function(rows) {
  terms <- ~ age + bmi + pressure + creatinine + visits + sex + stage + site
  elsewhere <- with_outcomes(ordinary_rows(2000))
  source <- with_outcomes(ordinary_rows(rows))
  target <- ordinary_rows(5 * rows, 0.3)
  stacked <- rbind(source[names(target)], target)
  stacked$in_source <- seq_len(6 * rows) <= rows
  timed <- update(terms, survival::Surv(time, status) ~ .)
  list(
    source = source,
    target = target,
    terms = terms,
    binary = glm(update(terms, died ~ .), binomial, elsewhere),
    continuous = lm(update(terms, cost ~ .), elsewhere),
    censored = survival::coxph(timed, elsewhere, model = TRUE),
    unit = function() glm(update(terms, in_source ~ .), binomial, stacked)
  )
}

judge <- function(s, ..., model = "binary") {
  transport_performance(s[[model]], s$source, s$target, ..., threads = 1)
}

steps <- function(count) seq_len(count) / (count + 1)

groups <- function(s, count) {
  judge(s, by = ~ I(unclass(ward) %% count), restrict = TRUE)
}
