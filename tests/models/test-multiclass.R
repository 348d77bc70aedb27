# Classifiers of three classes, each with its package's own probabilities.

draw_fates <- function(n) {
  people <- draw_patients(n)
  people$fate <- cut(
    people$y,
    c(-Inf, -0.7, 0.7, Inf),
    c("ward", "home", "icu")
  )
  people
}

classifiers <- list(
  nnet = list(
    \(d) nnet::multinom(fate ~ x + ward, d, trace = FALSE),
    \(m, d) predict(m, d, "probs")
  ),
  glmnet = list(
    \(d) glmnet::glmnet(dummies(d), d$fate, "multinomial", lambda = 0.01),
    \(m, d) drop(predict(m, dummies(d), type = "response"))
  ),
  ranger = list(
    \(d) ranger::ranger(fate ~ x + years, d, 30, probability = TRUE),
    \(m, d) predict(m, d)$predictions
  ),
  randomForest = list(
    \(d) randomForest::randomForest(fate ~ x + ward, d, ntree = 30),
    \(m, d) predict(m, d, "prob")
  ),
  rpart = list(\(d) rpart::rpart(fate ~ x + ward, d), predict),
  e1071 = list(
    \(d) e1071::svm(fate ~ x + ward, d, probability = TRUE),
    \(m, d) attr(predict(m, d, probability = TRUE), "probabilities")
  ),
  caret = list(
    \(d) {
      caret::train(
        fate ~ x + ward,
        d,
        method = "lda",
        trControl = caret::trainControl("none")
      )
    },
    \(m, d) predict(m, d, "prob")
  ),
  xgboost = list(
    \(d) xgboost::xgboost(dummies(d), d$fate, nrounds = 5, nthreads = 1),
    \(m, d) predict(m, dummies(d))
  ),
  parsnip = list(
    \(d) generics::fit(parsnip::multinom_reg(), fate ~ x + ward, d),
    \(m, d) setNames(predict(m, d, "prob"), levels(d$fate))
  ),
  mlr3 = list(
    \(d) {
      mlr3::lrn(
        "classif.rpart",
        predict_type = "prob"
      )$train(mlr3::as_task_classif(fate ~ x + ward, d))
    },
    \(m, d) m$predict_newdata(d)$prob
  )
)

judge_fates <- function(model, source, ...) {
  suppressMessages(transport_performance(
    model,
    source,
    source[c("x", "ward", "years")],
    adjust = ~x,
    outcome = "fate",
    estimator = "naive",
    ...
  ))
}

for (package in names(classifiers)) {
  test_that(paste(package, "is judged on its probabilities of three classes"), {
    skip_if_not_installed(package)
    withr::local_seed(1)
    model <- classifiers[[package]][[1]](draw_fates(300))
    source <- draw_fates(200)
    own <- as.matrix(classifiers[[package]][[2]](model, source))
    observed <- outer(source$fate, colnames(own), `==`)
    source$fate <- as.character(source$fate)
    expect_equal(
      coef(judge_fates(model, source, metrics = "brier"))[[1]],
      mean(rowSums((observed - own)^2)) / 2,
      tolerance = 1e-6
    )
    expect_equal(
      augment(judge_fates(
        model,
        source,
        metrics = "brier",
        event = "icu"
      ))$.prediction,
      unname(own[, "icu"]),
      tolerance = 1e-6
    )
  })
}

test_that("a model of three classes is not judged on its own rows", {
  training <- withr::with_seed(1, draw_fates(300))
  expect_error(
    judge_fates(classifiers$nnet[[1]](training), training[300:2, ]),
    class = "transportpred_error_validation"
  )
})

test_that("with no shift, metrics of several classes are yardstick's", {
  skip_if_not_installed("yardstick")
  withr::local_seed(1)
  model <- classifiers$nnet[[1]](draw_fates(300))
  source <- draw_fates(300)
  chances <- predict(model, source, "probs")
  result <- transport_performance(model, source, source)
  expect_equal(
    unname(coef(result)[1:4]),
    c(
      yardstick::brier_class_vec(source$fate, chances),
      yardstick::mn_log_loss_vec(source$fate, chances),
      yardstick::accuracy_vec(source$fate, predict(model, source)),
      yardstick::roc_auc_vec(source$fate, chances, estimator = "macro")
    )
  )
})
