# One contract for every class: it is judged on its own package's predictions.

judge <- function(model, class, source, ...) {
  suppressMessages(transport_mse(
    model,
    source,
    source[c("x", "ward", "years", "site")],
    adjust = ~x,
    outcome = class$outcome,
    event = if (class$outcome == "status") "yes",
    estimator = "naive",
    ...
  ))
}

judged <- function(...) augment(judge(...))$.prediction

installed <- Filter(
  \(x) nzchar(system.file(package = x$package)),
  model_classes
)
message(
  "Not installed: ",
  toString(setdiff(names(model_classes), names(installed)))
)

for (name in names(installed)) {
  class <- installed[[name]]
  for (order in list(c("no", "yes"), c("yes", "no"))[c(
    TRUE,
    class$outcome == "status"
  )]) {
    withr::local_seed(1)
    draw <- function(...) {
      transform(draw_patients(...), status = factor(status, order))
    }
    training <- draw(400)
    model <- suppressMessages(class$fit(training))

    test_that(
      paste(name, "is judged on its predictions, with", order[1], "first"),
      {
        # One level is absent, and the rest are text or in another order.
        source <- draw(200, c("day", "main"))
        own <- unname(class$predict(model, source))
        expect_equal(judged(model, class, source), own, tolerance = 1e-6)
        source$ward <- factor(source$ward, c("main", "day"))
        expect_equal(judged(model, class, source), own, tolerance = 1e-6)
        source[c("ward", "status")] <- lapply(
          source[c("ward", "status")],
          as.character
        )
        reloaded <- unserialize(serialize(model, NULL))
        expect_equal(judged(reloaded, class, source), own, tolerance = 1e-6)
      }
    )

    if (class$own_rows) {
      test_that(paste(name, "is not judged on its own rows unawares"), {
        own_rows <- training[order(training$x), ][-1, ]
        said <- tryCatch(
          judge(model, class, own_rows),
          transportpred_error = identity,
          transportpred_warning = identity
        )
        expect_match(
          class(said)[1],
          "^transportpred_(error|warning)_validation"
        )
      })
    }
  }
}

test_that("a model that has not kept its categories' labels is refused", {
  training <- draw_patients(200)
  refused <- function(model) {
    expect_error(
      judge(model, list(outcome = "y"), draw_patients(100)),
      class = "transportpred_error_prediction"
    )
  }
  refused(randomForest::randomForest(y ~ x + site, training, ntree = 5))
  skip_if_not_installed("xgboost")
  refused(xgboost::xgboost(
    training[c("x", "ward")],
    training$y,
    nrounds = 2,
    nthreads = 1
  ))
})

test_that("a probability of an unnamed class is refused", {
  people <- draw_patients(200)
  model <- glmnet::glmnet(
    dummies(people),
    people$status,
    binomial(),
    lambda = 0.01
  )
  expect_error(
    judge(model, list(outcome = "status"), draw_patients(100)),
    "which class"
  )
})

test_that("an outcome that a model transforms is never compared raw", {
  skip_if_not_installed("workflows")
  people <- transform(draw_patients(200), y = exp(y))
  fresh <- transform(draw_patients(200), y = exp(y))
  recipe <- recipes::recipe(y ~ x, people)
  judge <- function(model) {
    coef(suppressWarnings(transport_mse(
      model,
      fresh,
      fresh["x"],
      estimator = "naive"
    )))
  }
  logged <- workflows::workflow(recipe) |>
    workflows::add_model(parsnip::linear_reg(), formula = log(y) ~ x)
  expect_equal(
    judge(generics::fit(logged, people)),
    judge(lm(log(y) ~ x, people))
  )
  changed <- recipes::step_mutate(recipe, dplyr::across(y, log), skip = TRUE)
  expect_error(
    judge(generics::fit(
      workflows::workflow(changed, parsnip::linear_reg()),
      people
    )),
    "another scale"
  )
  expect_error(
    judge(caret::train(
      changed,
      people,
      method = "lm",
      trControl = caret::trainControl("none")
    )),
    "another scale"
  )
})

test_that("a column that the target lacks is not taken for a label", {
  draw <- function() transform(draw_patients(200), ward_days = years)
  people <- draw()
  model <- glmnet::glmnet(
    cbind(dummies(people), ward_days = people$ward_days),
    people$y,
    lambda = 0.01
  )
  expect_error(judge(model, list(outcome = "y"), draw()), "ward_days")
  x <- cbind(dummies(people), ward_days = people$ward_days)
  model <- e1071::svm(x, people$y)
  expect_error(judge(model, list(outcome = "y"), draw()), "ward_days")
})
