#' Which models can be judged
#'
#' What [transport_performance()] and [transport_compare()] take as a model, and
#' how each is read. A model is judged on its predicted mean or, for a binary
#' outcome, on its predicted probability of the event.
#'
#' @section Classes:
#' | Package | Models | Notes |
#' |---|---|---|
#' | stats, mgcv, survey | `lm`, `glm`, `gam`, `svyglm` | Offsets are kept. |
#' | survival | `coxph`, `survreg` | They need a `horizon`. |
#' | survival | Multi-state `coxph` | Competing risks; needs an `event`. |
#' | riskRegression | `CSC()`, `FGR()` | Their own cause is the default. |
#' | rms | `lrm`, `ols`, `Glm` | They cannot have an offset. |
#' | lme4 | `lmer`, `glmer` | A new cluster gets the average effect. |
#' | glmnet | `cv.glmnet`; `glmnet` with one penalty | See Columns. |
#' | ranger, randomForest | Regression and probability forests | |
#' | gbm | Bernoulli, Poisson and continuous | Offsets are kept. |
#' | xgboost (3.1 or later) | Fits with no factors | See Columns. |
#' | nnet, rpart | `nnet`, `multinom`, `rpart` | They need a formula. |
#' | e1071 | `svm` | A classifier needs `probability = TRUE`. |
#' | caret, parsnip, workflows, mlr3 | Regressions and classifiers | |
#' | transportpred | [transport_model()], [published_model()] | |
#'
#' A fit of any other class is asked to `predict()` on the response scale. It is
#' refused if it has an offset, or if it gives one unnamed probability for an
#' outcome that is not 0/1, because that could be either class's. Pass a
#' `function(newdata)` instead, or write a [model_predict()] method.
#'
#' @section The event:
#' A bare `glm` predicts its outcome's second level, and that is the event. The
#' classifiers of other packages predict both classes, so `event` can name
#' either. Its default is the second, unless the labels read the other way
#' round, as yes/no does. `print()` says which it is. Hard classes of 0 and 1
#' have no AUC or average precision.
#'
#' A classifier of three or more classes is judged on all of them at once; see
#' [transport_performance()]. Given an `event`, it is judged on that class
#' against the rest. glmnet, xgboost, nnet, e1071, rpart, both forests, caret,
#' tidymodels and mlr3 can all give such a model.
#'
#' @section Columns:
#' Categories are matched to the model's by label, whatever their order, and a
#' label that it has never seen is an error. An older ranger forest kept no
#' labels, so give it factors with the levels that it was trained on. An
#' xgboost model that was trained on factors kept none either, nor did a
#' randomForest that was trained on text, and both are refused.
#'
#' A model that was fitted to a matrix knows only its columns' names. Each must
#' be a column of the tables, or a column's name and then one of its labels, as
#' `sexmale` and `sex_male` are. Such a model needs `outcome` and `adjust`.
#' xgboost keeps no record of a `base_margin`, so a model that was trained with
#' one must be passed as a function that supplies it.
#'
#' @section Training rows:
#' A model looks too good in the rows that it was trained on. Those rows are
#' recognised, in any order, from the predictions and outcomes that a fit has
#' kept. [transport_performance()] then refits the model by fold, or refuses.
#'
#' Some models keep too little for that: glmnet, xgboost, mlr3, forests,
#' classifying `svm`s, functions and columns; and so does any model whose
#' predictions mostly repeat. A fit too good to be true then gets a warning: an
#' AUC of 0.95 or more that is far above what the model's own risks imply, or
#' under half of a forest's out-of-bag error. Milder overfitting cannot be seen,
#' so keeping training rows out of the source is up to you.
#'
#' A `coxph` or `survreg` that was given its coefficients, with `iter.max = 0`,
#' is judged as it is and never refitted.
#'
#' @name transportpred-models
NULL
