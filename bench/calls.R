# Times every verb, outcome, estimator and interval through the public calls, on
# one thread, and prints a Markdown table. Linux only.
#
#   Rscript bench/calls.R [REGEX]
library(transportpred)
source("bench/measure.R")
source("bench/tables.R")

weigh <- function(s, ...) {
  transport_weights(s$source, s$target, s$terms, ..., threads = 1)
}

tailor <- function(s) {
  transport_model(update(s$terms, died ~ .), s$source, s$target, threads = 1)
}

#' @param code A call, of a study `s` and of its default `result`.
#' @param limit The most units that it should take, if there is such an aim.
#' @param largest The largest source that it is tried with.
call_of <- function(code, limit = NA, largest = Inf) {
  list(code = substitute(code), limit = limit, largest = largest)
}

calls <- list(
  `Weights` = call_of(weigh(s), 0.15),
  `Entropy weights` = call_of(weigh(s, method = "entropy")),
  `Nearest-neighbour weights` = call_of(weigh(s, method = "nearest")),
  `Kernel weights` = call_of(weigh(s, method = "kernel"), 10, 20000),
  `Binary outcome` = call_of(judge(s), 0.7),
  `Continuous outcome` = call_of(judge(s, model = "continuous"), 0.7),
  `Censored outcome` = call_of(judge(s, horizon = 3, model = "censored"), 1.2),
  `Weighting alone` = call_of(judge(s, estimator = "weighting")),
  `Outcome model alone` = call_of(judge(s, estimator = "outcome")),
  `Model-based` = call_of(judge(s, "brier", estimator = "model_based")),
  `No intervals` = call_of(judge(s, inference = "none")),
  `20 bootstrap replicates` = call_of(
    judge(s, inference = "bootstrap", replicates = 20)
  ),
  `9 thresholds` = call_of(judge(s, threshold = steps(9)), 1),
  `99 thresholds` = call_of(judge(s, threshold = steps(99)), 1.5),
  `12 subgroups` = call_of(judge(s, by = ~site, restrict = TRUE), 2),
  `50 subgroups` = call_of(groups(s, 50), 3),
  `ROC curve` = call_of(transport_curve(result, threads = 1), 1),
  `Calibration curve` = call_of(
    transport_curve(result, "calibration", threads = 1),
    1
  ),
  `Decision curve` = call_of(
    transport_curve(result, "decision", threads = 1),
    1
  ),
  `Tilt` = call_of(transport_tilt(result, threads = 1), 1),
  `Modifiers` = call_of(transport_modifiers(result, threads = 1)),
  `Rows to label` = call_of(transport_sample(result, n = 200, threads = 1)),
  `Report, less pandoc` = call_of(
    transport_report(result, tempfile(fileext = ".html"), threads = 1),
    6
  ),
  `Tailored model` = call_of(tailor(s)),
  `Tailored model, and its error` = call_of(transport_mse(
    tailor(s),
    threads = 1
  )),
  `Recalibration` = call_of(
    transport_recalibrate(s$binary, s$source, s$target, threads = 1)
  ),
  `Two models compared` = call_of(transport_compare(
    list(s$binary, \(rows) plogis(rows$age / 15 - 5)),
    s$source,
    s$target,
    adjust = s$terms,
    threads = 1
  )),
  `Diagnostic test` = call_of(transport_accuracy(
    I(pressure > 140) ~ died,
    s$source,
    s$target[names(s$target) != "pressure"],
    adjust = ~ age + sex + stage + site,
    sampling = "cohort",
    threads = 1
  )),
  `12 sites left out` = call_of(
    transport_performance(
      s$binary,
      transport_data(s$source, s$target, site = "site"),
      adjust = ~ age + bmi + sex + stage,
      threads = 1
    ),
    largest = 20000
  ),
  `50 periods` = call_of(
    transport_monitor(s$binary, s$source, s$target, ~ward, threads = 1),
    largest = 20000
  )
)

# A call that is refused has no time. A short one is repeated.
cost <- function(code, s, result = NULL) {
  run <- function() {
    suppressMessages(eval(code, list(s = s, result = result), globalenv()))
    NULL
  }
  small <- nrow(s$source) <= 20000
  measured <- tryCatch(
    measure(run, if (small) 3 else 0),
    error = function(problem) {
      message(conditionMessage(problem))
      list(seconds = NA, memory = NA)
    }
  )
  c(measured$seconds, measured$memory)
}

costs_at <- function(rows, calls) {
  set.seed(1)
  s <- ordinary_study(rows)
  result <- suppressWarnings(judge(s))
  each <- function(call) {
    if (rows > call$largest) c(NA, NA) else cost(call$code, s, result)
  }
  rbind(unit = cost(quote(s$unit()), s), t(vapply(calls, each, numeric(2))))
}

shown <- function(x, digits = 2) {
  ifelse(is.na(x), "", format(signif(x, digits), big.mark = ",", trim = TRUE))
}

chosen <- calls[grep(c(commandArgs(TRUE), "")[1], names(calls))]
costs <- lapply(c(500, 20000, 166667), costs_at, chosen)
units <- costs[[2]][, 1] / costs[[2]][1, 1]
limits <- c(NA, vapply(chosen, `[[`, 0, "limit"))
names <- c("`glm()`, the unit", names(chosen))
print_row(c(
  "Call",
  "Units",
  "Aim",
  paste("Seconds, MB:", c("3,000 rows", "120,000", "a million"))
))
print_row(rep("---", 6))
for (j in order(-units / limits, -units)) {
  sizes <- vapply(
    costs,
    function(x) {
      if (is.na(x[j, 1])) "" else paste0(shown(x[j, 1]), ", ", round(x[j, 2]))
    },
    ""
  )
  print_row(c(names[j], shown(units[j]), shown(limits[j]), sizes))
}
