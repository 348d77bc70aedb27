# The estimators and weights of Yuan (2012), for vignette("choosing"). The
# slides do not give their two settings, so these are ours.

# A linear model of three covariates, whose error grows with the first.
slides_design <- function(shift) {
  function(n) {
    people <- normal_covariates(n, 3)
    in_source <- seq_len(n) <= n / 3
    people[1:2] <- lapply(people[1:2], function(x) {
      ifelse(in_source, x, 0.8 * x + shift)
    })
    mean <- people$x1 + people$x2 + 0.3 * people$x1^2
    people <- with_outcome(people, mean, exp(0.25 * people$x1), 0)
    people$in_source <- in_source
    people
  }
}

weighted_estimates <- function(fit, method) {
  estimate <- function(validation, estimator = "weighting") {
    tidy(transport_mse(
      fit,
      method = method,
      validation = validation,
      estimator = estimator,
      inference = "none",
      replicates = 20,
      threads = 1
    ))$estimate
  }
  cross_validated <- estimate("cv", c("weighting", "doubly_robust"))
  c(
    apparent = estimate("apparent"),
    `apparent + optimism` = if (!is.list(method)) estimate("optimism"),
    `cross-validated` = cross_validated[1],
    `cross-validated, doubly robust` = cross_validated[2]
  )
}

slides_scenario <- function(shift) {
  design <- slides_design(shift)
  target <- NULL
  methods <- list(
    logistic = "logistic",
    nearest = "nearest",
    genetic = weights_genetic(population = 20, generations = 3),
    kernel = "kernel"
  )
  structure(
    function() {
      data <- observed(design(450))
      fit <- transport_model(
        y ~ x1 + x2 + x3,
        data = data,
        tailor = 0,
        threads = 1
      )
      truth <- true_metrics(target, predict(fit, target))[["mse"]]
      plain <- function(...) {
        coef(transport_mse(fit, ..., inference = "none", threads = 1))[[1]]
      }
      estimates <- lapply(methods, weighted_estimates, fit = fit)
      estimates$none <- c(
        apparent = plain(estimator = "naive", validation = "apparent"),
        `cross-validated` = plain(estimator = "naive"),
        `model-based` = plain(estimator = "model_based")
      )
      do.call(
        rbind,
        Map(\(name, x) figures(name, x / truth, 1), names(estimates), estimates)
      )
    },
    prepare = function() target <<- target_population(design, n = 1e5)
  )
}

list(
  title = "Estimated over true error in the target",
  runs = 200L,
  csv = "inst/studies/slides.csv",
  scenarios = list(
    "moderate shift" = slides_scenario(0.4),
    "strong shift" = slides_scenario(0.9)
  ),
  report = function(results) {
    data.frame(
      setting = results$scenario,
      weights = results$quantity,
      results[c("estimator", "runs")],
      ratio = round(results$mean, 3),
      sd = round(results$bias_se * sqrt(results$runs), 3),
      rmse = round(results$rmse, 3)
    )
  }
)
