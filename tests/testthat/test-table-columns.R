# Each untidy form of the tables gives the clean result or a named error.

with_column <- function(table, name, values) replace(table, name, list(values))

expect_clean <- function(s, name, source = s$source[[name]], target) {
  testthat::expect_equal(
    analyse(
      with_column(s$source, name, source),
      with_column(s$target, name, target)
    ),
    analyse(s$source, s$target)
  )
}

test_that("categories are matched by label", {
  s <- study()
  region <- s$target$region
  expect_clean(s, "region", target = factor(region, rev(levels(region))))
  expect_clean(s, "region", target = as.character(region))
  expect_clean(
    s,
    "region",
    target = factor(region, c("unused", levels(region)))
  )
  expect_clean(s, "region", target = ordered(region))
  expect_clean(s, "region", ordered(s$source$region), as.character(region))
  expect_clean(s, "region", addNA(s$source$region), region)
})

test_that("case and outer spaces are matched, with a message", {
  s <- study()
  spelt <- paste0(toupper(s$target$sex), "\u00a0 ")
  expect_message(
    expect_clean(s, "sex", target = spelt),
    "matched to",
    class = "transportpred_message_spelling"
  )
  s$target$sex[1] <- "Male"
  expect_refusal(
    analyse(s$source, s$target),
    "level",
    c("sex of `target`", '"Male" and "male"')
  )
})

test_that("a model sees both tables coded as the source is", {
  s <- study()
  by_code <- function(newdata) {
    as.integer(newdata$region) / 3 + c(female = 0, male = 1)[newdata$sex]
  }
  target <- transform(
    s$target,
    region = factor(region, rev(levels(region))),
    sex = factor(sex, c("male", "female"))
  )
  expect_equal(
    analyse(s$source, target, model = by_code),
    analyse(s$source, s$target, model = by_code)
  )
})

test_that("numbers against text are refused, with an offending value", {
  s <- study()
  run <- function(age) analyse(s$source, with_column(s$target, "age", age))
  expect_refusal(
    run(c(round(s$target$age[-1]), "<5")),
    "type",
    c("age of `target`", '"<5"')
  )
  expect_refusal(run(chartr(".", ",", s$target$age)), "type", 'dec = ","')
  expect_refusal(
    run(rep(c("old", "young"), 175)),
    "type",
    c("numbers in `source`", "categories in `target`", '"old"')
  )
  expect_refusal(run(.Date(round(s$target$age))), "type", c("numbers", "dates"))
  expect_refusal(run(as.list(s$target$age)), "type", "list")
  both <- lapply(s, transform, age = chartr(".", ",", round(age, 1)))
  expect_refusal(analyse(both$source, both$target), "type", "numbers as text")
  expect_refusal(
    analyse(s$source, with_column(s$target, "sex", "\xe9t\xe9")),
    if (l10n_info()$`UTF-8`) "type" else "support"
  )
})

test_that("an absent column is never taken from the workspace", {
  s <- study()
  target <- s$target
  names(target)[1] <- "Age"
  expect_refusal(
    analyse(s$source, target),
    "column",
    c("`target` has no column age", "Did you mean Age?")
  )
  weight <- runif(300)
  cutoff <- 50
  fit <- function(formula) transport_model(formula, s$source, s$target)
  expect_refusal(fit(y ~ weight), "column", "`source` has no column weight")
  expect_refusal(fit(y ~ I(age * weight)), "column", "weight")
  expect_refusal(fit(y ~ age + cutoff), "column", "cutoff")
  expect_refusal(fit(y ~ s$source$age), "column")
  constant <- fit(y ~ I(age > cutoff))
  cutoff <- 0
  expect_equal(fitted(constant), fitted(fit(y ~ I(age > 50))))
  expect_refusal(
    analyse(s$source, cbind(s$target, age = 1)),
    "column",
    "more than one"
  )
  expect_refusal(
    transport_mse(constant, adjust = ~bmi),
    "column",
    "Pass the tables again"
  )
})

test_that("labelled columns are matched by label across code books", {
  skip_if_not_installed("haven")
  s <- study()
  code <- function(x, book) haven::labelled(unname(book[x]), book)
  source <- code(s$source$sex, c(female = 1, male = 2))
  expect_clean(s, "sex", source, code(s$target$sex, c(male = 0, female = 1)))
  expect_clean(s, "sex", source, s$target$sex)
  expect_clean(
    s,
    "age",
    target = haven::labelled(s$target$age, c(refused = 999))
  )

  coded <- with_column(s$source, "sex", source)
  other_book <- with_column(
    s$target,
    "sex",
    code(s$target$sex, c(male = 1, female = 2))
  )
  expect_equal(
    analyse(coded, other_book, model = function(d) as.numeric(d$sex == 2)),
    analyse(s$source, s$target, model = function(d) as.numeric(d$sex == "male"))
  )

  age <- replace(s$target$age, 1:2, 999)
  run <- function(age) analyse(s$source, with_column(s$target, "age", age))
  expect_refusal(
    run(haven::labelled(age, c(refused = 999))),
    "type",
    c("as_factor", "zap_labels")
  )
  expect_refusal(
    run(haven::labelled_spss(age, c(refused = 999), na_values = 999)),
    "missing",
    "age (2)"
  )
  expect_refusal(
    run(haven::labelled_spss(age, na_range = c(900, Inf))),
    "missing",
    "age (2)"
  )
})

