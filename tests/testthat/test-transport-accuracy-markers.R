# A marker that rises with age and with disease, which also rises with age.
marked <- function(n) {
  people <- data.frame(
    age = rnorm(n, 55, 10),
    sex = sample(c("F", "M"), n, TRUE)
  )
  people$ill <- runif(n) < plogis(-2.5 + (people$age - 55) / 10)
  people$marker <- people$ill * 0.8 + (people$age - 55) / 12 + rnorm(n)
  people$other <- people$marker + rnorm(n)
  people
}

pair_auc <- function(x, ill) mean(outer(x[ill], x[!ill], `>`))

test_that("a measurement's AUC, curve and paired difference are pROC's", {
  skip_if_not_installed("pROC")
  people <- withr::with_seed(1, marked(1500))
  curves <- lapply(people[c("marker", "other")], \(x) {
    pROC::roc(people$ill, x, quiet = TRUE)
  })
  result <- transport_accuracy(marker ~ ill, people)
  expect_equal(coef(result), c(auc = as.double(curves$marker$auc)))
  expect_equal(
    tidy(transport_curve(result, at = 0.2))$estimate,
    pROC::coords(curves$marker, 0.8, "specificity", "sensitivity")[[1]]
  )
  table <- tidy(transport_accuracy(list(other ~ ill, marker ~ ill), people))
  test <- pROC::roc.test(curves$marker, curves$other)
  gain <- table[table$model == "marker", ]
  expect_equal(gain$difference, -diff(unname(test$estimate)))
  expect_equal(
    gain$difference / gain$difference.std.error,
    unname(test$statistic),
    tolerance = 0.01
  )
})

test_that("a matched case-control study gives the target's AUC", {
  withr::local_seed(1)
  people <- marked(60000)
  cases <- people[people$ill, ][1:2000, ]
  controls <- people[!people$ill, ]
  study <- rbind(
    cases,
    controls[sample(nrow(controls), 4000, prob = exp(controls$age / 10)), ]
  )
  target <- marked(15000)
  result <- quietly(transport_accuracy(
    marker ~ ill,
    study,
    target[c("age", "ill")],
    ~age
  ))
  table <- tidy(result, conf.level = 0.999)
  truth <- pair_auc(target$marker, target$ill)
  expect_true(table$conf.low[1] < truth && truth < table$conf.high[1])
  expect_lt(table$conf.high[2], truth - 0.05)
  expect_match(printed(result), "ill:")
})

test_that("a subgroup's accuracy is that of its own rows", {
  withr::local_seed(1)
  source <- marked(2000)
  target <- marked(2000)
  judge <- \(source, target, ...) {
    tidy(quietly(transport_accuracy(
      marker ~ ill,
      source,
      target,
      ~age,
      threshold = 1,
      ...
    )))
  }
  table <- judge(source, target, by = ~sex)
  alone <- judge(source[source$sex == "M", ], target[target$sex == "M", ])
  expect_equal(
    table[table$subgroup == "M", names(alone)],
    alone,
    ignore_attr = TRUE,
    tolerance = 1e-6
  )
  expect_refusal(
    judge(source, target, by = ~sex, prevalence = 0.1),
    "argument",
    "each subgroup"
  )
})

test_that("a target of cases gives the weighted sensitivity, and no more", {
  withr::local_seed(1)
  source <- marked(3000)
  registry <- subset(
    marked(6000),
    ill & runif(6000) < plogis((age - 60) / 10),
    c(age, ill)
  )
  judge <- \(...) {
    transport_accuracy(marker ~ ill, source, registry, ~age, threshold = 1, ...)
  }
  cases <- source[source$ill, ]
  expect_equal(
    coef(judge()),
    c(
      sensitivity = weighted.mean(
        cases$marker >= 1,
        hand_odds(cases, registry, ~age)
      )
    ),
    tolerance = 1e-6
  )
  expect_refusal(judge(metrics = "specificity"), "argument", "cases alone")
})
