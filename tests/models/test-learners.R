# Learners from parsnip and mlr3, against glm() and under the contract's laws.

for (file in dir("../testthat", "^helper-(data|contract)", full.names = TRUE)) {
  source(file, local = TRUE)
}

test_that("a parsnip GLM is the GLM, wherever a learner goes", {
  skip_if_not_installed("parsnip")
  s <- study()
  same <- function(run) {
    both <- lapply(list(parsnip::logistic_reg(), learner_glm()), \(x) {
      withr::with_seed(1, run(x))
    })
    expect_equal(both[[1]], both[[2]], tolerance = 1e-6)
  }
  same(\(x) {
    predict(
      transport_model(died ~ age + sex, s$source, s$target, learner = x),
      s$training
    )
  })
  same(\(x) {
    weights(transport_weights(
      s$source,
      s$target,
      ~ age + sex,
      method = weights_learner(x)
    ))
  })
  same(\(x) {
    coef(transport_mse(
      fixed_risk,
      s$source,
      s$target,
      adjust = ~age,
      outcome = "died",
      outcome_model = x
    ))
  })
  same(\(x) {
    coef(transport_compare(
      list(a = x, b = died ~ sex),
      s$source,
      s$target,
      formula = died ~ age,
      inference = "none"
    ))
  })
})

test_that("an mlr3 learner is given the weights, and is left untrained", {
  skip_if_not_installed("mlr3")
  s <- study()
  learner <- mlr3::lrn("regr.rpart")
  fit <- transport_model(
    y ~ age,
    s$source,
    s$target,
    learner = learner,
    tailor = 1
  )
  tree <- rpart::rpart(y ~ age, s$source, weights = weights(fit))
  expect_equal(predict(fit, s$training), unname(predict(tree, s$training)))
  expect_null(learner$model)
  expect_refusal(
    transport_model(
      y ~ age,
      s$source,
      s$target,
      learner = mlr3::lrn("classif.rpart")
    ),
    "argument",
    "classifier"
  )
})

test_that("a parsnip learner that cannot be used is refused", {
  skip_if_not_installed("parsnip")
  s <- study()
  fit <- \(x) transport_model(y ~ age, s$source, s$target, learner = x)
  expect_refusal(
    fit(parsnip::decision_tree(min_n = hardhat::tune())),
    "argument",
    "tune"
  )
  expect_refusal(fit(parsnip::nearest_neighbor()), "argument", "case weights")
})

for (name in c("parsnip", "mlr3")) {
  test_that(paste("a learner from", name, "keeps the contract"), {
    skip_if_not_installed(name)
    cells <- data.frame(
      outcome = c("binary", "continuous"),
      learner = name,
      validation = c("cv", "split"),
      method = "logistic",
      design = c("separate", "cohort"),
      subgroups = FALSE,
      seed = 1:2
    )
    for (cell in split(cells, 1:2)) {
      # Their fits are other people's, and keep rows; stripping warns of that.
      found <- check_cell(cell)$breaches
      expect_equal(
        grep("privacy: the fit", found, invert = TRUE, value = TRUE),
        character()
      )
    }
  })
}
