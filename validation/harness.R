# Runs scenarios with a known truth, and summarises bias, RMSE and coverage.
#
# A scenario is a function of no arguments that simulates one study and returns
# a data frame with columns quantity, estimator, estimate, conf.low, conf.high
# and truth. Run i starts from set.seed(i), so results do not depend on the
# number of cores. Its attribute "prepare", if any, is called once beforehand.

#' The rows that a scenario returns, from a result or its table
#' @param truth Numbers, named by metric.
against <- function(result, truth) {
  table <- if (is.data.frame(result)) result else tidy(result)
  data.frame(
    quantity = table$metric,
    table[c("estimator", "estimate", "conf.low", "conf.high")],
    truth = unname(truth[table$metric])
  )
}

#' The rows that a scenario returns for quantities that have no interval
#' @param values Numbers or flags, named by estimator.
figures <- function(quantity, values, truth = 0) {
  data.frame(
    quantity,
    estimator = names(values),
    estimate = as.double(values),
    conf.low = NA_real_,
    conf.high = NA_real_,
    truth
  )
}

# An overlap warning or a refusal is an alarm. Any other error stops the study.
run_once <- function(run, scenario) {
  set.seed(run)
  alarm <- FALSE
  rows <- withCallingHandlers(
    tryCatch(
      scenario(),
      transportpred_error_support = function(refusal) NULL,
      transportpred_error_weights = function(refusal) NULL
    ),
    transportpred_warning = function(warning) {
      alarm <<- alarm || inherits(warning, "transportpred_warning_overlap")
      invokeRestart("muffleWarning")
    },
    transportpred_message = function(message) invokeRestart("muffleMessage")
  )
  if (!is.null(rows)) cbind(rows, alarm = alarm)
}

# Runs with no estimate are counted as unavailable and left out; an estimate
# with no interval does not cover.
summarise_runs <- function(rows, runs) {
  refused <- runs - nrow(rows)
  rows <- rows[!is.na(rows$estimate) & !is.na(rows$truth), ]
  error <- rows$estimate - rows$truth
  covered <- (rows$conf.low <= rows$truth & rows$truth <= rows$conf.high) %in%
    TRUE
  data.frame(
    quantity = rows$quantity[1],
    estimator = rows$estimator[1],
    runs = as.integer(runs),
    unavailable = as.integer(runs - nrow(rows)),
    truth = mean(rows$truth),
    mean = mean(rows$estimate),
    bias = mean(error),
    bias_se = sd(error) / sqrt(nrow(rows)),
    rmse = sqrt(mean(error^2)),
    coverage = 100 * mean(covered),
    width = mean(rows$conf.high - rows$conf.low, na.rm = TRUE),
    interval = 100 * mean(!is.na(rows$conf.low)),
    coverage_given = 100 * mean(covered[!is.na(rows$conf.low)]),
    alarm = 100 * (sum(rows$alarm) + refused) / runs,
    silent_miss = 100 * sum(!covered & !rows$alarm) / runs
  )
}

#' @return A data frame with a row for each quantity and estimator.
run_scenario <- function(scenario, runs) {
  runs <- min(runs, attr(scenario, "most_runs"))
  if (!is.null(attr(scenario, "prepare"))) {
    attr(scenario, "prepare")()
  }
  results <- parallel::mclapply(seq_len(runs), run_once, scenario)
  failed <- Filter(function(result) inherits(result, "try-error"), results)
  if (length(failed) > 0) {
    stop(attr(failed[[1]], "condition"))
  }
  rows <- do.call(rbind, results)
  if (is.null(rows)) {
    message("  refused in every run")
    return(NULL)
  }
  cell <- paste(rows$quantity, rows$estimator)
  cells <- split(rows, factor(cell, unique(cell)))
  summary <- do.call(rbind, lapply(cells, summarise_runs, runs))
  weighting <- summary[summary$estimator == "weighting", ]
  summary$rmse_ratio <- summary$rmse /
    weighting$rmse[match(summary$quantity, weighting$quantity)]
  summary
}

#' @param scenarios A named list of scenarios.
run_study <- function(scenarios, runs) {
  do.call(
    rbind,
    unname(Map(
      function(name, scenario) {
        message(name)
        summary <- run_scenario(scenario, runs)
        if (!is.null(summary)) cbind(scenario = name, summary)
      },
      names(scenarios),
      scenarios
    ))
  )
}

#' Cap the runs of a slow scenario
at_most <- function(runs, scenario) structure(scenario, most_runs = runs)

#' @return Lines of Markdown.
markdown_table <- function(table) {
  percent <- c("coverage", "interval", "coverage_given", "alarm", "silent_miss")
  for (name in names(Filter(is.double, table))) {
    format <- if (name %in% percent) "%.1f" else "%.4g"
    if (name %in% c("bias", "bias_se", "rmse", "rmse_ratio")) {
      format <- "%.3g"
    }
    table[[name]] <- sub("^(NA|NaN)$", "", sprintf(format, table[[name]]))
  }
  line <- function(cells) paste("|", do.call(paste, c(cells, sep = " | ")), "|")
  c(
    line(as.list(names(table))),
    line(as.list(rep("---", ncol(table)))),
    line(table)
  )
}

paired <- function(rows, truth) {
  data.frame(
    quantity = "paired difference",
    estimator = rows$estimator,
    estimate = rows$difference,
    conf.low = rows$difference.low,
    conf.high = rows$difference.high,
    truth
  )
}
