# With no target, each measure of a censored outcome against riskRegression,
# survival and rms, on survival's real data.

skip_if_not_installed("riskRegression")
withr::local_package("survival")
withr::local_package("prodlim")

halves <- function(people) split(people, seq_len(nrow(people)) %% 2)

score <- function(risks, formula, people, times, ...) {
  scored <- riskRegression::Score(
    list(model = risks),
    formula,
    people,
    times = times,
    null.model = FALSE,
    ...
  )
  list(brier = scored$Brier$score, auc = scored$AUC$score)
}

# Deaths without progression compete with progression. The months are made
# distinct, since packages break ties between events and losses differently.
mgus <- halves(na.omit(with(
  mgus2,
  data.frame(
    age,
    sex,
    mspike,
    time = ifelse(pstat == 1, ptime, futime) + id / 1e4,
    status = ifelse(pstat == 1, 1, 2 * death)
  )
)))

competing_models <- list(
  CSC = riskRegression::CSC(Hist(time, status) ~ age + sex + mspike, mgus[[1]]),
  FGR = riskRegression::FGR(
    Hist(time, status) ~ age + mspike,
    mgus[[1]],
    cause = 1
  )
)

for (name in names(competing_models)) {
  test_that(paste("a", name, "model is judged as Score() judges it"), {
    model <- competing_models[[name]]
    times <- c(60, 120)
    table <- tidy(transport_performance(
      model,
      mgus[[2]],
      metrics = c("brier", "auc", "observed_risk"),
      horizon = times,
      censoring = ~1
    ))
    scored <- score(model, Hist(time, status) ~ 1, mgus[[2]], times, cause = 1)
    incidence <- summary(
      survfit(Surv(time, factor(status)) ~ 1, mgus[[2]]),
      times
    )
    expect_equal(
      table$estimate,
      c(scored$brier$Brier, scored$auc$AUC, incidence$pstate[, 2]),
      tolerance = 1e-6
    )
    expect_equal(
      table$std.error[1:4],
      c(scored$brier$se, scored$auc$se),
      tolerance = 0.01
    )
    expect_error(
      transport_mse(model, mgus[[1]], horizon = 60),
      class = "transportpred_error_validation"
    )
  })
}

test_that("a multi-state coxph predicts what survfit() does", {
  training <- transform(
    mgus[[1]],
    state = factor(status, 0:2, c("censor", "pcm", "death"))
  )
  model <- coxph(
    Surv(time, state) ~ age + sex + log(mspike + 1),
    training,
    id = seq_along(time),
    model = TRUE
  )
  rows <- mgus[[2]][1:5, ]
  curves <- summary(survfit(model, rows), times = 120)$pstate
  expect_equal(
    model_predict(model, rows, horizon = 120, event = "pcm"),
    curves[1, , 2],
    tolerance = 1e-6
  )
  expect_equal(
    model_predict(model, rows, horizon = 120, event = "death"),
    curves[1, , 3],
    tolerance = 1e-6
  )
  expect_error(transport_mse(model, training, horizon = 120), "event")
  expect_error(
    transport_mse(model, training, horizon = 120, event = "pcm"),
    class = "transportpred_error_validation"
  )
})

cohorts <- list(
  breast = list(
    with(
      rotterdam,
      data.frame(
        age,
        x = log1p(nodes),
        time = pmin(rtime, dtime),
        status = pmax(recur, death)
      )
    ),
    with(gbsg, data.frame(age, x = log1p(nodes), time = rfstime, status))
  ),
  liver = halves(with(
    pbc,
    data.frame(age, x = log(bili), time, status = as.integer(status == 2))
  ))
)

for (name in names(cohorts)) {
  test_that(paste("a Cox model's measures are the usual ones:", name), {
    model <- coxph(Surv(time, status) ~ age + x, cohorts[[name]][[1]], x = TRUE)
    people <- cohorts[[name]][[2]]
    times <- 1:5 * 365.25
    judge <- \(...) {
      coef(transport_performance(model, people, ..., censoring = ~1))
    }
    scored <- score(model, Surv(time, status) ~ 1, people, times)
    brier <- scored$brier$Brier
    expect_equal(
      unname(judge(metrics = c("auc", "integrated_brier"), horizon = times)),
      c(scored$auc$AUC, brier, mean((brier + c(0, brier[-5])) / 2)),
      tolerance = 1e-6
    )

    people$lp <- predict(model, people)
    uno <- concordance(
      Surv(time, status) ~ lp,
      people,
      reverse = TRUE,
      timewt = "n/G2",
      ymax = times[5]
    )
    slope <- coxph(
      Surv(pmin(time, times[5]), status * (time <= times[5])) ~ lp,
      people
    )
    expect_equal(
      unname(judge(
        metrics = c("c_index", "cox_slope", "observed_risk", "expected_risk"),
        horizon = times[5]
      )),
      unname(c(
        coef(uno),
        coef(slope),
        1 - summary(survfit(Surv(time, status) ~ 1, people), times[5])$surv,
        mean(1 - summary(survfit(model, people), times[5])$surv)
      )),
      tolerance = 1e-6
    )
  })
}

test_that("the distances of a calibration curve are those of rms's spline", {
  people <- transform(
    gbsg,
    risk = plogis(-1 + 0.6 * log1p(nodes) - pgr / 500 + age / 200)
  )
  logit <- qlogis(people$risk)
  knots <- quantile(logit, c(0.05, 0.35, 0.65, 0.95))
  curve <- rms::lrm(people$status ~ rms::rcs(logit, knots), eps = 1e-10)
  distance <- abs(predict(curve, type = "fitted") - people$risk)
  expect_equal(
    unname(coef(transport_performance(
      "risk",
      people,
      metrics = c("ici", "e50", "e90"),
      outcome = "status"
    ))),
    unname(c(mean(distance), quantile(distance, c(0.5, 0.9), type = 1))),
    tolerance = 1e-6
  )
})
