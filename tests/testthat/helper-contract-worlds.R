# Simulated studies for the contract grid.

contract_secret <- "PATIENT-NAME"
contract_horizon <- 0.7
contract_threshold <- 0.4

# Each gives the mean of `y` from a signal, and draws outcomes with that mean.
contract_outcomes <- list(
  continuous = list(
    binary = FALSE,
    mean = identity,
    draw = \(mean) data.frame(y = rnorm(length(mean), mean))
  ),
  count = list(
    binary = FALSE,
    family = "poisson",
    mean = \(signal) exp(1 + signal / 3),
    draw = \(mean) data.frame(y = rpois(length(mean), mean))
  ),
  binary = list(
    binary = TRUE,
    mean = \(signal) plogis(signal - 0.4),
    draw = \(mean) data.frame(y = rbinom(length(mean), 1, mean))
  ),
  multiclass = list(
    binary = FALSE,
    mean = function(signal) {
      odds <- cbind(home = 1, icu = exp(signal - 0.5), ward = exp(signal / 2))
      odds / rowSums(odds)
    },
    draw = function(mean) {
      draw <- runif(nrow(mean))
      class <- 1 + (draw > mean[, 1]) + (draw > 1 - mean[, 3])
      data.frame(y = colnames(mean)[class])
    }
  ),
  competing = list(
    binary = TRUE,
    response = quote(Surv(time, factor(status, 0:2))),
    event = "1",
    horizon = contract_horizon,
    mean = \(signal) plogis(signal - 0.4),
    draw = function(mean) {
      n <- length(mean)
      y <- rbinom(n, 1, mean)
      event <- sample(7, n, TRUE) / 10 + (1 - y) * (runif(n) < 0.7)
      loss <- ceiling(10 * rexp(n, 0.4)) / 10
      data.frame(
        y,
        time = pmin(event, loss),
        status = (2 - y) * (event <= loss)
      )
    }
  ),
  censored = list(
    binary = TRUE,
    response = quote(Surv(time, status)),
    horizon = contract_horizon,
    mean = \(signal) plogis(signal - 0.4),
    draw = function(mean) {
      tenths <- \(time) ceiling(10 * time) / 10
      event <- tenths(rexp(length(mean), -log1p(-mean) / contract_horizon))
      loss <- pmin(tenths(rexp(length(mean), 0.4)), 2)
      data.frame(
        y = as.double(event <= contract_horizon),
        time = pmin(event, loss),
        status = as.double(event <= loss)
      )
    }
  )
)

#' People of the source (`shift` 0) or the target (1)
#'
#' With subgroups, the two groups move in opposite directions. `odds` is the
#' true weight, and `score` a prediction that is rounded as a published one is.
draw_contract <- function(cell, n, shift, signal = 1) {
  group <- sample(c("A", "B"), n, TRUE)
  opposed <- cell$subgroups && cell$design != "table"
  move <- 0.5 * (1 - 2 * (opposed & group == "B"))
  x1 <- rnorm(n, shift * move)
  x2 <- rnorm(n)
  odds <- exp(move * x1)
  if (cell$method == "discrete") {
    x1 <- sign(x1)
    x2 <- sign(x2)
  }
  outcome <- contract_outcomes[[cell$outcome]]
  people <- cbind(
    data.frame(x1, x2, group, name = contract_secret),
    odds = if (is_cohort(cell)) 1 + odds / exp(0.125) else odds,
    score = pmax(
      round(outcome$mean(0.8 * x1)[seq_len(n)], 1),
      if (outcome$binary) 0.1 else -Inf
    ),
    weight = runif(n, 1, 2),
    site = sample(60, n, TRUE),
    outcome$draw(outcome$mean(signal * (x1 + 0.4 * x2)))
  )
  people$x2[cell$design == "incomplete" & people$weight < 1.15] <- NA
  people
}

