#' Estimate a model's performance in the target
#'
#' Estimates how well a model predicts in the target population, from outcomes
#' seen only in the source. `transport_mse()` is the case `metrics = "mse"`: the
#' mean squared error, which for a binary outcome is the Brier score.
#'
#' The estimates hold if, given the covariates in `adjust`, the outcome has the
#' same distribution in both populations, and the source covers the target; see
#' [transportpred-overlap]. Only the second is checked, unless the source has
#' several sites or the target some outcomes; see [transport_data()].
#'
#' @section Metrics:
#' | Name | Meaning |
#' |---|---|
#' | `"mse"`, `"brier"` | Mean squared error. |
#' | `"rmse"` | Its square root. |
#' | `"mae"` | Mean absolute error. |
#' | `"log_loss"` | Mean negative log likelihood of a binary outcome. |
#' | `"r_squared"`, `"scaled_brier"` | 1 - MSE / variance of the outcome. |
#' | `"auc"` | Area under the ROC curve; ties count half. Never flipped. |
#' | `"average_precision"` | Mean PPV at each event's own prediction. |
#' | `"calibration_intercept"` | Intercept with the slope fixed at 1; best 0. |
#' | `"calibration_slope"` | Slope of the outcome on the prediction; best 1. |
#' | `"oe_ratio"` | Mean outcome over mean prediction; best 1. |
#' | `"observed_risk"`, `"expected_risk"` | The two sides of that ratio. |
#' | `"ici"` | Mean distance of the calibration curve from the predictions. |
#' | `"e50"`, `"e90"` | The median and the 90th centile of that distance. |
#' | `"c_index"`, `"cox_slope"`, `"integrated_brier"` | See Censored outcomes. |
#' | `"sensitivity"`, `"specificity"`, `"ppv"`, `"npv"` | At each `threshold`. |
#' | `"net_benefit"` | Gain from acting on the positives; see below. |
#' | `"accuracy"` | Share of people on the right side of the `threshold`. |
#' | `"f1"` | Harmonic mean of sensitivity and PPV. |
#' | `"alert_rate"` | Share of people at or above the `threshold`. |
#'
#' Net benefit is the share of people who are true positives, less the share who
#' are false positives multiplied by the odds of the threshold.
#'
#' Calibration is by logistic regression on the logit of the prediction for a
#' binary outcome, and by least squares otherwise. A risk of exactly 0 or 1 is
#' taken to be rounded, and is moved halfway to the source's nearest other risk.
#' A prediction that differs from a threshold only by round-off counts as equal
#' to it, and so does a time that differs so from the horizon. For curves, see
#' [transport_curve()].
#'
#' The ICI (integrated calibration index), E50 and E90 use the spline of
#' [transport_curve()]. Noise alone keeps them above 0, so they are too high for
#' a well calibrated model in a small sample. Their lower limits allow for that.
#'
#' @section No target:
#' With no `target`, the result is the ordinary validation in the source, and
#' the other functions follow suit. `adjust` is then not needed.
#'
#' @section Three or more classes:
#' The model must give a column of probabilities named for each class. The
#' metrics are then `"log_loss"`; `"brier"`, which is half the sum of the
#' classes' squared errors; `"accuracy"`, the share of people whose likeliest
#' class is their own; and `"auc"`, which gives each class's AUC against the
#' rest and the mean of those. The outcome model is a logistic regression for
#' each class. For any other metric, a curve or a tilt, name one class as
#' `event`.
#'
#' @section What the weights balance:
#' The weights balance the terms of `adjust`, any predictor of the model that
#' those leave out, and the predictions themselves. The predictions matter
#' because every metric depends on them, and they can shift between the
#' populations through columns or curves that `adjust` lacks. They are added
#' on the logit scale for a binary outcome, and only if they do not already
#' follow from the terms, as a regression's own predictions do. Discrete and
#' given weights never include them. The overlap check reads them in any case,
#' and `print()` says what was balanced.
#'
#' A function does not name its predictors, so they are found by hiding columns
#' from it. One that cannot be a covariate is left out of the weights and
#' named in the print: an identifier, a date, a column with missing values, or
#' one whose values in the target the source lacks, which also gets a warning.
#' All are left out if there are under 20 rows for each, or if together they
#' tell the tables apart.
#'
#' @section Subgroups:
#' With `by`, each subgroup is weighted, checked and modelled on its own rows,
#' so its results are those of an analysis of it alone. A model is still
#' cross-validated on all the rows. A subgroup that cannot be analysed, as when
#' its source lacks a level that its target has, gets `NA` and a warning with
#' the reason. A [target_summary()] describes only the whole target, so its
#' subgroups share the whole's weights.
#'
#' The print gives each subgroup's gap from the first, with an interval. For
#' another reference use `tidy(result, gaps = "name")`.
#'
#' @section Estimators:
#' Let \eqn{L} be the loss, \eqn{w} the weight from [transport_weights()], and
#' \eqn{h} the outcome model's expected loss given the covariates.
#'
#' * `"weighting"` is the weighted source mean of \eqn{L}. It needs the
#'   participation model to be right.
#' * `"outcome"` is the target mean of \eqn{h}. It needs the outcome model to be
#'   right.
#' * `"doubly_robust"` adds to that the weighted source mean of \eqn{L - h}. It
#'   needs either model to be right. With the default outcome model, its weights
#'   are capped at their mean times the fourth root of the source's size, so
#'   that no one row decides it. The print says when that happens.
#' * `"model_based"` trusts the judged model. A binary outcome is taken to occur
#'   with the predicted risk. Any other is the prediction plus one of the
#'   source's residuals, scaled as a Poisson or Gamma model says. It is wrong
#'   whenever the model is miscalibrated or its residuals vary otherwise, and
#'   cannot estimate calibration.
#' * `"naive"` is the source's own mean of \eqn{L}, with its sampling weights if
#'   it has any. It is shown for comparison.
#' * `"labelled"` uses the target's own labels (see [transport_data()]). It is
#'   doubly robust within the target: labelled rows are weighted by the inverse
#'   of their probabilities, and \eqn{h} is the source's outcome model,
#'   recalibrated to the labels. With under 30 labels the source is not used.
#'
#' Other metrics are computed from the joint distribution of prediction and
#' outcome that each estimator implies. The doubly robust AUC is thus the AUC of
#' that distribution, not a sum of three pairwise statistics.
#'
#' A doubly robust estimate can fall outside a metric's range. It is then shown
#' at the limit with a warning, and `summary()` gives the raw value.
#'
#' @section The outcome model:
#' For a binary outcome it is a logistic regression of the outcome, which gives
#' the expectation of any loss. Its default terms are those of `adjust` and the
#' logit of the prediction.
#'
#' Otherwise it is a log-link quasi-Poisson regression of the loss (linear, for
#' a loss that can be negative). Its default terms are those of `adjust`, the
#' prediction, and natural splines of the prediction and of each continuous
#' covariate. Splines have up to 7 knots: fewer or none where there are many
#' covariates, or under 20 source rows a coefficient.
#' The default never predicts more than its largest fitted value in the source.
#'
#' **A shift that the terms miss.** The populations may differ in the shape of a
#' covariate, or in how two go together. The default outcome model then gets
#' that curve or interaction, which the print lists as added terms. These are
#' chosen from the covariates alone, by score tests in a logistic model of being
#' in the source, at an overall level of 5%. There are at most 20 such columns,
#' one for every 40 source rows and one for every 10 events. The weights are not
#' changed.
#'
#' A formula as `outcome_model` is used exactly as given, with no such terms,
#' no cap on the weights and no allowance for leverage (see Intervals).
#'
#' If the target has no predictions, the loss is regressed on the covariates
#' alone, for a binary outcome too. Cross-validated predictions are a term only
#' if they add more to `adjust` than the noise of refitting does, because that
#' noise would give the outcomes away.
#'
#' A [learner][learners] as `outcome_model` is cross-fitted in five random
#' folds. A GLM or glmnet is given the default terms, and any other learner the
#' terms of `adjust` and the prediction. The doubly robust interval then takes
#' it as fixed, the `"outcome"` estimator gets none, and the bootstrap is
#' refused.
#'
#' @section Censored outcomes:
#' A `Surv(time, status)` outcome is judged as the binary outcome "event by
#' `horizon`", so every metric and curve of a risk applies; the AUC is the
#' cumulative/dynamic one. A function or column must give that risk, not
#' survival. Source rows whose outcome is known are weighted by the inverse of
#' their chance of staying in follow-up, in every estimator, the naive one
#' included. That chance comes from a Cox model of censoring before the horizon,
#' which must be right, and intervals allow for fitting it. An event precedes a
#' loss at the same time, so someone censored at the horizon is a non-event.
#'
#' The expected events of the O:E ratio come from everyone's predictions, lost
#' or not. Net benefit gives the people who test positive a baseline hazard of
#' loss of their own. So with no shift and `censoring = ~ 1`, both equal their
#' usual Kaplan-Meier estimates.
#'
#' **Competing risks.** Write the status as a factor whose first level is
#' censoring, as in `Surv(time, factor(status))`, and name the `event`. Someone
#' who has another event first is a known non-event. The observed risk is then
#' the Aalen-Johansen estimate.
#'
#' **Late entry.** With `Surv(entry, time, status)`, rows are also weighted by
#' the inverse of their chance of having entered in time to be seen. Risks are
#' from time 0. The terms of `censoring` rank the rows by how late they tend to
#' enter, and the chance is estimated within groups of like rank. Given that
#' rank, entry must say nothing of the outcome. People are taken to be lost to
#' follow-up only after they enter.
#'
#' **Several horizons** give a row for each, and `$horizons` has each one's own
#' result. A function must then take `horizon` as an argument. With five or
#' more, `"integrated_brier"` is the mean of the Brier score from time 0 to the
#' last, by the trapezoid rule.
#'
#' **The order of events.** `"c_index"` is the chance that, of two people, the
#' one who has the event first and by the horizon has the higher risk.
#' `"cox_slope"` is the coefficient of the predicted risk's complementary
#' log-log in a Cox model that stops at the horizon; its best value is 1. With
#' `censoring = ~ 1` they are Uno's C and the usual Cox slope. Otherwise, and
#' with competing risks or late entry, they use the rows whose outcome is known,
#' with their censoring weights; a competing event then stays at risk. No
#' outcome model gives that order, so asking for either makes weighting the
#' default estimator.
#'
#' A stratified `coxph` must be fitted with `model = TRUE`. A model with an
#' offset, a frailty, a time-varying term or a scale by stratum must be given as
#' a function. A horizon beyond follow-up is an error, and so is interval
#' censoring. It is a warning if over 2% of the source had under a 5% chance of
#' being followed that long.
#'
#' @section A model and its own rows:
#' A model's error in its training rows is too low. A [transport_model()], `lm`,
#' `glm` or unstratified `coxph` that is found to have been trained on source
#' rows is therefore refitted, as `validation` says:
#'
#' * `"cv"` refits the weights and tunes and fits the model without each fold,
#'   and estimates once from the pooled out-of-fold predictions. This judges the
#'   procedure, not the one fitted model. Folds are random: use `set.seed()`.
#'   A row that is in both tables is held out of both at once. Pooling would
#'   bias the AUC, the ROC curve and the calibration slope, so for those each
#'   prediction is first set against its own model's predictions in the target.
#'   The `"outcome"` estimator has the source's mean held-out residual added,
#'   since its model has seen the same outcomes as the judged one.
#' * `"split"` fits weights and model in a random half of each sample, and
#'   judges that model in the other half, with new weights.
#' * `"apparent"` judges the model on its training rows.
#' * `"optimism"` adds to that the mean, over `replicates` bootstrap refits, of
#'   the estimate in the original rows less that in the resampled ones. The
#'   standard error is the apparent one. Forests and custom learners are
#'   refused.
#'
#' Other models that are recognised as trained on the source are an error unless
#' `validation = "apparent"`. See [transportpred-models] for which can be
#' recognised.
#'
#' @section Intervals:
#' `"influence"` gives the sandwich standard error, allowing for the fitted
#' participation and outcome models. For a cross-validated model it adds the
#' covariance between folds, which is measured by 15 more fits, each without
#' one or two fifths of the rows. `"bootstrap"` resamples rows or clusters (each
#' sample separately, a cohort as a whole) and refits everything, including a
#' cross-validated model; the standard error is the standard deviation of the
#' replicates.
#'
#' An outcome model with curves follows its own rows, so their residuals are too
#' small. The sandwich therefore allows for each row's leverage in the default
#' model, if the outcome is not binary or terms were added for the shift.
#'
#' A proportion, such as a sensitivity, gets a score interval. With equal
#' weights that is Wilson's interval, at 0 and at 1 too; uneven weights widen
#' it. With only a dozen or so effective cases it is still a little narrow.
#'
#' Any other metric gets a t interval on the scale where it is unbounded: log
#' for a loss, logit for the AUC and the Brier score, and the log of one less R
#' squared. Its degrees of freedom are \eqn{(\sum U^2)^2 / \sum U^4} for
#' influence values \eqn{U}, so
#' it widens when a few rows carry the variance. The interval of an AUC or a
#' Brier score is never wider than a proportion's would be.
#'
#' A sample can miss the rare large errors of a continuous outcome. So the upper
#' limit of its loss is moved further out: a distance \eqn{r} from the estimate,
#' on the log scale, becomes \eqn{r + r \min(r, 1/2)}.
#'
#' No interval is given if the effective sample size is under 3; nor, except
#' for a proportion, if a rare outcome has fewer than 5 events.
#'
#' @inheritParams transport_weights
#' @param model One of:
#'   * a [transport_model()], which brings its own tables unless others are
#'     given;
#'   * a [published_model()], or a fit of a class in [transportpred-models];
#'   * a `function(newdata)` that gives a prediction for each row, on the
#'     outcome's scale, and is also given the `horizon` if it has that argument;
#'   * the name of a column of predictions. The target need not have it.
#' @param metrics Strings (see Metrics), a [metric_loss()], or a list of both;
#'   or a `metric_set()` from yardstick.
#'   The default for a binary outcome is the Brier score, R squared, log loss,
#'   AUC and the three calibration metrics; with a `threshold`, also
#'   sensitivity, specificity, PPV, NPV and net benefit. Otherwise it is MSE,
#'   MAE, R squared and the calibration intercept and slope.
#' @param ... For `transport_mse()`, the named arguments of
#'   `transport_performance()`. Otherwise must be empty.
#' @param adjust A one-sided formula: the terms of the participation model. The
#'   default is the model's own terms, or a `transport_model`'s `adjust`. A
#'   predictor that it leaves out and the target has is added as a main effect.
#'   For a function or a column it is required.
#' @param balance_prediction Flag: whether the weights also balance the
#'   predictions, and the columns that a function reads. Use `FALSE` for the
#'   weights of `adjust` exactly, as in the reference.
#' @param outcome Where the model does not tell: the name of the source's
#'   outcome column, or a one-sided formula such as `~ Surv(time, status)`.
#' @param horizon Up to 50 numbers: for a censored outcome, the times by which
#'   risk is predicted. The default is a `transport_model`'s own.
#' @param censoring A one-sided formula or `NULL`: the terms of the censoring
#'   model. The default is `adjust` and the model's predictors, and `~ 1` is
#'   Kaplan-Meier.
#' @param event One value of the outcome, or `NULL`: the event. Not needed for
#'   0/1 or logical outcomes, nor where the model knows its classes; see
#'   [transportpred-models].
#' @param threshold Probabilities, or `NULL`: a prediction at or above each is
#'   positive. Or a rule that chooses them: [top_share()] or
#'   [required_sensitivity()].
#' @param by A one-sided formula of categories, or `NULL`. Each of their
#'   combinations is a subgroup of the target, reported after the `overall`
#'   value; see Subgroups. Its covariates are added to `adjust`.
#' @param estimator Strings: see Estimators. The first is the headline. The
#'   default is doubly robust, weighting and naive; without the first if a
#'   metric needs predictions in the target and it has none. With labels it is
#'   labelled, doubly robust and naive.
#' @param normalize Flag: divide the weighted sum by the sum of the weights.
#'   `FALSE` divides by the target's size, which with `"weighting"` is equation
#'   3 of the reference.
#' @param outcome_model A one-sided formula, used exactly as given; a
#'   [learner][learners]; or `NULL` for the default.
#' @param method As in [transport_weights()]. The default is `"logistic"`, or a
#'   `transport_model`'s own.
#' @param validation String: `"cv"`, `"split"`, `"apparent"` or `"optimism"`.
#' @param folds Whole number: the folds for `"cv"`.
#' @param inference String: `"influence"`, `"bootstrap"` or `"none"`.
#' @param replicates Whole number: the bootstrap's replicates.
#' @param level Number: the confidence level.
#' @return An object of class `transport_performance`; see
#'   [transport_performance-methods].
#' @inherit transport_model references
#' @examples
#' set.seed(1)
#' draw <- function(n, mean_age) {
#'   age <- rnorm(n, mean_age, 10)
#'   data.frame(age, died = rbinom(n, 1, plogis(-7 + 0.09 * age)))
#' }
#' published <- glm(died ~ age, binomial, draw(500, 55))
#' cohort <- draw(1000, 55)
#' clinic <- draw(1000, 61)["age"]
#'
#' transport_mse(published, cohort, clinic)
#' transport_performance(published, cohort, clinic, threshold = 0.2)
#' transport_performance(published, cohort, clinic, "auc", by = ~ I(age > 60))
#'
#' # A risk score given as a function
#' score <- function(newdata) plogis(-6.5 + 0.08 * newdata$age)
#' transport_mse(score, cohort, clinic,
#'   adjust = ~age, outcome = "died", inference = "bootstrap", replicates = 200
#' )
#' @export
transport_performance <- function(
  model,
  source = NULL,
  target = NULL,
  metrics = NULL,
  ...,
  data = NULL,
  adjust = NULL,
  balance_prediction = TRUE,
  outcome = NULL,
  event = NULL,
  threshold = NULL,
  by = NULL,
  horizon = NULL,
  censoring = NULL,
  estimator = NULL,
  normalize = TRUE,
  outcome_model = NULL,
  method = NULL,
  validation = "cv",
  folds = 10L,
  inference = "influence",
  replicates = 1000L,
  level = 0.95,
  restrict = FALSE,
  trim = NULL,
  na_action = "fail",
  pool_levels = NULL,
  threads = 2L
) {
  check_dots(...)
  if (missing(model)) {
    refuse_argument("model", "given")
  }
  fits <- tailored_fits(list(model))
  settings <- performance_settings(environment(), fits)
  data <- evaluation_data(widest_fit(fits), source, target, data)
  run_models(list(model), data, settings, function(judged) {
    pool_performances(lapply(judged, function(x) x[[1L]]$result))
  })
}

#' @rdname transport_performance
#' @export
transport_mse <- function(model, source = NULL, target = NULL, ...) {
  if ("metrics" %in% ...names()) {
    refuse("argument", "For {.arg metrics}, use {.fn transport_performance}.")
  }
  transport_performance(model, source, target, "mse", ...)
}
