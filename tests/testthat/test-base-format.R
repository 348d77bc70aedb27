test_that("a saved fit holds the columns used and no workspace", {
  make <- function() {
    ballast <- runif(1e6)
    ns <- splines::ns
    degrees <- 3
    s <- study()
    s$source$secret <- "confidential"
    formula <- y ~ ns(age, degrees)
    do.call(transport_model, list(formula, s$source, s$target))
  }
  fit <- make()
  bytes <- serialize(list(fit, transport_mse(fit)), NULL)
  expect_lt(length(bytes), 3e5)
  expect_length(grepRaw("confidential", bytes), 0)
  new <- data.frame(age = c(40, 70))
  expect_identical(predict(unserialize(bytes)[[1]], new), predict(fit, new))
})

test_that("an object from a later format is refused", {
  s <- study()
  fit <- transport_model(y ~ age, s$source, s$target)
  fit$format_version <- format_version + 1L
  expect_refusal(predict(fit, s$target), "format")
  expect_refusal(transport_mse(fit), "format")
})

test_that("a stripped result holds no rows, and still prints and predicts", {
  sizes <- vapply(
    c(300, 3000),
    function(n) {
      s <- study(n)
      fit <- transport_model(y ~ age + sex, s$source, s$target)
      results <- list(fit, transport_mse(fit), transport_weights(fit))
      stripped <- lapply(results, transport_strip)
      expect_equal(lapply(stripped, printed), lapply(results, printed))
      expect_identical(predict(stripped[[1]], s$target), predict(fit, s$target))
      bytes <- serialize(stripped, NULL)
      for (value in c(
        s$source$age[1:20],
        range(s$source$age),
        s$source$y[1:20],
        s$target$age[1:20]
      )) {
        expect_length(
          grepRaw(writeBin(value, raw(), endian = "big"), bytes, fixed = TRUE),
          0
        )
      }
      length(bytes)
    },
    0
  )
  expect_equal(sizes[1], sizes[2])
})

test_that("a stripped model is judged in new rows, and refuses its own", {
  s <- study()
  fit <- transport_model(y ~ age, s$source, s$target)
  stripped <- transport_strip(fit)
  expect_equal(
    tidy(transport_mse(stripped, s$training, s$target)),
    tidy(transport_mse(fit, s$training, s$target))
  )
  expect_refusal(
    transport_mse(stripped, s$source[300:1, ], s$target),
    "validation"
  )
  for (method in c(transport_mse, weights, fitted, residuals, augment)) {
    expect_refusal(method(stripped), "format", "transport_strip")
  }
})

# The fixture holds one of each result, made from study(80) and
# diagnostic_tables(80) when format 1 was current, and the numbers that they
# then gave.
test_that("results saved in format 1 open whole", {
  saved <- readRDS(test_path("fixtures", "format-1.rds"))
  expect_equal(lapply(saved$results, tidy), saved$tables)
  for (result in saved$results) {
    expect_gt(nchar(printed(result)), 100)
  }
  s <- study(80)
  expect_equal(predict(saved$results$model, s$target), saved$predictions)
  expect_equal(predict(saved$results$stripped, s$target), saved$predictions)
  expect_equal(weights(saved$results$model), saved$weights)
  again <- quietly(withr::with_seed(1, transport_mse(saved$results$model)))
  # The saved doubly robust figures had an outcome model that saw the full fit.
  same <- function(new, old) {
    kept <- old$estimator != "doubly_robust"
    expect_equal(new$estimate[kept], old$estimate[kept], tolerance = 1e-6)
    expect_false(anyNA(new))
  }
  same(tidy(again), saved$tables$performance)
  curve <- quietly(transport_curve(saved$results$performance, at = 0.5))
  same(tidy(curve), saved$tables$curve)
  expect_length(
    weights(quietly(transport_weights(saved$data, adjust = ~age))),
    80
  )
})

# Each fixture holds `objects` of every class that its commit had, made from its
# `source` and `target`, and what that commit's methods gave for them.
layouts <- sapply(c("80827af", "ea32f32"), simplify = FALSE, function(layout) {
  readRDS(test_path("fixtures", sprintf("format-1-%s.rds", layout)))
})

