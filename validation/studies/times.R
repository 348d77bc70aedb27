# Times to events under shift. Loss to follow-up and late entry depend on the
# covariates, and the horizon is 1.

# `time` and `state` are as they would be with nobody lost.
timed_design <- function(competing) {
  function(n) {
    people <- binary_design(n)
    first <- rexp(
      n,
      0.35 * exp(0.7 * people$x1 + 0.3 * people$x2 + 0.3 * people$group)
    )
    other <- rexp(
      n,
      max(competing, 1e-9) * exp(0.4 * people$x2 - 0.2 * people$x1)
    )
    people$time <- pmin(first, other)
    people$state <- ifelse(first < other, 1, 2)
    people
  }
}

with_losses_to_follow_up <- function(people, late = FALSE) {
  n <- nrow(people)
  people$entry <- late * runif(n, 0, 1.2) * (runif(n) < plogis(people$x1))
  loss <- people$entry + rexp(n, 0.4 * exp(0.5 * people$x1 - 0.3 * people$x2))
  people$state[loss < people$time] <- 0
  people$time <- pmin(people$time, loss)
  people[!people$in_source | people$entry < people$time, ]
}

timed_risk <- function(people, horizon = 1) {
  -expm1(-0.5 * horizon * exp(0.9 * people$x1 + 0.3 * people$x2))
}

# The calibration curve's knots are at the source's quantiles.
distance_truth <- function(y, risk, source_risk) {
  knots <- quantile(qlogis(source_risk), c(0.05, 0.35, 0.65, 0.95))
  x <- splines::ns(
    qlogis(risk),
    knots = knots[2:3],
    Boundary.knots = knots[-2:-3]
  )
  distance <- abs(
    glm.fit(cbind(1, x), y, family = binomial())$fitted.values - risk
  )
  c(
    ici = mean(distance),
    e50 = median(distance),
    e90 = quantile(distance, 0.9)[[1]]
  )
}

timed_truth <- function(design) {
  set.seed(0)
  people <- design(1e6)
  inner <- \(risk) pmin(risk, 1 - 1e-12)
  source_risk <- inner(timed_risk(people[people$in_source, ]))
  people <- people[!people$in_source, ]
  by <- \(horizon) as.double(people$state == 1 & people$time <= horizon)
  risk <- inner(timed_risk(people))
  people$y <- survival::Surv(ifelse(by(1) == 1, people$time, 1), by(1))
  brier <- sapply(1:5 / 5, \(t) mean((by(t) - timed_risk(people, t))^2))
  c(
    true_scores(by(1), risk),
    observed_risk = mean(by(1)),
    expected_risk = mean(risk),
    distance_truth(by(1), risk, source_risk),
    c_index = survival::concordance(
      people$y ~ risk,
      reverse = TRUE
    )$concordance,
    cox_slope = coef(survival::coxph(people$y ~ log(-log1p(-risk))))[[1]],
    integrated_brier = mean((brier + c(0, brier[-5])) / 2)
  )
}

timed <- function(competing, late = FALSE) {
  design <- timed_design(competing)
  truth <- NULL
  scenario <- function() {
    data <- observed(with_losses_to_follow_up(design(3000), late))
    judge <- function(metrics, estimator, horizon = 1) {
      table <- tidy(transport_performance(
        timed_risk,
        data,
        metrics = metrics,
        estimator = estimator,
        horizon = horizon,
        outcome = if (late) {
          ~ Surv(entry, time, factor(state, 0:2))
        } else {
          ~ Surv(time, factor(state, 0:2))
        },
        event = 1,
        adjust = ~ x1 + x2 + group,
        threads = 1
      ))
      against(table[table$metric %in% metrics, ], truth)
    }
    ordered <- c("c_index", "cox_slope")
    rbind(
      judge(
        setdiff(names(truth), c(ordered, "integrated_brier")),
        "doubly_robust"
      ),
      judge(ordered, "weighting"),
      if (!late) judge("integrated_brier", "doubly_robust", 1:5 / 5)
    )
  }
  structure(scenario, prepare = function() truth <<- timed_truth(design))
}

# The model is right, so the truth is each person's own risk.
cox_risks <- function() {
  fit <- transport_model(
    Surv(time, state == 1) ~ x1 + x2 + group,
    observed(with_losses_to_follow_up(timed_design(0)(2000))),
    threads = 1
  )
  people <- data.frame(x1 = c(-1, 1), x2 = 0, group = 0:1)
  limits <- predict(fit, people, horizon = 1, interval = "confidence")
  data.frame(
    quantity = c("a low risk", "a high risk"),
    estimator = "weighting",
    estimate = limits[, 1],
    conf.low = limits[, 2],
    conf.high = limits[, 3],
    truth = -expm1(-0.35 * exp(0.7 * people$x1 + 0.3 * people$group))
  )
}

calibrated <- fixed_score(
  binary_design,
  2000,
  \(people) c(ici = 0, e50 = 0, e90 = 0),
  model = \(people) {
    plogis(-1.3 + 0.9 * people$x1 + 0.5 * people$x2 + 0.6 * people$group)
  },
  metrics = c("ici", "e50", "e90"),
  outcome = "y",
  adjust = ~ x1 + x2 + group
)

list(
  title = "Coverage for times to events, and for calibration's distances",
  runs = 1000,
  scenarios = list(
    "competing risks" = timed(0.4),
    "competing risks, late entry" = timed(0.4, late = TRUE),
    "a tailored Cox model" = cox_risks,
    "a calibrated model" = calibrated
  ),
  report = function(results) {
    results[c(
      "scenario",
      "quantity",
      "estimator",
      "runs",
      "unavailable",
      "truth",
      "bias",
      "bias_se",
      "coverage"
    )]
  }
)