test_that("logicals, big integers, dates and durations count by value", {
  s <- lapply(study(), transform, age = round(age), male = sex == "male")
  run <- function(source, target) {
    weights(transport_weights(
      list2DF(list(v = source)),
      list2DF(list(v = target)),
      ~v
    ))
  }
  expected <- run(s$source$age, s$target$age)
  days <- function(x) as.difftime(x, units = "days")
  midnight <- function(x, zone) as.POSIXct(format(.Date(x)), tz = zone)
  expect_equal(
    run(days(s$source$age), as.difftime(24 * s$target$age, units = "hours")),
    expected
  )
  expect_equal(
    run(.Date(s$source$age), midnight(s$target$age, "Asia/Tokyo")),
    expected
  )
  expect_equal(
    run(midnight(s$source$age, "Asia/Tokyo"), .Date(s$target$age)),
    expected
  )
  expect_equal(
    run(as.integer(s$source$age), cbind(s$target$age)[, 1]),
    expected
  )
  expect_equal(
    run(s$source$male, s$target$male + 0),
    run(s$source$male + 0, s$target$male)
  )
  skip_if_not_installed("bit64")
  expect_equal(run(s$source$age, bit64::as.integer64(s$target$age)), expected)
})

test_that("any table and any column name work, and nothing is changed", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  s <- study()
  expected <- analyse(s$source, s$target)
  grouped <- tibble::as_tibble(s$source)
  class(grouped) <- c("grouped_df", class(grouped))
  attr(grouped, "groups") <- list2DF(list(.rows = list(1:300)))
  target <- data.table::as.data.table(s$target)
  before <- serialize(list(grouped, as.list(target)), NULL)
  expect_equal(analyse(grouped, target), expected)
  expect_identical(serialize(list(grouped, as.list(target)), NULL), before)

  fitted_mse <- function(names) {
    tables <- lapply(s, function(table) {
      setNames(table[c("age", "sex", "y")], names)
    })
    quoted <- sprintf("`%s`", names)
    formula <- as.formula(paste(quoted[3], "~", quoted[1], "+", quoted[2]))
    withr::with_seed(
      1,
      tidy(transport_mse(transport_model(
        formula,
        tables$source,
        tables$target
      )))
    )
  }
  for (names in list(
    c("age (y)", "S", "w"),
    c("weights", "in_source", "prediction"),
    c("(weight)", "(count)", ".weight"),
    c("c", "T", "log"),
    c("\u00e2ge", "a'b", "{y}")
  )) {
    if (!l10n_info()$`UTF-8` && !all(validUTF8(enc2native(names)))) {
      next
    }
    expect_equal(fitted_mse(names), fitted_mse(c("age", "sex", "y")))
  }
})

test_that("labels stay text in messages, print and plots", {
  labels <- c("{stop('run')}", "<b>", "a'b", "=1+1", "%s}")
  source <- data.frame(`{x}` = rep(labels, 20), check.names = FALSE)
  target <- data.frame(`{x}` = rep(c(labels, "{new}"), 20), check.names = FALSE)
  expect_refusal(
    transport_weights(source, target, ~`{x}`),
    "support",
    '{x} = "{new}"'
  )
  expect_message(
    result <- transport_weights(source, target, ~`{x}`, restrict = TRUE),
    "{new}",
    fixed = TRUE
  )
  for (label in labels) {
    expect_match(printed(summary(result)), label, fixed = TRUE)
  }
  expect_setequal(as.character(plot(result)$data$group), labels)
  target[[1]] <- toupper(labels)
  expect_message(
    transport_weights(source, target, ~`{x}`),
    "{stop('run')}",
    fixed = TRUE
  )
})

test_that("terms that depend on other rows are frozen or refused", {
  s <- study()
  fit <- function(formula) {
    transport_model(formula, s$source, s$target, adjust = ~age)
  }
  for (formula in c(
    y ~ I(age - mean(age)),
    y ~ cut(age, 3),
    y ~ rank(age),
    y ~ I(age > median(age)),
    y ~ log(scale(age) + 9),
    scale(y) ~ age
  )) {
    expect_refusal(fit(formula), "term", "depends on other rows")
  }
  expect_refusal(fit(y ~ nothing(age)), "term", "nothing(age)")
  expect_refusal(fit(y ~ age + (1 | region)), "term", "Random effects")

  model <- lm(scale(y) ~ age, s$training)
  scaled <- (s$source$y + 5 - mean(s$training$y)) / sd(s$training$y)
  expect_equal(
    unname(coef(transport_mse(
      model,
      transform(s$source, y = y + 5),
      s$target,
      estimator = "naive"
    ))),
    mean((scaled - predict(model, s$source))^2)
  )
})

