# A target with 150 labels, whose odds of the outcome may be far from the
# source's. "labels alone" is the ordinary validation of the labelled rows.

shifted_design <- function(shift) {
  function(n) {
    people <- binary_design(n)
    logit <- qlogis(people$mean)
    moved <- logit + (!people$in_source) * shift * (0.7 - 0.3 * logit)
    with_outcome(
      people,
      plogis(moved),
      NULL,
      ifelse(people$in_source, Inf, -Inf)
    )
  }
}

shifted_measure <- function(n) {
  people <- wide_design(n, 4)
  moved <- people$mean + (!people$in_source) * (0.7 - 0.4 * people$x1)
  with_outcome(
    people,
    moved,
    sqrt(people$variance),
    ifelse(people$in_source, Inf, -Inf)
  )
}

# Each gives the target's labelled rows and what to say of them.
at_random <- function(target, judge) {
  list(rows = sample(nrow(target), 150), probability = 150 / nrow(target))
}

as_planned <- function(target, judge) {
  plan <- tidy(transport_sample(judge(target), 150, threads = 1))
  list(rows = which(plan$selected), probability = plan$probability)
}

sickest_first <- function(target, judge) {
  chance <- plogis(qlogis(150 / nrow(target)) - 0.35 + 0.6 * target$x1)
  list(rows = which(runif(nrow(target)) < chance), probability = ~x1)
}

labelled <- function(
  design,
  draw = at_random,
  model = risk_score,
  metrics = c("brier", "auc", "oe_ratio"),
  true = \(x) true_scores(x$mean, model(x))
) {
  truth <- NULL
  scenario <- function() {
    people <- design(5000)
    source <- people[people$in_source, ]
    target <- people[!people$in_source, c("x1", "x2", "y")]
    judge <- function(target, ..., from = source, estimator = "weighting") {
      transport_performance(
        model,
        transport_data(from, target, ...),
        metrics = metrics,
        adjust = ~ x1 + x2,
        outcome = "y",
        estimator = estimator,
        threads = 1
      )
    }
    labels <- draw(target, judge)
    known <- target[labels$rows, ]
    target$y[-labels$rows] <- NA
    if (length(labels$probability) > 2) {
      target$chance <- labels$probability
      labels$probability <- "chance"
    }
    result <- judge(
      target,
      target_outcome = "y",
      label_probability = labels$probability,
      estimator = "labelled"
    )
    alone <- if (is.numeric(labels$probability)) {
      table <- against(judge(known, from = known, estimator = "naive"), truth)
      transform(table, estimator = "labels alone")
    }
    gap <- result$shift[3, ]
    found <- abs(gap$raw / gap$std_error) > qt(0.975, gap$df)
    rbind(
      against(result, truth),
      alone,
      figures("shift found", c(test = found))
    )
  }
  structure(scenario, prepare = function() {
    truth <<- true(target_population(design, n = 2e6))
  })
}

list(
  title = "Coverage and width with 150 labels in the target",
  runs = 1000,
  scenarios = list(
    "strong shift" = labelled(shifted_design(1)),
    "no shift" = labelled(shifted_design(0)),
    "strong shift, rows from transport_sample()" = labelled(
      shifted_design(1),
      as_planned
    ),
    "strong shift, the sickest first" = labelled(
      shifted_design(1),
      sickest_first
    ),
    "strong shift, continuous outcome" = labelled(
      shifted_measure,
      model = bent_score,
      metrics = c("mse", "mae"),
      true = \(x) true_metrics(x, bent_score(x))
    )
  ),
  report = function(results) {
    results$coverage[results$estimator == "test"] <- NA
    results[c(
      "scenario",
      "quantity",
      "estimator",
      "unavailable",
      "mean",
      "bias",
      "coverage",
      "width"
    )]
  }
)
