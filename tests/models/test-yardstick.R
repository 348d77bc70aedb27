test_that("with no shift, metrics are yardstick's", {
  skip_if_not_installed("yardstick")
  withr::local_seed(1)
  people <- draw_patients(500)
  people$risk <- round(plogis(people$x), 2)
  result <- transport_performance(
    "risk",
    people,
    people,
    c("average_precision", "f1", "accuracy", "rmse", "alert_rate"),
    adjust = ~x,
    outcome = "died",
    threshold = 0.3
  )
  judge <- function(...) {
    transport_performance(
      "risk",
      people,
      people,
      yardstick::metric_set(...),
      adjust = ~x,
      outcome = "died"
    )
  }
  expect_named(
    coef(judge(
      roc_auc = yardstick::roc_auc,
      mn_log_loss = yardstick::mn_log_loss
    )),
    c("auc", "log_loss")
  )
  expect_error(judge(kap = yardstick::kap), "no counterpart")
  truth <- factor(people$died, 1:0)
  alert <- factor(as.integer(people$risk >= 0.3), 1:0)
  expect_equal(
    unname(coef(result)),
    c(
      yardstick::average_precision_vec(truth, people$risk),
      yardstick::f_meas_vec(truth, alert),
      yardstick::accuracy_vec(truth, alert),
      yardstick::rmse_vec(people$died, people$risk),
      yardstick::detection_prevalence_vec(truth, alert)
    )
  )
})
