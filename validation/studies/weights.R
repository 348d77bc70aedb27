# Every weighting method, by number of covariates and kind of selection, with
# about 1,000 rows a side. A learner's weights come with the same learner as
# outcome model; the other methods have the default outcome model.

cross_fitted <- function(learner) {
  list(method = weights_learner(learner), outcome_model = learner)
}

# The arguments, and the runs that their speed allows at 1, 5 and 20 covariates.
methods <- list(
  logistic = list(list(method = "logistic"), c(500, 500, 300)),
  entropy = list(list(method = "entropy"), c(500, 500, 300)),
  discrete = list(list(method = "discrete"), c(500, 500, 10)),
  nearest = list(list(method = "nearest"), c(500, 500, 200)),
  kernel = list(list(method = "kernel"), c(500, 500, 200)),
  genetic = list(
    list(method = weights_genetic(population = 20, generations = 3)),
    c(500, 150, 40)
  ),
  given = list(list(method = weights_given("odds")), c(500, 500, 300)),
  glmnet = list(cross_fitted(learner_glmnet(nlambda = 10)), c(100, 100, 100)),
  gam = list(cross_fitted(learner_gam(k = 5)), c(200, 200, 100)),
  ranger = list(cross_fitted(learner_ranger(num.trees = 50)), c(300, 200, 200))
)

# Discrete weights need groups: ten for a lone covariate, and otherwise halves.
grouped <- function(columns) {
  if (length(columns) == 1) {
    "cut(x1, seq(-1.75, 1.75, 0.35))"
  } else {
    sprintf("I(%s > 0)", columns)
  }
}

method_scenario <- function(name, k, bend) {
  columns <- paste0("x", seq_len(k))
  adjust <- reformulate(if (name == "discrete") grouped(columns) else columns)
  scenario <- do.call(
    fixed_model,
    c(
      list(function(n) bent_design(n, k, bend), 2000, bent_score),
      list(adjust = adjust, metrics = "mse", population = 1e6),
      list(estimator = c("doubly_robust", "weighting")),
      methods[[name]][[1]]
    )
  )
  at_most(methods[[name]][[2]][match(k, c(1, 5, 20))], scenario)
}

cells <- expand.grid(
  name = names(methods),
  bend = c(0, 0.6),
  k = c(1, 5, 20),
  stringsAsFactors = FALSE
)

list(
  title = "Weighting methods, for the MSE",
  runs = 500L,
  scenarios = setNames(
    Map(method_scenario, cells$name, cells$k, cells$bend),
    sprintf(
      "%d, %s, %s",
      cells$k,
      ifelse(cells$bend == 0, "linear", "non-linear"),
      cells$name
    )
  ),
  report = function(results) {
    names(results)[1] <- "covariates, selection, method"
    results[c(
      names(results)[1],
      "estimator",
      "runs",
      "truth",
      "bias",
      "bias_se",
      "rmse",
      "interval",
      "coverage_given",
      "alarm"
    )]
  }
)
