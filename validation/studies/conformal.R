# The share of the target's outcomes that 90% prediction intervals hold.

conformal <- function(
  formula,
  ...,
  n = 1000,
  design = paper_design,
  nested = FALSE
) {
  target <- NULL
  held <- function(fit) {
    limits <- predict(fit, target, interval = "prediction", level = 0.9)
    below <- function(limit) pnorm(limit, target$mean, sqrt(target$variance))
    100 * mean(below(limits[, "upr"]) - below(limits[, "lwr"]))
  }
  structure(
    function() {
      data <- observed(design(n), nested)
      fit <- transport_model(formula, data = data, ..., threads = 1)
      figures("held", c(conformal = held(fit)), 90)
    },
    prepare = function() target <<- target_population(design, nested, n = 2e4)
  )
}

list(
  title = "Per cent of the target within 90% prediction intervals",
  runs = 1000L,
  scenarios = list(
    "paper, straight line" = conformal(y ~ x),
    "paper, true form" = conformal(y ~ x + I(x^2), adjust = ~x),
    "paper, unweighted line" = conformal(y ~ x, tailor = 0),
    "paper, 200 rows" = conformal(y ~ x, n = 200),
    "paper, nested" = conformal(y ~ x, nested = TRUE),
    "paper, nearest weights" = conformal(y ~ x, method = "nearest"),
    "paper, with no weights at all" = conformal(
      y ~ x,
      method = weights_given("one"),
      design = \(n) cbind(paper_design(n), one = 1)
    ),
    "paper, forest" = at_most(
      200,
      conformal(y ~ x, learner = learner_ranger(num.trees = 50))
    ),
    "tuned lasso, 40 covariates in 300 rows" = at_most(
      200,
      conformal(
        reformulate(paste0("x", 1:40), "y"),
        learner = learner_glmnet(nlambda = 15),
        n = 300,
        design = function(n) wide_design(n, 40)
      )
    )
  ),
  report = function(results) {
    results$sd_between_runs <- results$bias_se * sqrt(results$runs)
    results[c("scenario", "runs", "mean", "bias_se", "sd_between_runs")]
  }
)
