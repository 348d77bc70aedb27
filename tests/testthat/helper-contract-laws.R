# The laws that every cell of the contract grid keeps. Each gives a sentence for
# every breach, and so nothing if it holds.

breaches <- function(law, table, broken) {
  rows <- table[!broken %in% FALSE, ]
  sprintf(
    "%s: %s by %s in %s is %.6g",
    law,
    rows$metric,
    rows$estimator,
    rows$subgroup %||% "all",
    rows$estimate
  )
}

differs <- function(x, y, tolerance = 1e-6) {
  !(is.na(x) & is.na(y)) &
    !(abs(x - y) <= tolerance * pmax(1, abs(y))) %in% TRUE
}

#' @return For each row of a result's table, `compute()` of its subgroup's rows.
by_subgroup <- function(table, people, compute) {
  groups <- table$subgroup %||% rep("overall", nrow(table))
  values <- lapply(setNames(nm = unique(groups)), function(name) {
    compute(which(name == "overall" | people$group == name))
  })
  unname(mapply(\(name, metric) values[[name]][metric], groups, table$metric))
}

#' @param truth Double, by row of the result's table; `NA` where none is
#'   claimed.
#' @param side `"below"` if the truth is only known to be at most that.
#' @return Breaches of an interval that should miss once in 100,000 times.
misses <- function(law, result, truth, side = "both") {
  table <- tidy(result, conf.level = 1 - 1e-5)
  reach <- pmax(
    table$conf.high - table$estimate,
    table$estimate - table$conf.low
  )
  reach <- ave(reach, result$cells$id, FUN = \(x) max(x, 0, na.rm = TRUE))
  # An estimator whose interval is absent, or trusts its model, borrows one.
  borrows <- is.na(table$conf.low) | table$estimator == "outcome"
  low <- ifelse(borrows, table$estimate - reach, table$conf.low)
  high <- ifelse(borrows, table$estimate + reach, table$conf.high)
  missed <- truth < low | (truth > high & side == "both")
  breaches(
    law,
    table,
    missed %in% TRUE & reach > 0 & table$estimator != "model_based"
  )
}

law_noise <- function(cell, source, target) {
  if (cell$validation == "apparent") {
    return(NULL)
  }
  result <- judge_study(contract_study(cell, source, target))
  risk <- contract_outcomes[[cell$outcome]]$mean(0)[1]
  chance <- c(auc = 0.5, calibration_slope = 0, ppv = risk, npv = 1 - risk)
  c(
    misses("noise", result, chance[result$cells$metric]),
    misses("noise", result, c(r_squared = 0)[result$cells$metric], "below")
  )
}

# The truth is that of the cell's model in many more people.
law_truth <- function(result, cell, study, signal = 1) {
  # A split judges the first half's model, which knows fewer rows by heart.
  if (cell$validation == "apparent" || splits_memoriser(cell)) {
    return(NULL)
  }
  table <- tidy(result)
  binary <- contract_outcomes[[cell$outcome]]$binary
  truth_among <- function(people) {
    p <- contract_predictions(study, people)
    people$time <- NULL
    by_subgroup(table, people, \(i) {
      textbook_metrics(people[i, ], vec_slice(p, i), binary = binary)
    })
  }
  source <- draw_contract(cell, 6000, 0)
  target <- draw_contract(cell, 6000, 1, signal)
  if (is_cohort(cell)) {
    target <- rbind(source, target)
  }
  naive <- table$estimator == "naive"
  truth <- ifelse(naive, truth_among(source), truth_among(target))
  # Which side of a threshold a row falls is that half's model's own too.
  truth[cell$validation == "split" & !is.na(result$cells$threshold)] <- NA
  # So is its mean prediction. And an interval that is borrowed for that mean
  # would lack the noise of the weights.
  lent <- cell$validation == "split" | is.na(table$conf.low)
  truth[table$metric == "expected_risk" & lent] <- NA
  # Opposite shifts make main effects wrong for the whole, though not its parts.
  # The default outcome model must make up for that.
  if (cell$subgroups && cell$design != "table") {
    robust <- naive | table$estimator == "doubly_robust"
    truth[table$subgroup == "overall" & !robust] <- NA
  }
  misses("truth", result, replace(truth, !is.finite(truth), NA))
}

