# Leaves each site out of the International Stroke Trial altogether, and asks
# whether the intervals from the other sites held what it observed.
#
#   Rscript validation/stroke.R     rewrites results/stroke.md
library(transportpred)
source("validation/harness.R")
source("inst/studies/stroke.R")

trial <- subset(stroke_trial(), !is.na(dead))
metrics <- c("brier", "auc", "oe_ratio")
links <- lapply(c(brier = "logit", auc = "logit", oe_ratio = "log"), make.link)

# Whether an interval, widened for the observed value's own error, holds it.
holds <- function(low, high, observed, link) {
  ends <- link$linkfun(c(low, high))
  own <- diff(link$linkfun(c(observed$conf.low, observed$conf.high)))
  abs(link$linkfun(observed$estimate) - mean(ends)) <=
    sqrt(diff(ends)^2 + own^2) / 2
}

leave_out <- function(name, site, rows) {
  source <- rows[rows[[site]] != name, ]
  target <- rows[rows[[site]] == name, ]
  model <- glm(
    dead ~ age + sex + sbp + consciousness + subtype,
    binomial,
    source
  )
  judge <- function(data, estimator) {
    tidy(suppressWarnings(transport_performance(
      model,
      data,
      metrics = metrics,
      estimator = estimator,
      threads = 1
    )))
  }
  set.seed(1)
  table <- judge(
    transport_data(source, target, site = site),
    c("doubly_robust", "naive")
  )
  observed <- judge(transport_data(target, target), "naive")
  own <- table[table$estimator != "naive", ]
  held <- function(low, high) {
    mapply(holds, low, high, split(observed, seq_along(metrics)), links)
  }
  data.frame(
    metric = metrics,
    naive_error = abs(
      table$estimate[table$estimator == "naive"] - observed$estimate
    ),
    transported_error = abs(own$estimate - observed$estimate),
    confidence_held = 100 * held(own$conf.low, own$conf.high),
    new_site_held = 100 * held(own$pred.low, own$pred.high),
    confidence_width = own$conf.high - own$conf.low,
    new_site_width = own$pred.high - own$pred.low
  )
}

by_site <- function(site, least) {
  names <- names(which(table(trial[[site]]) >= least))
  rows <- do.call(rbind, parallel::mclapply(names, leave_out, site, trial))
  means <- aggregate(rows[-1], rows["metric"], mean)
  means[-1] <- signif(means[-1], 3)
  cbind(site, sites = length(names), means)
}

table <- rbind(by_site("country", 100), by_site("hospital", 120))
page <- c(
  "# The stroke trial, with each site left out",
  "",
  "Written by `Rscript validation/stroke.R`; [method](../README.md).",
  "",
  markdown_table(table)
)
writeLines(page)
writeLines(page, "validation/results/stroke.md")