# Each makes a transport_data from two tables.
contract_designs <- list(
  separate = \(source, target) transport_data(source, target),
  cohort = function(source, target) {
    both <- rbind(cbind(source, seen = TRUE), cbind(target, seen = FALSE))
    transport_cohort(both, "seen")
  },
  untreated = function(source, target) {
    both <- rbind(cbind(source, drug = FALSE), cbind(target, drug = TRUE))
    transport_cohort(both, treated = "drug")
  },
  incomplete = \(source, target) transport_data(source, target),
  sites = function(source, target) {
    transport_data(
      cbind(source, region = source$site %% 3),
      target,
      site = "region"
    )
  },
  labelled = function(source, target) {
    columns <- if (is.null(target$time)) "y" else c("time", "status")
    target[target$weight > 1.6, columns] <- NA
    transport_data(
      source,
      target,
      target_outcome = columns,
      label_probability = 0.6
    )
  },
  weighted = \(source, target) {
    transport_data(source, target, "weight", "weight")
  },
  clustered = \(source, target) {
    transport_data(source, target, cluster = "site")
  },
  counted = function(source, target) {
    # Rows that are alike are counted together, and the rest count twice.
    key <- do.call(paste, target[c("x1", "x2", "group")])
    target$people <- 2 * ave(target$x1, key, FUN = length)
    transport_data(source, target[!duplicated(key), ], target_counts = "people")
  },
  survey = function(source, target) {
    design <- survey::svydesign(~1, weights = ~weight, data = target)
    transport_data(source, design, "weight")
  },
  table = function(source, target) {
    numbers <- target[c("x1", "x2")]
    shares <- list(group = c(proportions(table(target$group))))
    table <- target_summary(
      nrow(target),
      colMeans(numbers),
      sapply(numbers, sd),
      shares
    )
    transport_data(source, table)
  },
  imputed = function(source, target) {
    transport_data(impute_twice(source), impute_twice(target))
  }
)

# Two imputations of the rows whose weight is least, which are the same rows
# with the same values in any part of the table.
impute_twice <- function(table) {
  gaps <- table$weight < 1.05
  version <- function(number, x2) {
    table$x2[gaps] <- x2
    cbind(table, .imp = number, .id = seq_len(nrow(table)))
  }
  long <- rbind(version(0, NA), version(1, -1), version(2, 1))
  suppressWarnings(mice::as.mids(long))
}

#' The model of a cell, and the arguments that judge it
#'
#' The formula uses a local function and a local constant, beside the tables.
contract_study <- function(cell, source, target, formula = NULL) {
  outcome <- contract_outcomes[[cell$outcome]]
  response <- outcome$response %||% quote(y)
  data <- contract_designs[[cell$design]](source, target)
  shared <- list(
    horizon = outcome$horizon,
    event = outcome$event,
    censoring = if (!is.null(outcome$horizon)) ~1,
    method = contract_method(cell$method),
    na_action = if (cell$design == "incomplete") "indicator" else "fail",
    pool_levels = if (cell$design == "incomplete") 5,
    threads = 1
  )
  judge <- list(
    metrics = contract_metrics(cell),
    estimator = contract_estimators(cell),
    threshold = if (outcome$binary) contract_threshold,
    by = if (cell$subgroups) ~group
  )
  if (is_fixed(cell)) {
    fixed <- list(
      model = if (cell$learner == "column") {
        "score"
      } else {
        contract_function(outcome$mean)
      },
      data = data,
      outcome = as.formula(call("~", response)),
      adjust = if (cell$design != "table") ~ x2 + group
    )
    return(c(fixed, shared, judge))
  }
  divisor <- 2
  halve <- function(x) x / divisor # nolint: object_usage_linter.
  terms <- formula %||% quote(halve(x1) + x2 + I(group == "B"))
  withr::local_seed(1)
  fit <- do.call(
    transport_model,
    c(
      shared,
      list(
        as.formula(call("~", response, terms)),
        data = data,
        adjust = if (!is.null(formula) && cell$design != "table") ~ x1 + group,
        family = outcome$family,
        learner = contract_learner(cell$learner, outcome$binary)
      )
    )
  )
  divisor <- 7
  c(
    list(model = fit, validation = cell$validation, folds = 4, replicates = 10),
    shared,
    judge
  )
}

contract_function <- function(mean) {
  environment(mean) <- asNamespace("stats")
  model <- function(d) mean(0.8 * d$x1 + 0.2 * (d$group == "B"))
  environment(model) <- list2env(list(mean = mean), parent = baseenv())
  model
}

contract_predictions <- function(study, people) {
  model <- study$model
  if (is.character(model)) {
    people[[model]]
  } else if (is.function(model)) {
    model(people)
  } else {
    predict(model, people)
  }
}

judge_study <- function(study, ..., seed = 1) {
  study[...names()] <- list(...)
  withr::with_seed(seed, do.call(transport_performance, study))
}

