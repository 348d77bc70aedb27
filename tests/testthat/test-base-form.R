# Forms against the matrices that they stand for.

random_form <- function(height, width) {
  x <- matrix(rnorm(height * 5), height)
  by <- rnorm(height) * (seq_len(height) < 0.7 * height)
  coefficients <- \(rows) matrix(rnorm(rows * width), rows)
  dense <- coefficients(6)
  terms <- list(
    form_term(
      column_basis(list(x), height, TRUE, 0:5 / 7),
      dense,
      seq_len(width),
      list(by)
    )
  )
  values <- by * cbind(1, sweep(x, 2, 1:5 / 7)) %*% dense
  for (bins in c(3L, 300L)) {
    bin <- sample(bins, height, TRUE)
    steps <- coefficients(bins)
    terms <- c(
      terms,
      list(form_term(bin_basis(bin, bins), steps, seq_len(width)))
    )
    values <- values + steps[bin, , drop = FALSE]
  }
  list(form = new_form(terms, height, width, 2L), values = values)
}

test_each_path("a form's values and sums are its matrix's", {
  withr::local_seed(1)
  for (height in c(1L, 255L, 700L, 33000L)) {
    x <- random_form(height, 5L)
    by <- runif(height)
    counts <- as.double(sample(3, height, TRUE))
    expect_equal(as.matrix(2 * x$form - x$form * by), x$values * (2 - by))
    expect_equal(column_totals(x$form, by), colSums(x$values * by))
    units <- x$values / sqrt(counts)
    expect_equal(
      form_variance(x$form, counts, TRUE),
      list(
        vcov = crossprod(units),
        df = colSums(units^2)^2 / colSums(units^4 / counts)
      )
    )
  }
})

test_that("parts in rows of their own have their matrix's covariance", {
  withr::local_seed(1)
  layouts <- list(
    apart = list(NULL, seq(1L, 600L, 2L), seq(2L, 400L, 2L)),
    overlapping = list(NULL, 1:300, 201:400)
  )
  for (rows in layouts) {
    parts <- lapply(c(600L, 300L, 200L), random_form, 2L)
    columns <- list(c(1L, 4L), c(2L, 5L), c(3L, 6L))
    values <- matrix(0, 600, 6)
    for (j in 1:3) {
      values[rows[[j]] %||% TRUE, columns[[j]]] <- parts[[j]]$values
    }
    form <- place_forms(field_of(parts, "form"), columns, rows)
    expect_equal(as.matrix(form), values)
    for (some in list(1:250, sort(sample(600, 40)), 590:600)) {
      expect_equal(as.matrix(slice_form(form, some)), values[some, ])
    }
    expect_equal(as.matrix(form_columns(form, 5:3)), values[, 5:3])
    expect_equal(form_variance(form, rep(1, 600), TRUE)$vcov, crossprod(values))
  }
})

test_that("a column that is not finite spoils no other", {
  values <- cbind(1:4, c(1, NaN, 1, 1), 4:1)
  variance <- form_variance(as_form(values), rep(1, 4), TRUE)$vcov
  expect_equal(variance[-2, -2], crossprod(values[, -2]))
  expect_true(is.na(variance[2, 2]))
})

test_that("a function of vectors gives a form what it gives each column", {
  withr::local_seed(1)
  for (width in c(2L, 400L)) {
    x <- random_form(50L, width)
    expect_equal(
      as.matrix(each_column(cumsum, 30L)(x$form)),
      rbind(apply(x$values[1:30, ], 2, cumsum), matrix(0, 20, width))
    )
  }
})

test_that("many thresholds give what each gives alone", {
  s <- study()
  judge <- function(threshold) {
    quietly(transport_performance(
      fixed_risk,
      s$source,
      s$target,
      c("sensitivity", "npv", "net_benefit", "f1"),
      adjust = ~ age + sex,
      outcome = "died",
      threshold = threshold,
      by = ~sex
    ))
  }
  thresholds <- seq(0.2, 0.5, length.out = 100)
  many <- judge(thresholds)
  table <- tidy(many, difference = TRUE)
  for (threshold in thresholds[c(1, 40, 100)]) {
    expect_equal(
      table[table$threshold == threshold, ],
      tidy(judge(threshold), difference = TRUE),
      ignore_attr = TRUE
    )
  }
})

test_each_path("a form's products with a basis are its matrix's", {
  withr::local_seed(1)
  for (height in c(3L, 700L, 33000L)) {
    x <- random_form(height, 3L)
    left <- matrix(rnorm(height * 7), height)
    by <- runif(height %/% 2)
    term <- form_term(
      column_basis(list(left), height, FALSE),
      NULL,
      NULL,
      list(by)
    )
    expect_equal(
      form_crossprod(list(term), x$form),
      crossprod(left * c(by, numeric(height - length(by))), x$values)
    )
    expect_equal(
      cpp_form_row_squares(x$form$terms, height, form_coefficients(x$form), 2L),
      rowSums(x$values^2)
    )
  }
})

test_that("multiples of vectors add up by column, and share a basis", {
  withr::local_seed(1)
  a <- rnorm(30)
  bins <- bin_basis(sample(3L, 30, TRUE), 3L)
  vectors <- list(a, 2, in_basis(c(1, 5, 7), bins), a, replace(a, 3, NaN), 1:30)
  form <- sums_form(vectors, 1:6, c(1L, 1L, 1L, 2L, 3L, 2L), 30L, 4L, 1L)
  expect_equal(
    as.matrix(form),
    cbind(a + 4 + 3 * c(1, 5, 7)[bins$bin], 4 * a + 6 * 1:30, NA, 0),
    ignore_attr = TRUE
  )
  expect_length(form$terms[[1]]$basis$blocks, 2)
})

test_that("clusters are summed in batches as they would be at once", {
  withr::local_seed(1)
  x <- random_form(9000L, 300L)
  cluster <- c(sample(2000, 8000, TRUE), rep(NA, 1000))
  labelled <- !is.na(cluster)
  rows <- list(cluster = cluster, count = rep(1, 9000), labelled = labelled)
  id <- cluster_units(rows)
  expect_gt(length(cluster_batches(replace(id, !labelled, NA), 300L)), 2)
  totals <- rowsum(x$values, id)
  expect_equal(
    unit_variance(x$form, list(rows = rows), TRUE),
    list(vcov = crossprod(totals), df = colSums(totals^2)^2 / colSums(totals^4))
  )
})

test_that("too many influence values are never held at once", {
  form <- unknown_form(1e6, 501L)
  expect_error(as.matrix(form), class = "transportpred_error_limit")
})
