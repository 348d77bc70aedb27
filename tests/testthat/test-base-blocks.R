# Indicators that are read from a factor's codes, against their own columns.

test_each_path("a factor's codes stand for its indicators everywhere", {
  withr::local_seed(1)
  for (n in c(60L, 777L, 9000L)) {
    rows <- data.frame(x = rnorm(n), g = factor(sample(5, n, TRUE)))
    coded <- encode(learn_encoding(~ x + g, rows), rows)
    dense <- matrix_design(model.matrix(~ x + g, rows))
    expect_type(coded$blocks[[2]], "list")
    expect_equal(design_matrix(coded), design_matrix(dense))

    y <- as.double(runif(n) < plogis(rows$x))
    weights <- matrix(as.double(rpois(n * 20, 3)), n)
    family <- response_families$binary
    fits <- lapply(list(coded, dense), fit_glm, y, weights, family, 2L)
    expect_identical(fits[[1]]$eta, fits[[2]]$eta)
    for (j in c(1, 2, 20)) {
      own <- glm(
        y ~ x + g,
        binomial,
        rows,
        weights = weights[, j],
        epsilon = 1e-12
      )
      expect_equal(fits[[1]]$eta[, j], unname(predict(own)), tolerance = 1e-7)
    }

    bins <- form_term(bin_basis(sample(9L, n, TRUE), 9L), cbind(1:9 / 9), 1L)
    values <- lapply(fits, function(fit) {
      term <- form_term(glm_basis(fit), cbind(1:6 / 6), 1L, list(y[1:50]))
      as.matrix(slice_form(new_form(list(term, bins), n, 1L), 11:n))
    })
    expect_equal(values[[1]], values[[2]])
  }
})

test_that("main effects beside interactions have model.matrix()'s columns", {
  withr::local_seed(1)
  rows <- data.frame(
    x = rnorm(80),
    `a b` = factor(sample(3, 80, TRUE)),
    g = sample(letters[1:4], 80, TRUE),
    o = ordered(sample(3, 80, TRUE)),
    l = runif(80) < 0.5,
    check.names = FALSE
  )
  formulas <- list(
    ~ x * g + `a b`,
    ~ g:x + o,
    ~ g:`a b`,
    ~ l * g * o,
    ~ poly(x, 2):l + g + g:o + offset(x),
    ~ 0 + g * x
  )
  for (formula in formulas) {
    design <- encode(learn_encoding(formula, rows), rows)
    expected <- model.matrix(formula, rows)
    expect_identical(design$names, colnames(expected))
    expect_equal(
      cbind(if (design$intercept) 1, design_matrix(design)),
      expected,
      ignore_attr = TRUE
    )
  }
})
