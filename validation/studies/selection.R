# Choosing and tuning a model for the target, against ordinary cross-validation.

# x1 predicts where age is low, as in most of the source, and x2 where it is
# high, as in most of the target.
rival_design <- function(n) {
  people <- normal_covariates(n, 2)
  people$age <- runif(n, -2, 2)
  old <- plogis(2 * people$age)
  mean <- (1 - old) * people$x1 + old * people$x2
  with_outcome(people, mean, 1, -0.5 * people$age)
}

true_mse <- function(fit, target) {
  true_metrics(target, predict(fit, target))[["mse"]]
}

choose_between <- function(n) {
  models <- list(first = y ~ x1, second = y ~ x2)
  adjust <- ~ x1 + x2 + age
  with_target(rival_design, n, function(data, target) {
    table <- tidy(transport_compare(
      models,
      data = data,
      adjust = adjust,
      tailor = 0,
      reference = "first",
      threads = 1
    ))
    errors <- vapply(
      models,
      function(formula) {
        true_mse(
          transport_model(formula, data = data, tailor = 0, threads = 1),
          target
        )
      },
      0
    )
    better <- table[table$model == names(which.min(errors)), ]
    second <- table[table$model == "second" & table$estimator != "naive", ]
    rbind(
      figures("picks the better", setNames(better$rank == 1, better$estimator)),
      paired(second, errors[["second"]] - errors[["first"]])
    )
  })
}

choose_power <- function(design, n, formula) {
  at_most(
    300,
    with_target(design, n, function(data, target) {
      powers <- list(`tailor = 0` = 0, `tailor = 1` = 1, auto = "auto")
      fits <- lapply(powers, function(tailor) {
        transport_model(formula, data = data, tailor = tailor, threads = 1)
      })
      errors <- vapply(fits, true_mse, 0, target)
      shown <- paste(capture.output(fits[[2]]), collapse = " ")
      verdicts <- c(
        paid = "Tailoring: paid",
        `did harm` = "Tailoring: did harm"
      )
      table <- tidy(transport_compare(fits[[2]], threads = 1))
      tailored <- table[table$model == "tailored", ][1, ]
      rbind(
        figures("true MSE", errors),
        figures("printed verdict", vapply(verdicts, grepl, TRUE, shown)),
        paired(tailored, errors[[2]] - errors[[1]])
      )
    })
  )
}

tuned_lasso <- with_target(
  function(n) wide_design(n, 40),
  300,
  function(data, target) {
    fit <- transport_model(
      reformulate(paste0("x", 1:40), "y"),
      data = data,
      adjust = ~ x1 + x2 + x4,
      learner = learner_glmnet(nlambda = 15),
      threads = 1
    )
    result <- transport_mse(fit, folds = 10, threads = 1)
    against(result, c(mse = true_mse(fit, target)))[1:2, ]
  }
)

list(
  title = "Selection for the target",
  runs = 500L,
  scenarios = list(
    "rival models, 400 rows" = choose_between(400),
    "rival models, 2,000 rows" = choose_between(2000),
    "power, wrong model" = choose_power(paper_design, 1000, y ~ x),
    "power, right model" = choose_power(paper_design, 1000, y ~ x + I(x^2)),
    "power, 20 covariates in 400 rows" = choose_power(
      function(n) wide_design(n, 20),
      400,
      reformulate(paste0("x", 1:20), "y")
    ),
    "tuned lasso, 40 covariates in 300 rows" = at_most(100, tuned_lasso)
  ),
  report = function(results) {
    results[results$interval == 0, c("truth", "bias")] <- NA
    results[c(
      "scenario",
      "quantity",
      "estimator",
      "runs",
      "mean",
      "bias_se",
      "truth",
      "bias",
      "coverage_given"
    )]
  }
)
