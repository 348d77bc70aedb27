# Exponential times, with losses that are commoner among the old.
survival_study <- function(n = 300, seed = 1) {
  withr::local_seed(seed)
  lapply(study(n, seed), function(people) {
    z <- (people$age - 55) / 10
    event <- rexp(
      nrow(people),
      0.1 * exp(0.6 * z + 0.4 * (people$sex == "male"))
    )
    loss <- rexp(nrow(people), 0.08 * exp(0.5 * z))
    cbind(people, years = pmin(event, loss), status = as.double(event <= loss))
  })
}

five_year_risk <- function(newdata) 1 - exp(-0.6 * exp((newdata$age - 55) / 20))

by_five_years <- function(
  source,
  target,
  metrics = c("brier", "auc"),
  ...,
  adjust = ~age
) {
  transport_performance(
    five_year_risk,
    source,
    target,
    metrics,
    adjust = adjust,
    outcome = ~ Surv(years, status),
    horizon = 5,
    ...
  )
}
