# The poster's three transports, crude and adjusted. Bias and coverage are
# against the exact values; the `sample_` columns are against the target
# sample's own accuracy, which is how the poster's Table 1 is defined. The last
# scenarios hide the target's disease.
source(
  system.file("studies", "poster.R", package = "transportpred"),
  local = TRUE
)

scenario <- function(i, adjusted) {
  function() {
    studies <- poster_studies()
    result <- poster_transport(
      studies,
      i,
      adjusted,
      estimator = "weighting",
      threads = 1
    )
    own <- against(
      result,
      coef(poster_own(
        studies[[poster_transports$target[i]]],
        adjusted,
        inference = "none"
      ))
    )
    rbind(
      against(result, poster_truth(i, adjusted)),
      transform(own, estimator = "sample")
    )
  }
}

# With the disease hidden, stage cannot be adjusted for, so the target has the
# stages of population A. A cohort source needs A's risk of disease too.
hidden <- function(source, changes, ...) {
  kinds <- poster_population("B", changes)
  arguments <- list(...)
  function() {
    target <- poster_draw(kinds, 5000)[c("sex", "age", "smoked")]
    result <- do.call(
      transport_accuracy,
      c(
        list(
          test ~ cancer,
          poster_studies()[[source]],
          target,
          ~ sex + age + smoked,
          metrics = c("sensitivity", "specificity", "ppv", "npv"),
          estimator = c("weighting", "doubly_robust"),
          threads = 1
        ),
        arguments
      )
    )
    against(result, poster_exact(kinds))
  }
}

grid <- expand.grid(i = 1:3, adjusted = c(FALSE, TRUE))
transports <- do.call(Map, c(list(scenario), grid))
names(transports) <- paste0(
  poster_transports$label[grid$i],
  ifelse(grid$adjusted, ", adjusted", ", crude")
)
stages <- poster_parameters$A["stage"]

list(
  title = "The poster's diagnostic test, in percentage points",
  runs = 1000L,
  scenarios = c(
    transports,
    list(
      "case-control, prevalence given" = hidden(
        "case_control",
        stages,
        prevalence = 0.03
      ),
      "cohort, no prevalence" = hidden(
        "screening_a",
        c(stages, intercept = attr(poster_a, "intercept")),
        sampling = "cohort"
      )
    )
  ),
  report = function(results) {
    points <- c("truth", "bias", "bias_se", "rmse")
    results[points] <- 100 * results[points]
    own <- results[results$estimator == "sample", ]
    results <- results[results$estimator != "sample", ]
    key <- function(table) paste(table$scenario, table$quantity)
    own <- own[match(key(results), key(own)), ]
    cbind(
      results[c(
        "scenario",
        "quantity",
        "estimator",
        "runs",
        "unavailable",
        points,
        "coverage"
      )],
      sample_bias = signif(own$bias, 2),
      sample_mse = signif(own$rmse^2, 3)
    )
  }
)