# Even where a fold's share of few events moves its model.
law_nothing_learnt <- function(cell, source, target) {
  if (cell$outcome != "binary" || cell$validation != "cv") {
    return(NULL)
  }
  source$y <- as.double(seq_along(source$y) <= 25)
  study <- contract_study(
    cell,
    transform(source, one = 1),
    transform(target, one = 1),
    quote(one)
  )
  table <- tidy(judge_study(
    study,
    metrics = "auc",
    threshold = NULL,
    inference = "none"
  ))
  breaches(
    "nothing learnt",
    table,
    differs(table$estimate, 0.5) & !is.na(table$estimate)
  )
}

law_range <- function(result) {
  table <- tidy(result)
  range <- sapply(
    metric_registry()[sub("^auc_.*", "auc", table$metric)],
    `[[`,
    "range"
  )
  values <- cbind(
    range[1, ],
    table[c("conf.low", "estimate", "conf.high")],
    range[2, ]
  )
  disordered <- apply(values, 1, \(x) is.unsorted(round(x, 9), na.rm = TRUE))
  # Only a ratio or a regression can be undefined in rows such as these.
  defined <- table$metric %in% c("mse", "brier", "mae", "auc", "net_benefit")
  complete <- lapply(result$imputations, \(x) x$cells$df)
  freer <- if (length(complete) > 0) result$cells$df > do.call(pmax, complete)
  c(
    breaches("range", table, disordered | (defined & is.na(table$estimate))),
    breaches("degrees of freedom", table, (freer %||% FALSE) %in% TRUE)
  )
}

law_no_shift <- function(cell, source) {
  source$odds <- 1
  result <- judge_study(contract_study(cell, source, source))
  result <- (result$imputations %||% list(result))[[1]]
  table <- tidy(result)
  naive <- table[table$estimator == "naive", ]
  naive <- naive[match(result$cells$id, unique(result$cells$id)), ]
  # A kernel smooths the source, and the other two compare random parts of it.
  exact <- cell$method != "kernel" &&
    !cell$validation %in% c("split", "optimism") &&
    !(cell$validation == "cv" &&
      cell$method == "discrete" &&
      cell$design == "counted")
  tolerance <- if (exact) {
    1e-6
  } else {
    5 * pmax(naive$std.error, table$std.error, 0.02, na.rm = TRUE)
  }
  # A split's model knows half of this target by heart, and none of its judges.
  weighted <- table$estimator %in%
    c("doubly_robust", "weighting") &
    !splits_memoriser(cell)
  off <- differs(table$estimate, naive$estimate, tolerance)
  c(
    breaches(
      "no shift",
      table,
      weighted & off & (exact | !is.na(table$estimate + naive$estimate))
    ),
    if (cell$validation != "optimism") law_textbook(result, cell, source)
  )
}

# The naive estimate is the ordinary validation, and a proportion's interval is
# Wilson's.
law_textbook <- function(result, cell, source) {
  rows <- augment(result)
  people <- source[as.integer(row.names(rows)), ]
  w <- if (cell$design %in% c("weighted", "survey")) {
    people$weight
  } else {
    people$weight^0
  }
  table <- tidy(result)
  table <- table[table$estimator == "naive" & !is.na(table$estimate), ]
  binary <- contract_outcomes[[cell$outcome]]$binary
  p <- rows$.prediction
  if (cell$outcome == "multiclass") {
    p <- as.matrix(rows[startsWith(names(rows), ".prediction_")])
    colnames(p) <- sub(".prediction_", "", colnames(p))
  }
  expected <- by_subgroup(table, people, function(i) {
    textbook_metrics(people[i, ], vec_slice(p, i), w[i], binary)
  })
  # These set each fold's predictions against its own model's.
  aligned <- cell$validation == "cv" &
    table$metric %in% names(Filter(\(x) x$aligned, metric_registry()))
  # A published table's subgroups share the whole's censoring model and knots.
  shared <- cell$design == "table" &
    (!is.null(people$time) | table$metric %in% c("ici", "e50", "e90")) &
    !table$subgroup %in% "overall"
  trials <- by_subgroup(table, people, \(i) {
    c(sensitivity = sum(people$y[i] == 1))
  })
  plain <- cell$outcome == "binary" &&
    all(w == 1) &&
    cell$design != "clustered" &&
    cell$validation != "cv"
  counted <- which(plain & !is.na(trials))
  lowest <- mapply(
    \(p, n) wilson(round(p * n), n)[1],
    table$estimate[counted],
    trials[counted]
  )
  c(
    breaches(
      "textbook",
      table,
      differs(table$estimate, expected) &
        !aligned &
        !(if (cell$subgroups) shared else FALSE)
    ),
    breaches(
      "Wilson",
      table[counted, ],
      differs(table$conf.low[counted], as.double(lowest))
    )
  )
}

