# The monitor's alerts and changes, over 12 periods of 400 rows after a
# reference of 1,200. Its stated false-alarm rate is 5% a period.

period_people <- function(n, shift) {
  people <- normal_covariates(n, 2)
  people$x1 <- people$x1 + shift
  with_outcome(
    people,
    plogis(-1.2 + 0.9 * people$x1 + 0.5 * people$x2),
    NULL,
    0
  )
}

monitored <- function(
  drift,
  metrics = c("brier", "auc", "oe_ratio"),
  labels = 0
) {
  truth <- NULL
  scenario <- function() {
    target <- rbind(
      cbind(period_people(1200, 0.3), month = 0),
      cbind(period_people(4800, 0.3 + drift), month = 1:12)
    )
    target$y[runif(6000) > labels] <- NA
    table <- tidy(transport_monitor(
      risk_score,
      transport_data(
        period_people(2000, 0),
        target,
        target_outcome = if (labels > 0) "y",
        label_probability = if (labels > 0) labels
      ),
      over = ~month,
      metrics = metrics,
      adjust = ~ x1 + x2,
      outcome = "y",
      false_alarm = 0.05,
      threads = 1
    ))
    table <- table[table$period != "0", ]
    alerts <- tapply(table$alert, droplevels(table$period), any)
    last <- table[table$period == "12", ]
    last[c("estimate", "conf.low", "conf.high")] <- last[c(
      "change",
      "change.low",
      "change.high"
    )]
    rbind(
      against(last, truth),
      figures("alert", c(`share of periods` = mean(alerts)))
    )
  }
  structure(scenario, prepare = function() {
    scores <- function(shift) {
      set.seed(0)
      people <- period_people(2e6, shift)
      true_scores(people$mean, risk_score(people))
    }
    truth <<- scores(0.3 + drift) - scores(0.3)
  })
}

list(
  title = "The monitor's false alarms, and the coverage of a change",
  runs = 400,
  scenarios = list(
    "no drift" = monitored(0),
    "no drift, one metric" = monitored(0, "brier"),
    "no drift, 40% labelled" = at_most(200, monitored(0, labels = 0.4)),
    "drift of 0.3 SD" = monitored(0.3)
  ),
  report = function(results) {
    results$coverage[results$quantity == "alert"] <- NA
    results[c(
      "scenario",
      "quantity",
      "estimator",
      "runs",
      "mean",
      "bias_se",
      "coverage"
    )]
  }
)