#' Every metric as a textbook defines it, with no help from the package
#' @param people A data frame with the outcome; with `time` if it is censored.
#' @param p,w Double, by row: predictions and sampling weights.
textbook_metrics <- function(people, p, w = rep(1, NROW(p)), binary = TRUE) {
  if (is.matrix(p)) {
    return(textbook_classes(outer(people$y, colnames(p), `==`), p, w))
  }
  y <- people$y
  everyone <- w
  risk <- function(rows = TRUE) weighted.mean(y[rows], w[rows])
  if (!is.null(people$time)) {
    y <- (people$status == 1) * (people$time <= contract_horizon)
    w <- w * textbook_censoring(people, w)
    risk <- function(rows = TRUE) {
      curve <- survival::survfit(
        survival::Surv(people$time, factor(people$status, 0:2))[rows] ~ 1,
        weights = everyone[rows],
        se.fit = FALSE
      )
      c(0, curve$pstate[, 2])[sum(curve$time <= contract_horizon) + 1]
    }
  }
  mean <- function(x, rows = TRUE) weighted.mean(x[rows], w[rows])
  score <- if (binary) qlogis(textbook_inner(p)) else p
  regress <- function(x, offset = NULL) {
    family <- if (binary) quasibinomial() else gaussian()
    fit <- glm.fit(
      x,
      y,
      w,
      offset = offset,
      family = family,
      control = list(epsilon = 1e-12)
    )
    unname(fit$coefficients)
  }
  error <- mean((y - p)^2)
  explained <- 1 - error / mean((y - mean(y))^2)
  values <- c(
    mse = error,
    rmse = sqrt(error),
    mae = mean(abs(y - p)),
    r_squared = explained,
    calibration_intercept = regress(cbind(score^0), score),
    calibration_slope = regress(cbind(1, score))[2],
    oe_ratio = risk() / weighted.mean(p, everyone),
    textbook_distances(y, p, score, w, everyone, binary)
  )
  if (!binary) {
    return(values)
  }
  positive <- p >= contract_threshold
  share <- weighted.mean(positive, everyone)
  odds <- contract_threshold / (1 - contract_threshold)
  events <- rowsum(w * y, p)
  others <- rowsum(w * (1 - y), p)
  c(
    values,
    observed_risk = risk(),
    expected_risk = weighted.mean(p, everyone),
    brier = error,
    scaled_brier = explained,
    log_loss = mean(-log(ifelse(y == 1, p, 1 - p))),
    auc = sum(events * (cumsum(others) - others / 2)) /
      sum(events) /
      sum(others),
    average_precision = sum(
      events * rev(cumsum(rev(events)) / cumsum(rev(events + others))),
      na.rm = TRUE
    ) /
      sum(events),
    accuracy = mean(positive == y),
    f1 = 2 * mean(positive * y) / (mean(positive) + mean(y)),
    alert_rate = share,
    sensitivity = mean(positive, y == 1),
    specificity = mean(!positive, y == 0),
    ppv = mean(y, positive),
    npv = mean(1 - y, !positive),
    net_benefit = if (share > 0) {
      share * ((1 + odds) * risk(positive) - odds)
    } else {
      0
    }
  )
}

textbook_distances <- function(y, p, score, w, everyone, binary) {
  knots <- unique(quantile(score, c(0.05, 0.35, 0.65, 0.95)))
  x <- if (length(unique(score)) >= 10 && length(knots) >= 3) {
    splines::ns(
      score,
      knots = knots[-c(1, length(knots))],
      Boundary.knots = range(knots)
    )
  }
  family <- if (binary) quasibinomial() else gaussian()
  curve <- glm.fit(
    cbind(1, x %||% score),
    y,
    w,
    family = family,
    control = list(epsilon = 1e-12)
  )
  distance <- abs(curve$fitted.values - p)
  reached <- cumsum(everyone[order(distance)]) / sum(everyone)
  centile <- \(share) sort(distance)[match(TRUE, reached >= share - 1e-9)]
  c(
    ici = weighted.mean(distance, everyone),
    e50 = centile(0.5),
    e90 = centile(0.9)
  )
}

textbook_classes <- function(y, p, w) {
  best <- p > apply(p, 1, max) - 1e-9
  auc <- sapply(1:3, function(k) {
    events <- rowsum(w * y[, k], p[, k])
    others <- rowsum(w * !y[, k], p[, k])
    sum(events * (cumsum(others) - others / 2)) / sum(events) / sum(others)
  })
  c(
    brier = weighted.mean(rowSums((y - p)^2) / 2, w),
    log_loss = weighted.mean(-log(rowSums(y * p)), w),
    accuracy = weighted.mean(rowSums(y * best) / rowSums(best), w),
    auc = mean(auc),
    setNames(auc, paste0("auc_", colnames(p)))
  )
}

textbook_inner <- function(p) {
  inner <- c(p[p > 0 & p < 1], 0.5)
  pmin(pmax(p, min(inner) / 2), (1 + max(inner)) / 2)
}

# One over the chance of not yet being lost, where events come before losses.
textbook_censoring <- function(people, w) {
  lost <- people$status == 0 & people$time < contract_horizon
  exit <- pmin(people$time, contract_horizon) + 0.01 * lost
  curve <- survival::survfit(survival::Surv(exit, lost) ~ 1, weights = w)
  ifelse(lost, 0, 1 / curve$surv[match(exit, curve$time)])
}
