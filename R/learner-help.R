#' Learners
#'
#' A learner fits the tailored model (`learner` in [transport_model()]), the
#' participation model ([weights_learner()]) or the outcome model
#' (`outcome_model` in [transport_performance()]). It is given the columns that
#' the formula's terms make, with categories as indicators.
#'
#' * `learner_glm()`: a generalised linear model; for a censored outcome, a Cox
#'   model. With competing risks it is a regression of the event by `horizon`,
#'   whose standard errors take the censoring weights as known.
#' * `learner_glmnet()`: the lasso, or with `alpha` under 1 the elastic net. Its
#'   penalty is tuned over a path of 50 unless `lambda` gives the values. It
#'   also takes glmnet's `nlambda`, `lambda.min.ratio`, `penalty.factor` (named
#'   by column; 1 for the rest), `standardize`, `thresh` and `maxit`.
#' * `learner_ranger()`: a random forest that draws rows by their weights. Its
#'   defaults are smoother than ranger's: `num.trees = 200`,
#'   `splitrule = "extratrees"`, `sample.fraction = 0.5`, every column as
#'   `mtry`, and the square root of the rows as `min.node.size`. It also takes
#'   `max.depth` and `num.random.splits`. It is random: use `set.seed()`.
#' * `learner_gam()`: an additive model from mgcv. Write plain terms, without
#'   `s()`: every column with 10 or more values gets a cubic spline of up to `k`
#'   knots (8 by default). It also takes mgcv's `gamma` and `select`.
#' * `learner_custom()`: your own.
#' * A model specification from parsnip, such as `parsnip::boost_tree()`, or an
#'   untrained learner from mlr3, such as `mlr3::lrn("classif.rpart")`. Give it
#'   as it is. It must take case weights, and is not tuned and takes no
#'   `family`. For a binary outcome or the participation model it must predict
#'   probabilities.
#'
#' With a censored outcome the other learners fit the event by `horizon`, under
#' censoring weights.
#'
#' Only `learner_glm()` has standard errors, and only it and glmnet have
#' coefficients.
#' Only those two and the additive model can use an offset.
#'
#' @section Tuning:
#' Every combination in `grid`, and every penalty of glmnet, is judged by
#' five-fold cross-validated squared error. For a tailored model that error is
#' weighted to the target. The folds are fixed by the rows' order, not random.
#' Wherever the model is itself cross-validated or bootstrapped, tuning is
#' repeated within each fold or replicate.
#'
#' @section Several processes or machines:
#' The folds and bootstrap replicates of every learner but the GLM run through
#' your [future::plan()], as after `future::plan("multisession")`. The same
#' `set.seed()` gives the same result on any plan. Workers need this package and
#' the learner's, and are sent the rows in use and whatever a custom learner
#' calls in your workspace, with its S3 methods; S4 methods must come from a
#' package. The GLM is compiled, and uses `threads` instead.
#'
#' @param ... Named options that are the same in every fit.
#' @param grid `NULL`, or options to tune: a named list, whose values are
#'   crossed, or a data frame with a row for each combination. At most 200.
#' @param fit A `function(x, y, weights, ...)` of a numeric matrix without an
#'   intercept, the outcome (0/1 if binary), positive weights with mean 1, and
#'   any options. If it has an argument `family`, it is given the family object.
#'   It must use the weights, or nothing is tailored. A fit keeps a copy of both
#'   functions and of whatever they use in your workspace.
#' @param predict A `function(object, x)` of what `fit` returned and such a
#'   matrix. It gives each row's expected outcome.
#' @return An object of class `transport_learner`.
#' @examples
#' set.seed(1)
#' x <- runif(600, 0, 10)
#' people <- data.frame(x, y = 1 + x + x^2 / 2 + rnorm(600, sd = x))
#' in_source <- runif(600) < plogis(1.5 - 0.3 * x)
#'
#' spline <- learner_custom(
#'   fit = function(x, y, weights, df) smooth.spline(x, y, weights, df = df),
#'   predict = function(object, x) predict(object, x[, 1])$y,
#'   grid = list(df = c(2, 4, 12))
#' )
#' transport_model(y ~ x, people[in_source, ], people[!in_source, ],
#'   learner = spline
#' )
#' @name learners
NULL
