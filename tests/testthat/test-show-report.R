skip_if_not_installed("rmarkdown")
skip_if_not(rmarkdown::pandoc_available())

labels <- c(
  "<b>",
  "{x}",
  "`r stop()`",
  "*a*|$b$ \\c",
  "=1+1 &amp; [l](http://x)"
)

# What a reader sees, and the markup around it.
report_page <- function(x, extension = ".html", ...) {
  file <- withr::local_tempfile(fileext = extension)
  transport_report(x, file, ...)
  plain <- withr::local_tempfile()
  rmarkdown::pandoc_convert(
    file,
    "plain",
    output = plain,
    options = c("--wrap=none", "--columns=500", "-s", "--quiet")
  )
  list(
    text = gsub("\\s+", " ", paste(readLines(plain), collapse = " ")),
    raw = if (extension == ".html") paste(readLines(file), collapse = " ")
  )
}

test_that("a report has every section, labels as text, and no rows", {
  s <- lapply(study(), function(table) {
    cbind(table, `<i>site` = rep_len(labels, nrow(table)))
  })
  s$source$age[1:3] <- NA
  model <- glm(died ~ age + `<i>site`, binomial, s$training)
  result <- quietly(transport_performance(
    model,
    s$source,
    s$target,
    c("brier", "auc"),
    na_action = "omit"
  ))
  tilt <- transport_tilt(result, 1, 0.45, requirement = ~ auc > 0.5)
  title <- "It's <script>: #1"
  page <- report_page(result, title = title, tilt = tilt)
  wanted <- c(
    title,
    labels,
    "Source 300 3 297",
    "Assumptions",
    "Calibration curve",
    "holds over the whole range",
    sprintf("%.3f", coef(result)[["auc"]]),
    sprintf("%.6g", coef(model)[["age"]])
  )
  for (text in wanted) {
    expect_match(page$text, text, fixed = TRUE)
  }
  expect_no_match(page$text, "Not available")
  expect_no_match(page$raw, "<b>|<i>site|<script>:|(src|href)=\"(http|figure)")
  expect_false(any(vapply(
    sprintf("%.4f", s$source$age[-(1:3)]),
    grepl,
    TRUE,
    page$text,
    fixed = TRUE
  )))
  expect_refusal(
    report_page(transport_mse(model, s$target, s$target), tilt = tilt),
    "argument",
    "another"
  )
})

test_that("Word shows the same, and says what a stripped result lacks", {
  s <- lapply(study(), \(table) {
    cbind(table, site = rep_len(labels, nrow(table)))
  })
  result <- transport_mse(lm(y ~ age + site, s$training), s$source, s$target)
  page <- report_page(transport_strip(result), ".docx")
  for (text in c(labels, "Not available. This needs rows")) {
    expect_match(page$text, text, fixed = TRUE)
  }
})

test_that("a report replaces no file unasked", {
  s <- study()
  result <- transport_accuracy(I(y > 0) ~ died, s$source, sampling = "cohort")
  file <- withr::local_tempfile(fileext = ".html", lines = "mine")
  expect_refusal(transport_report(result, file), "file", "overwrite")
  expect_equal(readLines(file), "mine")
  transport_report(result, file, overwrite = TRUE)
  expect_match(readLines(file), "Sensitivity", all = FALSE)
  expect_refusal(transport_report(result, "report.pdf"), "argument")
  expect_refusal(transport_report(result, file.path(file, "a.html")), "file")
})