# A print may gain lines, and word its verdict anew, but keeps all else in
# order.
lost_words <- function(old, new) {
  words <- \(lines) strsplit(paste(lines, collapse = " "), "\\s+")[[1]]
  new <- words(new)
  old <- words(sub("no problem found.", "", old, fixed = TRUE))
  for (word in old) {
    if (!word %in% new) {
      return(word)
    }
    new <- new[-seq_len(match(word, new))]
  }
}

for (layout in names(layouts)) {
  saved <- layouts[[layout]]
  objects <- saved$objects
  again <- function(what, method) lapply(objects[names(saved[[what]])], method)
  test_that(paste("every class saved by", layout, "gives what it gave"), {
    expect_equal(again("tables", tidy), saved$tables)
    expect_equal(again("weights", weights), saved$weights)
    expect_equal(
      again("predictions", \(x) predict(x, saved$target)),
      saved$predictions
    )
    shown <- again("printed", \(x) capture.output(print(x)))
    if (layout == "ea32f32") {
      expect_equal(unlist(Map(lost_words, saved$printed, shown)), NULL)
    }
    expect_gt(min(lengths(shown)), 0)
  })
}

for (layout in names(layouts)) {
  saved <- layouts[[layout]]
  objects <- saved$objects
  test_that(paste("every method takes what", layout, "saved"), {
    generics <- c(
      "summary",
      "plot",
      "augment",
      "glance",
      "nobs",
      "confint",
      "fitted",
      "as.data.frame"
    )
    for (x in objects[!startsWith(names(objects), "stripped")]) {
      for (generic in generics) {
        if (
          !is.null(getS3method(
            generic,
            class(x)[1],
            optional = TRUE,
            envir = asNamespace("transportpred")
          ))
        ) {
          value <- quietly(get(generic)(x))
          expect_gt(
            length(
              if (generic == "plot") {
                ggplot2::ggplot_build(value)$data
              } else {
                value
              }
            ),
            0
          )
        }
      }
    }
  })
}

for (layout in names(layouts)) {
  saved <- layouts[[layout]]
  objects <- saved$objects
  test_that(paste("every verb starts from what", layout, "saved"), {
    judged <- function(x, ...) {
      tidy(quietly(withr::with_seed(1, transport_mse(x, ...))))
    }
    fresh <- transport_model(
      y ~ age + sex,
      saved$source,
      saved$target,
      tailor = 1
    )
    expect_equal(judged(objects$model), judged(fresh), tolerance = 1e-6)
    expect_equal(
      coef(update(objects$model, . ~ age)),
      coef(update(fresh, . ~ age))
    )
    for (x in Filter(
      \(x) inherits(x, "transport_model"),
      objects[names(objects) != "stripped"]
    )) {
      expect_false(anyNA(judged(x)$estimate))
      expect_equal(
        predict(transport_strip(x), saved$target),
        predict(x, saved$target)
      )
    }
    for (data in Filter(\(x) inherits(x, "transport_data"), objects)) {
      expect_equal(nobs(quietly(transport_model(y ~ age, data = data))), 100)
    }
    now <- transport_performance(
      "risk",
      saved$source,
      saved$target,
      adjust = ~age,
      outcome = "event",
      balance_prediction = FALSE
    )
    for (verb in c(transport_curve, transport_modifiers, transport_tilt)) {
      expect_equal(
        tidy(quietly(verb(objects$external))),
        tidy(quietly(verb(now))),
        tolerance = 1e-6
      )
    }
    skip_if_not(rmarkdown::pandoc_available())
    file <- withr::local_tempfile(fileext = ".html")
    quietly(transport_report(objects$external, file, tilt = objects[["tilt"]]))
    expect_no_match(readLines(file), "Not available")
  })
}

test_that("a loss that was saved in format 1 works, and old results say so", {
  saved <- layouts$ea32f32
  judge <- function(loss) {
    coef(transport_performance(
      "risk",
      saved$source,
      saved$target,
      loss,
      adjust = ~age,
      outcome = "event"
    ))
  }
  expect_equal(unname(judge(saved$objects$loss)), unname(judge("mae")))
  expect_message(transport_curve(saved$objects$external), "earlier version")
})