# Where predictions and weights are not random, the two agree to the last digit.
# `law_truth()` holds the other cells' subgroups to their own truth.
has_exact_subgroups <- function(cell) {
  # In part of imputed or repeating rows, a fit cannot know its own.
  known <- cell$design != "imputed" & cell$method != "discrete"
  cell$subgroups &
    (is_fixed(cell) | (cell$validation == "apparent" & known)) &
    cell$design != "table" &
    !cell$method %in% c("genetic", "learner")
}

law_subgroup <- function(result, cell, study, source, target) {
  if (!has_exact_subgroups(cell)) {
    return(NULL)
  }
  own <- lapply(list(source, target), \(x) x[x$group == "B", ])
  data <- do.call(contract_designs[[cell$design]], own)
  alone <- tidy(judge_study(study, data = data, by = NULL))
  table <- tidy(result)
  table <- table[table$subgroup == "B", ]
  numbers <- c(
    "estimate",
    if (cell$design != "survey") c("conf.low", "conf.high")
  )
  breaches(
    "subgroup",
    table,
    Reduce(`|`, Map(differs, table[numbers], alone[numbers]))
  )
}

# Neither round-off nor the case of the source's labels changes anything.
law_invariant <- function(result, cell, source, target) {
  source$group <- tolower(source$group)
  study <- withr::with_seed(1, contract_study(cell, source, target))
  nudge <- \(x, by) if (!is.null(x)) x * (1 + by)
  other <- judge_study(
    study,
    threshold = nudge(study$threshold, 1e-12),
    horizon = nudge(study$horizon, -1e-12),
    inference = "none"
  )
  table <- tidy(result)
  sorted <- \(x) {
    x$estimate[order(x$metric, x$estimator, tolower(x$subgroup %||% x$metric))]
  }
  off <- differs(sorted(table), sorted(tidy(other)))
  breaches(
    "invariance",
    table[
      order(
        table$metric,
        table$estimator,
        tolower(table$subgroup %||% table$metric)
      ),
    ],
    off
  )
}

law_private <- function(result, cell, study, source) {
  shown <- list(
    result = transport_strip(result),
    plot = plot(result),
    weights = plot(transport_weights(result), "weights")
  )
  # A report takes seconds, and its text does not depend on the other parts.
  if (cell$learner == "function" && cell$method == "logistic") {
    shown$report <- report_sections(result, NULL, function(plot, ...) NULL, 1L)
  }
  if (inherits(study$model, "transport_model")) {
    shown$fit <- transport_strip(study$model)
  }
  # An additive model's knots are some of the values, and a tree's splits are
  # not.
  values <- unique(source$x2)
  values <- if (length(values) > 100) values[order(values)[c(77, 111, 333)]]
  patterns <- c(
    lapply(c(contract_secret, md_text(contract_secret)), charToRaw),
    lapply(values, writeBin, raw(), endian = "big")
  )
  holds <- function(x) {
    bytes <- serialize(x, NULL)
    any(lengths(lapply(patterns, grepRaw, bytes, fixed = TRUE)) > 0)
  }
  sprintf("privacy: the %s holds a row", names(Filter(holds, shown)))
}

# A fit is made again as it was, whatever its names have come to mean.
law_update <- function(study, source) {
  if (!inherits(study$model, "transport_model")) {
    return(NULL)
  }
  workspace <- list2env(list(
    fit = study$model,
    divisor = 5,
    data = source[1:99, ]
  ))
  workspace$fit$call$data <- quote(data)
  again <- withr::with_seed(1, eval(str2lang("update(fit)"), workspace))
  if (any(differs(predict(again, source), predict(study$model, source)))) {
    "update: the fit is another"
  }
}

