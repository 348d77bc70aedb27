# Coverage for every metric of a risk model, with about 1,000 rows a side.

threshold <- 0.3
rates <- c(0.1, 0.3, 0.6)
risks <- c(0.15, 0.3, 0.5)

# The metrics of a population, from each person's true risk.
true_panel <- function(people) {
  people <- people[order(risk_score(people)), ]
  g <- risk_score(people)
  risk <- people$mean
  positive <- g >= threshold
  fit <- function(x, ...) {
    glm.fit(x, risk, ..., family = quasibinomial())$coefficients
  }
  c(
    true_metrics(people, g),
    auc = sum(risk * cumsum(1 - risk)) / sum(risk) / sum(1 - risk),
    calibration_intercept = fit(1 + 0 * g, offset = qlogis(g)),
    calibration_slope = fit(cbind(1, qlogis(g)))[[2]],
    oe_ratio = sum(risk) / sum(g),
    sensitivity = weighted.mean(positive, risk),
    specificity = weighted.mean(!positive, 1 - risk),
    ppv = mean(risk[positive]),
    npv = mean(1 - risk[!positive]),
    net_benefit = mean(
      positive * (risk - (1 - risk) * threshold / (1 - threshold))
    )
  )
}

true_curves <- function(people) {
  people <- people[order(-risk_score(people)), ]
  running <- function(x) cumsum(x) / sum(x)
  near <- function(p) mean(people$mean[abs(risk_score(people) - p) < 0.005])
  c(
    setNames(
      approx(running(1 - people$mean), running(people$mean), rates)$y,
      paste("ROC at", rates)
    ),
    setNames(vapply(risks, near, 0), paste("calibration at", risks))
  )
}

curve_rows <- function(result, type, at, label) {
  points <- tidy(transport_curve(result, type, at = at, threads = 1))
  points$metric <- paste(label, "at", points[[3]])
  points
}

scenario <- function(rows_of, truth_of, nested = FALSE, ...) {
  arguments <- list(...)
  truth <- NULL
  structure(
    function() {
      data <- observed(binary_design(2000), nested)
      result <- do.call(
        transport_performance,
        c(
          list(
            risk_score,
            data = data,
            adjust = ~ x1 + x2 + group,
            outcome = "y",
            threads = 1
          ),
          arguments
        )
      )
      rows_of(result, truth)
    },
    prepare = function() {
      set.seed(0)
      people <- binary_design(2e6)
      truth <<- truth_of(
        people[nested | !people$in_source, ],
        people[people$in_source, ]
      )
    }
  )
}

list(
  title = "Coverage for each metric of a risk model",
  runs = 1000L,
  scenarios = list(
    "separate" = scenario(
      function(result, truth) {
        table <- tidy(result, difference = TRUE)
        difference <- table$estimator == "difference"
        rbind(
          against(table[!difference, ], truth$target),
          against(table[difference, ], truth$target - truth$source)
        )
      },
      function(target, source) {
        list(target = true_panel(target), source = true_panel(source))
      },
      threshold = threshold
    ),
    "nested" = scenario(
      against,
      function(target, source) true_panel(target),
      nested = TRUE,
      threshold = threshold,
      estimator = "doubly_robust"
    ),
    "subgroup" = scenario(
      function(result, truth) {
        table <- tidy(result)
        against(table[table$subgroup == "1", ], truth)
      },
      function(target, source) true_panel(target[target$group == 1, ]),
      metrics = c("brier", "auc", "oe_ratio"),
      by = ~group,
      estimator = "doubly_robust"
    ),
    "curves" = scenario(
      function(result, truth) {
        rbind(
          against(curve_rows(result, "roc", rates, "ROC"), truth),
          against(
            curve_rows(result, "calibration", risks, "calibration"),
            truth
          )
        )
      },
      function(target, source) true_curves(target),
      metrics = "brier",
      inference = "none"
    )
  ),
  report = function(results) {
    results[
      results$estimator != "naive",
      c(
        "scenario",
        "quantity",
        "estimator",
        "runs",
        "unavailable",
        "truth",
        "bias",
        "bias_se",
        "rmse",
        "rmse_ratio",
        "coverage"
      )
    ]
  }
)
