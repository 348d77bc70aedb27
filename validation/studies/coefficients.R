# Coverage of the tailored coefficients' intervals. Their truth is the
# coefficient of the same model fitted to the target population itself.

scenario <- function(design, n, formula, family, adjust, nested = FALSE, ...) {
  arguments <- list(...)
  truth <- NULL
  structure(
    function() {
      data <- do.call(observed, c(list(design(n), nested), arguments))
      table <- tidy(transport_model(
        formula,
        data = data,
        adjust = adjust,
        tailor = 1,
        threads = 1
      ))
      data.frame(
        quantity = table$term,
        estimator = "tailored",
        table[c("estimate", "conf.low", "conf.high")],
        truth = truth
      )
    },
    prepare = function() {
      target <- target_population(design, nested, n = 2e6)
      truth <<- unname(coef(glm(update(formula, mean ~ .), family, target)))
    }
  )
}

list(
  title = "Bias and coverage of tailored coefficients",
  runs = 2000L,
  scenarios = list(
    "paper" = scenario(paper_design, 1000, y ~ x, gaussian, ~x),
    "paper, nested" = scenario(paper_design, 1000, y ~ x, gaussian, ~x, TRUE),
    "binary" = scenario(
      binary_design,
      2000,
      y ~ x1,
      quasibinomial,
      ~ x1 + x2 + group
    ),
    "clustered" = scenario(
      clustered_design,
      2000,
      y ~ x,
      gaussian,
      ~x,
      cluster = "site"
    )
  ),
  report = function(results) {
    results[c(
      "scenario",
      "quantity",
      "runs",
      "truth",
      "bias",
      "bias_se",
      "rmse",
      "coverage"
    )]
  }
)