test_that("a formula is read afresh wherever its names mean something else", {
  s <- study()
  fit <- function(formula, source = s$source) {
    coef(transport_model(formula, source, s$target, ~age, tailor = 0))
  }
  expect_equal(fit(y ~ log(age)), coef(lm(y ~ log(age), s$source)))
  local({
    log <- function(x) x^2
    expect_equal(fit(y ~ log(age)), coef(lm(y ~ log(age), s$source)))
    log <- function(x) x - mean(x)
    expect_refusal(fit(y ~ log(age)), "term", "depends on other rows")
  })
  for (power in 2:3) {
    formula <- y ~ I(age^power)
    expect_equal(fit(formula), coef(lm(formula, s$source)))
  }
  expect_refusal(fit(y ~ log(age), s$source["y"]), "column", "age")
  expect_refusal(fit(y ~ log(.)), "term", "Write the columns out")
})

test_that("a formula of too many terms is refused before it is expanded", {
  table <- as.data.frame(diag(300))
  expect_refusal(transport_weights(table, table, ~ .^4), "limit", "terms")
  expect_refusal(transport_weights(table[1:50], table, ~ .^2), "limit", "1,275")
  few <- table[1:5]
  formulas <- c(
    ~ .^3,
    ~ V1 * V2 * (V3 + V4),
    ~ (V1 + V2):(V3 + V4) + log(V5),
    reformulate(names(table))
  )
  for (formula in formulas) {
    expect_equal(
      most_terms(formula[[2]], 5),
      length(labels(terms(formula, data = few)))
    )
  }
})

test_that("a dot stands for the covariates, not the outcome or the design", {
  s <- lapply(study(), `[`, c("age", "sex", "bmi", "time", "y"))
  data <- transport_data(s$source, s$target, source_weights = "time")
  expect_equal(
    coef(transport_model(y ~ . - bmi, data = data)),
    coef(transport_model(y ~ age + sex, data = data))
  )
})

test_that("a model gets the labels, date types and units of its training", {
  s <- lapply(
    study(),
    transform,
    seen = .Date(19000 + round(age * 10)),
    wait = as.difftime(time, units = "days")
  )
  training <- transform(
    s$training,
    seen = as.POSIXct(format(seen), tz = "UTC"),
    sex = toupper(sex)
  )
  units(training$wait) <- "hours"
  run <- function(rows) {
    tidy(quietly(transport_mse(
      lm(y ~ seen + wait + sex, rows),
      s$source,
      s$target
    )))
  }
  expect_equal(run(training), run(s$training))
})

test_that("foreign's value labels count, and codes in a term are refused", {
  s <- study()
  code <- function(x, book) structure(unname(book[x]), value.labels = book)
  source <- code(s$source$sex, c(male = 2, female = 1))
  expect_clean(s, "sex", source, code(s$target$sex, c(male = 1, female = 2)))
  coded <- with_column(s$source, "sex", source)
  expect_refusal(
    transport_model(y ~ I(sex == 2), coded, s$target),
    "term",
    "zap_labels"
  )
  s$source$ill <- code(c("No", "Yes")[s$source$died + 1], c(Yes = 1, No = 2))
  expect_refusal(
    transport_model(ill ~ age, s$source, s$target),
    "outcome",
    "`event`"
  )
})

test_that("logicals and dates that were read as text are matched or named", {
  s <- lapply(study(), transform, sex = sex == "male")
  expect_clean(s, "sex", target = paste0(" ", tolower(s$target$sex)))
  s$target$age <- format(.Date(19000 + 1:350))
  expect_refusal(analyse(s$source, s$target), "type", "as.Date")
})

test_that("a cohort's columns are read as two tables' are", {
  s <- study(100)
  cohort <- cbind(s$source[c("age", "y")], seen = c(TRUE, FALSE))
  cohort$stage <- structure(
    rep(c(1, 1, 2, 2, 3), 20),
    value.labels = c(a = 1, b = 2, c = 3)
  )
  cohort$unused <- structure(as.list(1:100), class = "unheard_of")
  fit <- function() {
    transport_model(y ~ age + stage, data = transport_cohort(cohort, "seen"))
  }
  as_saved <- coef(quietly(fit()))
  cohort$stage <- factor(cohort$stage, labels = c("a", "b", "c"))
  cohort$unused <- NULL
  expect_equal(as_saved, coef(quietly(fit())))
})
