# Metrics that read the order of events before the horizon. No outcome model
# gives that order, so only weights can carry them.
#
# Where losses to follow-up are plain (see `timeline()`), a lost row counts
# until it is lost, as in Uno's C and in a Cox model. Otherwise only the rows
# whose outcome is known count, with their censoring weights.

timed_metrics <- function() {
  metric <- function(...) {
    new_metric(
      ...,
      events = TRUE,
      timed = TRUE,
      contrasts = TRUE,
      aligned = TRUE
    )
  }
  list(
    metric("c_index", "C index", prepare_c_index, c(0, 1)),
    metric("cox_slope", "Cox calibration slope", prepare_cox_slope, ideal = 1)
  )
}

prepare_c_index <- function(cases) {
  follow_up <- cases$timeline()
  # An event comes before a loss at the same time.
  time <- 2 * match(follow_up$time, sort(unique(follow_up$time))) + 1 - cases$y
  rank <- match(cases$rank, sort(unique(cases$rank)))
  later <- pair_masses(time, rank)
  second <- if (follow_up$plain) "everyone" else "one"
  pairs <- function(masses, j) {
    event <- masses$event[, j]
    # Uno's weight for a pair has its first member's censoring weight twice.
    again <- if (follow_up$plain) {
      event / pmax(masses$everyone[, j], 1e-300)
    } else {
      1
    }
    found <- later(masses[[second]][, j])
    all <- sum(event * again * found$all)
    c(
      found,
      list(
        first = event * again,
        again = again,
        total = all,
        value = sum(event * again * found$below) / all
      )
    )
  }
  slopes <- function(masses) {
    x <- pairs(masses, 1L)
    pull <- function(found) (found$below - x$value * found$all) / x$total
    as_second <- pull(pair_masses(-time, max(rank) + 1L - rank)(x$first))
    if (follow_up$plain) {
      list(
        event = 2 * x$again * pull(x),
        everyone = as_second - x$again^2 * pull(x)
      )
    } else {
      list(event = pull(x), one = as_second)
    }
  }
  new_statistic(
    event_responses(cases),
    function(masses) {
      vapply(seq_len(ncol(masses$event)), \(j) pairs(masses, j)$value, 0)
    },
    slopes,
    trials = list(cases$y == 1),
    proportion = FALSE
  )
}

#' @param time Double, by row.
#' @param rank Integer, by row, from 1.
#' @return A function of a mass. For each row it gives that of `all` later rows,
#'   and of those of them that rank `below` it, ties counting half.
#' @noRd
pair_masses <- function(time, rank) {
  order <- order(-time)
  function(mass) {
    list(
      below = cpp_later_mass_below(time, order, rank, mass),
      all = 2 * cpp_later_mass_below(time, order, rep(1L, length(rank)), mass)
    )
  }
}

# Each fold's model has a baseline of its own.
prepare_cox_slope <- function(cases) {
  follow_up <- cases$timeline()
  risk <- cases$kind$inner(cases$prediction, cases$prediction[cases$source])
  table <- list(
    y = survival::Surv(follow_up$time, cases$y),
    score = log(-log1p(-risk)),
    fold = cases$aligned[, "level"] %||% numeric(length(risk))
  )
  name <- if (follow_up$plain) "everyone" else "one"
  emphasis <- cases$aligned[, "emphasis"] %||% 1
  fit <- remember_last(function(mass) fit_cox_slope(table, mass * emphasis))
  value <- function(masses) {
    vapply(matrix_columns(masses[[name]]), \(x) fit(x)$coefficients[[1L]], 0)
  }
  slopes <- function(masses) {
    mass <- drop(masses[[name]])
    cox <- fit(mass)
    steps <- if (is.finite(cox$coefficients)) {
      cox_steps(cox, mass * emphasis)
    } else {
      NaN
    }
    stats::setNames(list(replace(0 * mass, cox$rows, steps) * emphasis), name)
  }
  new_statistic(
    list(),
    value,
    slopes,
    failure = "its regression has no finite solution"
  )
}

fit_cox_slope <- function(table, mass) {
  rows <- which(mass > 0)
  formula <- y ~ score + strata(fold)
  environment(formula) <- asNamespace("survival")
  fit <- tryCatch(
    rlang::inject(survival::coxph(
      formula,
      lapply(table, `[`, rows),
      weights = !!(mass[rows] / mean(mass[rows])),
      robust = FALSE,
      x = TRUE
    )),
    warning = nothing,
    error = nothing
  )
  list(fit = fit, rows = rows, coefficients = fit$coefficients %||% NaN)
}
