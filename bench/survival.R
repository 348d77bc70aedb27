# The Brier score and AUC of 100,000 censored rows with their standard errors,
# against riskRegression's Score(). Both are given the same risks.
#
#   Rscript bench/survival.R [ROWS]
library(transportpred)
library(survival)

rows <- as.double(c(commandArgs(TRUE), 1e5)[1])
set.seed(1)
people <- data.frame(age = rnorm(rows), bmi = rnorm(rows))
event <- rexp(rows, 0.3 * exp(0.7 * people$age))
loss <- rexp(rows, 0.3)
people$time <- pmin(event, loss)
people$status <- as.integer(event <= loss)
people$risk <- -expm1(-0.3 * exp(0.6 * people$age))

ours <- function() {
  tidy(transport_performance(
    "risk",
    people,
    metrics = c("brier", "auc"),
    outcome = ~ Surv(time, status),
    horizon = 1,
    threads = 1
  ))
}

peer <- function() {
  scored <- riskRegression::Score(
    list(people$risk),
    Surv(time, status) ~ 1,
    people,
    times = 1,
    null.model = FALSE
  )
  data.frame(
    estimate = c(scored$Brier$score$Brier, scored$AUC$score$AUC),
    std.error = c(scored$Brier$score$se, scored$AUC$score$se)
  )
}

print(cbind(ours()[c("metric", "estimate", "std.error")], peer = peer()))
best <- sapply(list(ours = ours, peer = peer), function(run) {
  min(replicate(3, system.time(run())[["elapsed"]]))
})
print(c(best, times_as_fast = best[["peer"]] / best[["ours"]]))
