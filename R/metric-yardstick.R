# A metric set from the yardstick package.

#' @param set From `yardstick::metric_set()`.
#' @return Character: the same metrics, by their names here.
#' @noRd
yardstick_metrics <- function(set) {
  same <- c(
    roc_auc = "auc",
    average_precision = "average_precision",
    brier_class = "brier",
    mn_log_loss = "log_loss",
    accuracy = "accuracy",
    f_meas = "f1",
    detection_prevalence = "alert_rate",
    sens = "sensitivity",
    sensitivity = "sensitivity",
    recall = "sensitivity",
    spec = "specificity",
    specificity = "specificity",
    ppv = "ppv",
    precision = "ppv",
    npv = "npv",
    rmse = "rmse",
    mae = "mae",
    rsq_trad = "r_squared"
  )
  given <- names(attr(set, "metrics"))
  unknown <- without(given, names(same))
  if (length(unknown) > 0L) {
    refuse("argument", c(
      "yardstick's {.code {unknown}} {?has/have} no counterpart here.",
      i = "Choose from {.val {names(metric_registry())}}."
    ))
  }
  unname(same[given])
}
