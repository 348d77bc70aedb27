# Bias, RMSE and coverage of the default intervals for performance.

straight_line <- function(people) -6 + 5.7 * people$x
wide_score <- function(people) 0.9 * people$x1 + 0.4 * people$x2
wide_risk <- function(people) plogis(wide_score(people) - 1.3)
risk_terms <- ~ x1 + x2 + group

paper <- function(..., design = paper_design, n = 1000) {
  fixed_model(design, n, straight_line, adjust = ~x, ...)
}
binary <- function(..., design = binary_design, n = 2000) {
  fixed_model(design, n, risk_score, adjust = risk_terms, ...)
}
wide <- function(k, n, binary = FALSE) {
  fixed_model(
    function(n) wide_design(n, k, binary),
    n,
    if (binary) wide_risk else wide_score,
    adjust = reformulate(paste0("x", seq_len(k)))
  )
}

# Target rows with x1 above 0 are sampled at a third of the others' rate.
surveyed <- function(people) {
  people$weight <- ifelse(people$x1 > 0, 3, 1)
  sampled <- people$in_source | runif(nrow(people)) < 1 / people$weight
  observed(people[sampled, ], target_weights = "weight")
}

list(
  title = "Bias, RMSE and coverage of performance estimates",
  runs = 2000L,
  scenarios = list(
    "paper" = paper(),
    "paper, half the rows" = paper(n = 500),
    "paper, nested" = paper(nested = TRUE),
    "paper, wrong weights" = paper(design = function(n) paper_design(n, 0.04)),
    "paper, wrong outcome model" = paper(outcome_model = ~ I(x > 5)),
    "binary" = binary(),
    "binary, nested" = binary(nested = TRUE),
    "binary, wrong weights" = binary(design = function(n) {
      binary_design(n, 0.4)
    }),
    "binary, wrong outcome model" = binary(outcome_model = ~x2),
    "binary, survey target" = binary(tables = surveyed),
    "clustered" = fixed_model(
      clustered_design,
      2000,
      function(people) 0.3 + people$x,
      adjust = ~x,
      tables = function(people) observed(people, cluster = "site")
    ),
    "5 covariates, 200 rows" = wide(5, 200),
    "5 covariates, 2,000 rows" = wide(5, 2000),
    "20 covariates, 400 rows" = wide(20, 400),
    "20 covariates, 4,000 rows" = wide(20, 4000),
    "20 covariates, 400 rows, binary" = wide(20, 400, binary = TRUE),
    "bootstrap, paper" = at_most(
      1000,
      paper(
        metrics = "mse",
        inference = "bootstrap",
        replicates = 200
      )
    ),
    "bootstrap, binary" = at_most(
      1000,
      binary(
        metrics = "brier",
        inference = "bootstrap",
        replicates = 200
      )
    ),
    "cross-validated, paper, straight line" = own_model(
      paper_design,
      1000,
      y ~ x
    ),
    "cross-validated, paper, true form" = own_model(
      paper_design,
      1000,
      y ~ x + I(x^2)
    ),
    "cross-validated, binary" = own_model(
      binary_design,
      2000,
      y ~ x1 + x2 + group
    )
  ),
  report = function(results) {
    results[c(
      "scenario",
      "quantity",
      "estimator",
      "runs",
      "truth",
      "bias",
      "bias_se",
      "rmse",
      "rmse_ratio",
      "coverage"
    )]
  }
)
