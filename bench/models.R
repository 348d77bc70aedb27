# Seconds for each metric and each way of reading a table, at two sizes.
#
#   Rscript bench/models.R
library(transportpred)

draw <- function(n, shift, columns = 8) {
  people <- as.data.frame(matrix(rnorm(columns * n, shift / sqrt(columns)), n))
  people$ward <- sample(sprintf("w%02d", 1:30), n, TRUE, 1 / (1:30)^2)
  people$died <- rbinom(n, 1, plogis(people$V1 - 1.5))
  people$fate <- cut(
    people$V2 + rnorm(n),
    c(-Inf, -1, 1, Inf),
    c("a", "b", "c")
  )
  people
}

risk <- function(d) plogis(d$V1 - 1.4 + ifelse(is.na(d$V2), 0, d$V2 / 9))

chances <- function(d) {
  proportions(cbind(a = exp(-d$V2), b = 2, c = exp(d$V2)), 1)
}

time_all <- function(n) {
  source <- draw(n, 0)
  target <- draw(5 * n, 0.5)
  gaps <- \(x) replace(x, cbind(sample(nrow(x), nrow(x) / 5), 2), NA)
  terms <- reformulate(paste0("V", 1:8))
  judge <- function(
    ...,
    model = risk,
    from = source,
    to = target,
    adjust = terms,
    outcome = "died"
  ) {
    force(list(from, to))
    run <- \() {
      suppressMessages(suppressWarnings(transport_performance(
        model,
        from,
        to,
        ...,
        adjust = adjust,
        outcome = outcome
      )))
    }
    min(replicate(2, system.time(run())[["elapsed"]]))
  }
  c(
    "Brier score" = judge("brier"),
    "average precision" = judge("average_precision"),
    "F1, accuracy, alert rate" = judge(
      c("f1", "accuracy", "alert_rate"),
      threshold = 0.2
    ),
    "PPV in the top tenth" = judge("ppv", threshold = top_share(0.1)),
    "ICI, E50, E90" = judge(c("ici", "e50", "e90")),
    "three classes" = judge(model = chances, outcome = "fate"),
    "indicators" = judge(
      "brier",
      from = gaps(source),
      to = gaps(target),
      na_action = "indicator"
    ),
    "30 levels, pooled" = judge(
      "brier",
      adjust = update(terms, ~ . + ward),
      pool_levels = 20
    ),
    "300 columns" = if (n > 5000) {
      judge(
        "brier",
        from = draw(n, 0, 300),
        to = draw(n, 0.5, 300),
        adjust = reformulate(paste0("V", 1:300))
      )
    } else {
      NA
    }
  )
}

set.seed(1)
print(sapply(c("500 + 2,500" = 500, "20,000 + 100,000" = 20000), time_all))
