# Every class of model that has a method. Each entry fits one to a table, and
# gives its own package's prediction of the mean, or of the class "yes".

draw_patients <- function(n, wards = c("icu", "day", "main")) {
  people <- data.frame(
    x = rnorm(n),
    ward = factor(sample(wards, n, TRUE), c("icu", "day", "main")),
    years = runif(n, 1, 5),
    site = sample(letters[1:8], n, TRUE)
  )
  signal <- people$x + 1.5 * (people$ward == "main") - 0.5
  people$y <- signal + rnorm(n)
  people$died <- rbinom(n, 1, plogis(signal))
  people$status <- factor(c("no", "yes")[people$died + 1])
  people$visits <- rpois(n, people$years * exp(signal / 3))
  people
}

dummies <- function(d) model.matrix(~ x + ward, d)[, -1]

# The chance of "yes", from that of a factor's second level.
yes <- function(p, d) if (levels(d$status)[2] == "yes") c(p) else 1 - c(p)

entry <- function(package, outcome, fit, predict, own_rows = TRUE) {
  as.list(environment())
}

model_classes <- list(
  svyglm = entry(
    "survey",
    "visits",
    \(d) {
      survey::svyglm(
        visits ~ x + ward + offset(log(years)),
        survey::svydesign(~1, weights = ~years, data = d),
        family = quasipoisson()
      )
    },
    \(m, d) d$years * exp(c(cbind(1, dummies(d)) %*% coef(m)))
  ),
  lrm = entry(
    "rms",
    "status",
    \(d) rms::lrm(status ~ rms::rcs(x, 3) + ward, d),
    \(m, d) yes(predict(m, d, type = "fitted"), d)
  ),
  ols = entry("rms", "y", \(d) rms::ols(y ~ x * ward, d), predict),
  glmer = entry(
    "lme4",
    "visits",
    \(d) {
      lme4::glmer(
        visits ~ x + ward + (1 | site),
        d,
        poisson,
        offset = log(years)
      )
    },
    \(m, d) {
      d$years *
        exp(
          c(cbind(1, dummies(d)) %*% lme4::fixef(m)) +
            lme4::ranef(m)$site[d$site, 1]
        )
    }
  ),
  glmer_binary = entry(
    "lme4",
    "status",
    \(d) lme4::glmer(status ~ x + ward + (1 | site), d, binomial),
    \(m, d) yes(predict(m, d, type = "response"), d)
  ),
  glmnet = entry(
    "glmnet",
    "status",
    \(d) {
      glmnet::cv.glmnet(dummies(d), d$status, family = "binomial", nfolds = 3)
    },
    \(m, d) yes(predict(m, dummies(d), type = "response"), d),
    own_rows = FALSE
  ),
  ranger = entry(
    "ranger",
    "status",
    \(d) {
      ranger::ranger(
        status ~ x + ward + years,
        d,
        50,
        probability = TRUE,
        min.node.size = 1,
        respect.unordered.factors = "order",
        mtry = 3
      )
    },
    \(m, d) predict(m, d)$predictions[, "yes"]
  ),
  forest = entry(
    "randomForest",
    "status",
    \(d) {
      randomForest::randomForest(
        status ~ x + ward + years,
        d,
        ntree = 50,
        mtry = 3
      )
    },
    \(m, d) predict(m, d, "prob")[, "yes"]
  ),
  forest_mean = entry(
    "randomForest",
    "y",
    \(d) randomForest::randomForest(d[c("x", "ward")], d$y, ntree = 50),
    predict
  ),
  gbm = entry(
    "gbm",
    "visits",
    \(d) {
      gbm::gbm(
        visits ~ x + ward + offset(log(years)),
        "poisson",
        d,
        n.trees = 60,
        interaction.depth = 4
      )
    },
    \(m, d) d$years * exp(suppressWarnings(predict(m, d, 60)))
  ),
  xgboost = entry(
    "xgboost",
    "status",
    \(d) {
      xgboost::xgboost(
        cbind(dummies(d), years = d$years),
        d$status,
        nrounds = 80,
        nthreads = 1
      )
    },
    \(m, d) yes(predict(m, cbind(dummies(d), years = d$years)), d)
  ),
  xgb_train = entry(
    "xgboost",
    "died",
    \(d) {
      xgboost::xgb.train(
        list(objective = "binary:logistic", nthread = 1),
        xgboost::xgb.DMatrix(dummies(d), d$died),
        5
      )
    },
    \(m, d) predict(m, dummies(d)),
    own_rows = FALSE
  ),
  nnet = entry(
    "nnet",
    "status",
    \(d) nnet::nnet(status ~ x + ward, d, size = 2, decay = 0.1, trace = FALSE),
    \(m, d) yes(predict(m, d), d)
  ),
  multinom = entry(
    "nnet",
    "status",
    \(d) nnet::multinom(status ~ x + ward, d, trace = FALSE),
    \(m, d) yes(predict(m, d, "probs"), d)
  ),
  svm = entry(
    "e1071",
    "status",
    \(d) e1071::svm(status ~ x + ward, d, probability = TRUE),
    \(m, d) attr(predict(m, d, probability = TRUE), "probabilities")[, "yes"],
    own_rows = FALSE
  ),
  svm_mean = entry(
    "e1071",
    "y",
    \(d) e1071::svm(y ~ x + log(years) + ward, d),
    predict
  ),
  rpart = entry(
    "rpart",
    "status",
    \(d) rpart::rpart(status ~ x + ward, d),
    \(m, d) predict(m, d)[, "yes"],
    own_rows = FALSE
  ),
  caret = entry(
    "caret",
    "status",
    \(d) {
      caret::train(
        status ~ x + ward,
        d,
        method = "glm",
        trControl = caret::trainControl("none")
      )
    },
    \(m, d) predict(m, d, "prob")$yes
  ),
  caret_columns = entry(
    "caret",
    "y",
    \(d) {
      caret::train(
        d[c("years", "x")],
        d$y,
        method = "glmnet",
        trControl = caret::trainControl("none"),
        tuneGrid = data.frame(alpha = 1, lambda = 0.01)
      )
    },
    \(m, d) predict(m, d[c("years", "x")])
  ),
  gbm_stopped = entry(
    "gbm",
    "died",
    \(d) {
      gbm::gbm(
        died ~ x + ward + years,
        "bernoulli",
        d,
        n.trees = 80,
        interaction.depth = 4,
        train.fraction = 0.8
      )
    },
    \(m, d) suppressMessages(predict(m, d, type = "response"))
  ),
  parsnip_glm = entry(
    "parsnip",
    "status",
    \(d) generics::fit(parsnip::logistic_reg(), status ~ x + ward, d),
    \(m, d) predict(m, d, "prob")$.pred_yes
  ),
  parsnip = entry(
    "parsnip",
    "status",
    \(d) {
      generics::fit(
        parsnip::logistic_reg(penalty = 0.01, engine = "glmnet"),
        status ~ x + ward,
        d
      )
    },
    \(m, d) predict(m, d, "prob")$.pred_yes,
    own_rows = FALSE
  ),
  workflow = entry(
    "workflows",
    "status",
    function(d) {
      recipe <- recipes::recipe(
        status ~ x + ward + id,
        cbind(d, id = seq_len(nrow(d)))
      ) |>
        recipes::update_role("id", new_role = "id") |>
        recipes::step_impute_mean("x") |>
        recipes::step_other("ward")
      generics::fit(
        workflows::workflow(recipe, parsnip::logistic_reg()),
        cbind(d, id = seq_len(nrow(d)))
      )
    },
    \(m, d) predict(m, cbind(d, id = 1L), "prob")$.pred_yes
  ),
  mlr3 = entry(
    "mlr3",
    "status",
    \(d) {
      mlr3::lrn(
        "classif.rpart",
        predict_type = "prob"
      )$train(mlr3::as_task_classif(status ~ x + ward, d))
    },
    \(m, d) m$predict_newdata(d)$prob[, "yes"],
    own_rows = FALSE
  )
)
