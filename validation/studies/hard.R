# Cases one step from a regression on a clean table: few events, learners that
# overfit, subgroups, proportions near 1, and models that nearly coincide.

# Of five covariates, two move the populations apart. `signal` scales the effect
# of the first two, and is 0 for noise.
risk_design <- function(intercept, signal) {
  function(n) {
    people <- normal_covariates(n, 5)
    risk <- plogis(intercept + signal * (people$x1 + people$x2 / 2))
    with_outcome(people, risk, NULL, -0.4 * people$x1 + 0.2 * people$x3)
  }
}

all_five <- y ~ x1 + x2 + x3 + x4 + x5

cross_validated <- function(design, n, formula, learner = learner_glm()) {
  with_target(design, n, function(data, target) {
    fit <- transport_model(
      formula,
      data = data,
      adjust = ~ x1 + x3,
      learner = learner,
      threads = 1
    )
    risk <- predict(fit, target)
    truth <- true_scores(target$mean, risk)[c("auc", "brier")]
    if (identical(learner, learner_glm())) {
      line <- glm.fit(
        cbind(1, qlogis(risk)),
        target$mean,
        family = quasibinomial()
      )
      truth[["calibration_slope"]] <- line$coefficients[[2]]
    }
    against(
      transport_performance(
        fit,
        metrics = names(truth),
        estimator = "doubly_robust",
        threads = 1
      ),
      truth
    )
  })
}

difference <- function(design, n, models, metric = "mse") {
  with_target(design, n, function(data, target) {
    fits <- lapply(models, \(x) {
      do.call(transport_model, c(x, list(data = data, threads = 1)))
    })
    truths <- vapply(
      fits,
      function(fit) {
        prediction <- predict(fit, target)
        c(
          true_metrics(target, prediction),
          true_scores(target$mean, prediction)
        )[[metric]]
      },
      0
    )
    compared <- transport_compare(
      setNames(fits, c("first", "second")),
      data = data,
      metrics = metric,
      reference = "second",
      estimator = "doubly_robust",
      threads = 1
    )
    table <- tidy(compared)
    paired(table[table$model == "first", ], truths[[1]] - truths[[2]])
  })
}

tailoring <- function(design, n, formula) {
  difference(
    design,
    n,
    list(list(formula, tailor = 1), list(formula, tailor = 0))
  )
}

needless_terms <- function(metric) {
  difference(
    risk_design(-1, 0.8),
    1200,
    list(list(all_five), list(y ~ x1 + x2)),
    metric
  )
}

# The groups' x1 shift in opposite directions.
opposed_design <- function(n) {
  people <- binary_design(n)
  with_outcome(
    people,
    people$mean,
    NULL,
    (1.2 * people$group - 0.6) * people$x1
  )
}

opposed <- fixed_score(
  opposed_design,
  3000,
  function(people) {
    people <- people[people$group == 1, ]
    true_scores(people$mean, risk_score(people))
  },
  metrics = c("brier", "auc", "oe_ratio"),
  outcome = "y",
  adjust = ~ x1 + x2,
  by = ~group,
  rows = \(result, truth) against(subset(tidy(result), subgroup == "1"), truth)
)

near_one <- function(threshold) {
  fixed_score(
    binary_design,
    1600,
    function(people) {
      positive <- risk_score(people) >= threshold
      c(
        sensitivity = weighted.mean(positive, people$mean),
        npv = weighted.mean(1 - people$mean, !positive)
      )
    },
    metrics = c("sensitivity", "npv"),
    threshold = threshold,
    outcome = "y",
    adjust = ~ x1 + x2 + group
  )
}

# The predictions shift through x1, which `adjust` lacks.
hidden_design <- function(n) {
  people <- normal_covariates(n, 2)
  people$p <- plogis(people$x1 - 1.5)
  with_outcome(people, people$p, NULL, 0.7 * people$x1 + 0.3 * people$x2)
}

hidden <- fixed_score(
  hidden_design,
  3000,
  \(people) true_scores(people$mean, people$p),
  model = "p",
  metrics = c("brier", "auc", "oe_ratio"),
  outcome = "y",
  adjust = ~x2
)

censored <- fixed_score(
  binary_design,
  2000,
  function(people) {
    risk <- risk_score(people)
    benefit <- mean((risk >= 0.3) * (people$mean - 0.3) / 0.7)
    c(true_scores(people$mean, risk), net_benefit = benefit)
  },
  change = function(people) {
    event <- rexp(nrow(people), -log1p(-people$mean))
    loss <- rexp(nrow(people), 0.5 * exp(0.6 * people$x1))
    cbind(people, time = pmin(event, loss), status = event <= loss)
  },
  metrics = c("oe_ratio", "net_benefit"),
  threshold = 0.3,
  outcome = ~ Surv(time, status),
  horizon = 1,
  adjust = ~ x1 + x2 + group
)

rare_noise <- risk_design(qlogis(0.05), 0)
forest <- function(signal) {
  learner <- learner_ranger(num.trees = 30, min.node.size = 1)
  at_most(
    400,
    cross_validated(risk_design(-0.5, signal), 800, all_five, learner)
  )
}

list(
  title = "Bias and coverage of the default estimator in hard cases",
  runs = 1000L,
  scenarios = list(
    "20 events of noise, one covariate" = cross_validated(
      rare_noise,
      800,
      y ~ x1
    ),
    "20 events of noise, five covariates" = cross_validated(
      rare_noise,
      800,
      all_five
    ),
    "20 events with signal" = cross_validated(
      risk_design(-3.1, 0.8),
      800,
      all_five
    ),
    "forest with small leaves, noise" = forest(0),
    "forest with small leaves, signal" = forest(1),
    "tailored less unweighted, right model" = tailoring(
      paper_design,
      1000,
      y ~ x + I(x^2)
    ),
    "tailored less unweighted, wrong model" = tailoring(
      paper_design,
      1000,
      y ~ x
    ),
    "tailored less unweighted, binary" = tailoring(
      binary_design,
      2000,
      y ~ x1 + x2 + group
    ),
    "tailored less unweighted, 20 covariates" = tailoring(
      \(n) wide_design(n, 20),
      400,
      reformulate(paste0("x", 1:20), "y")
    ),
    "three needless terms, Brier" = needless_terms("brier"),
    "three needless terms, AUC" = needless_terms("auc"),
    "a subgroup that shifts against the rest" = opposed,
    "about 1 case in 300 missed" = near_one(0.1),
    "about 1 case in 40 missed" = near_one(0.16),
    "predictions that shift outside adjust" = hidden,
    "censoring by covariates" = censored
  ),
  report = function(results) {
    results[c(
      "scenario",
      "quantity",
      "runs",
      "unavailable",
      "truth",
      "bias",
      "bias_se",
      "rmse",
      "coverage"
    )]
  }
)
