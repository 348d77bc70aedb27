# Tables written by the usual writers and read back by the usual readers.

tidy_tables <- function() {
  lapply(study()[1:2], function(table) {
    data.frame(
      age = round(table$age, 1),
      sex = factor(table$sex),
      region = table$region,
      y = round(table$y, 3)
    )
  })
}

reread <- function(table, extension, write, read) {
  file <- withr::local_tempfile(fileext = extension)
  write(table, file)
  read(file)
}

write_plain <- function(table, file) write.csv(table, file, row.names = FALSE)
read_readr <- function(file) {
  readr::read_csv(file, show_col_types = FALSE, name_repair = "unique_quiet")
}

test_that("any two file formats give the clean result", {
  for (package in c("haven", "readr", "readxl", "openxlsx")) {
    skip_if_not_installed(package)
  }
  s <- tidy_tables()
  # Stata and SPSS store a factor as codes, which then differ between the files.
  s$target$region <- factor(s$target$region, c("west", "east", "north"))
  formats <- list(
    list(".csv", write_plain, read.csv),
    list(".csv", write.csv2, read.csv2),
    list(".csv", write_plain, read_readr),
    list(".xlsx", openxlsx::write.xlsx, readxl::read_excel),
    list(".dta", haven::write_dta, haven::read_dta),
    list(".sav", haven::write_sav, haven::read_sav)
  )
  versions <- lapply(s, function(table) {
    lapply(formats, function(format) do.call(reread, c(list(table), format)))
  })
  run <- function(source, target) {
    fit <- transport_model(y ~ age + sex + region, source, target)
    list(analyse(source, target), predict(fit, target))
  }
  expected <- run(s$source, s$target)
  for (source in versions$source) {
    for (target in versions$target) {
      expect_equal(run(source, target), expected)
    }
  }
})

test_that("a target saved as people do gives the clean result or an error", {
  skip_if_not_installed("readr")
  s <- tidy_tables()
  expected <- analyse(s$source, s$target)
  lines <- reread(s$target, ".csv", write_plain, readLines)
  european <- chartr(",.", ";,", lines)
  for (read in list(read.csv, read_readr)) {
    run <- function(lines, reader = read) {
      target <- suppressWarnings(reread(lines, ".csv", writeLines, reader))
      quietly(analyse(s$source, target))
    }
    expect_equal(run(c(lines[1], toupper(lines[-1]))), expected)
    expect_equal(run(c(lines[1:9], ",,,", "", lines[-(1:9)], ",,,")), expected)
    expect_equal(run(european, read.csv2), expected)
    expect_refusal(run(toupper(lines)), "column", "Did you mean AGE?")
    expect_refusal(run(c("Clinic export,,,", lines)), "column", "title row")
    expect_refusal(run(chartr(",", ";", lines)), "column", "separator")
    expect_refusal(
      run(european, function(file) read.csv(file, sep = ";")),
      "type",
      "decimal commas"
    )
    expect_refusal(run(c(lines, "Total,,,")), "missing", "first in row 351")
  }
  # readr takes a decimal comma for a thousands mark, so 55,3 becomes 553.
  misread <- reread(european, ".csv", writeLines, function(file) {
    readr::read_delim(file, ";", show_col_types = FALSE)
  })
  expect_warning(
    analyse(s$source, misread),
    "age above",
    class = "transportpred_warning_overlap"
  )
})