law_gaps <- function(result, cell) {
  if (!cell$subgroups) {
    return(NULL)
  }
  table <- tidy(result)
  gaps <- tidy(result, gaps = "A")
  own <- \(name) table$estimate[table$subgroup == name]
  disordered <- gaps$conf.low > gaps$estimate | gaps$estimate > gaps$conf.high
  breaches(
    "gap",
    gaps,
    differs(gaps$estimate, own("B") - own("A")) | disordered %in% TRUE
  )
}

# A rule's cut-off is then an ordinary threshold.
law_rule <- function(cell, study) {
  if (is.null(study$threshold) || !is_fixed(cell)) {
    return(NULL)
  }
  at <- \(x) {
    tidy(judge_study(study, metrics = "ppv", threshold = x, inference = "none"))
  }
  table <- at(top_share(0.3))
  breaches(
    "rule",
    table,
    differs(table$estimate, at(table$threshold[1])$estimate)
  )
}

#' Analyse one cell
#' @return A list: its `breaches`, and what `law_new_process()` needs.
check_cell <- function(cell, n = 500) {
  withr::local_seed(cell$seed)
  tables <- \(signal) {
    lapply(0:1, \(shift) draw_contract(cell, n, shift, signal))
  }
  noise <- tables(0)
  real <- tables(1)
  quietly({
    study <- withr::with_seed(1, contract_study(cell, real[[1]], real[[2]]))
    result <- judge_study(study)
    found <- c(
      law_noise(cell, noise[[1]], noise[[2]]),
      law_nothing_learnt(cell, noise[[1]], noise[[2]]),
      law_truth(result, cell, study),
      law_range(result),
      law_no_shift(cell, real[[1]]),
      law_subgroup(result, cell, study, real[[1]], real[[2]]),
      law_invariant(result, cell, real[[1]], real[[2]]),
      law_private(result, cell, study, real[[1]]),
      law_update(study, real[[1]]),
      law_gaps(result, cell),
      law_rule(cell, study),
      law_labels(cell, real[[1]]),
      law_sites(result, cell, study, real[[1]], real[[2]]),
      law_monitor(cell, study, real[[1]], real[[2]]),
      law_sample(result, cell),
      law_alone(result, cell, study, real[[1]]),
      law_times(cell, study, real[[1]]),
      law_entry(cell, study, real[[2]]),
      law_recalibrated(cell, study)
    )
  })
  formulas <- vapply(study, inherits, TRUE, "formula")
  study[formulas] <- lapply(study[formulas], `environment<-`, baseenv())
  list(
    breaches = sprintf("%s: %s", cell_name(cell), found),
    study = study,
    expected = coef(result)
  )
}

#' The same estimates, under the same names, in a new R process that has
#' another decimal mark and nothing in its workspace
#'
#' Some cells are first run with no seed, which must not change the generator.
#' @param checked A named list from `check_cell()`.
law_new_process <- function(checked) {
  again <- callr::r(
    function(studies) {
      options(OutDec = ",")
      judge <- function(study) {
        study$inference <- "none"
        suppressMessages(suppressWarnings(do.call(
          transportpred::transport_performance,
          study
        )))
      }
      lapply(studies, function(study) {
        rm(
          list = intersect(".Random.seed", names(globalenv())),
          envir = globalenv()
        )
        if (identical(study$validation, "split")) {
          judge(study)
        }
        set.seed(1)
        stats::coef(judge(study))
      })
    },
    list(lapply(checked, `[[`, "study"))
  )
  same <- mapply(\(x, y) isTRUE(all.equal(x$expected, y)), checked, again)
  sprintf("%s: another process gives other estimates", names(checked)[!same])
}

#' @param cells Rows of `contract_grid()`.
#' @param map `lapply()`, or a function like it.
contract_breaches <- function(cells, map = lapply) {
  cells <- split(cells, seq_len(nrow(cells)))
  names(cells) <- vapply(cells, cell_name, "")
  checked <- map(cells, function(cell) {
    tryCatch(check_cell(cell), error = function(problem) {
      list(breaches = paste0(cell_name(cell), ": ", conditionMessage(problem)))
    })
  })
  found <- unlist(lapply(checked, `[[`, "breaches"), use.names = FALSE)
  c(found, law_new_process(Filter(\(x) !is.null(x$study), checked)))
}

splits_memoriser <- function(cell) {
  cell$validation == "split" && learner_kinds()[[cell$learner]]$memorises
}
