# Whether the weighted source can stand for the target. ?`transportpred-overlap`
# explains each rule, and validation/ measures how often they fire.
overlap_rules <- list(
  least_ess = 30,
  least_efficiency = 0.25,
  loss_thinness = 4.5,
  least_rise = 0.05,
  weight_ratio = 0.1,
  gap_chance = 0.004,
  gap_share = 0.001,
  remote = 5,
  shape_chance = 0.01,
  least_distance = 0.05
)

#' @param study A study.
#' @param weighted What a weighter gave for one column, with `anywhere`
#'   and its `density_ratio()` computed.
#' @param columns Character: the adjustment covariates.
#' @param predictions From `prediction_covariates()`.
#' @return A list: `ess`, `ess_events`, `weight_ratio`, `efficiency`, the
#'   `balance` table, the `alarms` in words, and `gaps` in the source's support.
#' @noRd
check_overlap <- function(study, weighted, columns, predictions = NULL) {
  weights <- weighted$weights
  shares <- population_shares(study, weights)
  sizes <- information_sizes(study, shares)
  covariates <- .subset(study$frame, columns)
  predicted <- field_of(predictions, "values")
  scans <- c(covariates[!vapply(covariates, is_category, TRUE)], predicted)
  scan <- covariate_scanner(study, shares, sizes, length(scans))
  scans <- Map(scan, scans, names(scans))
  overlap <- list(
    ess = sizes$source_rows,
    ess_events = if (isTRUE(study$classed)) {
      cpp_effective_size(shares$weighted * study$rows$y)
    },
    weight_ratio = cpp_dot(row_weights(study), weights) / target_total(study),
    efficiency = 1 / cpp_dot(shares$target, weighted$density_ratio),
    balance = balance_table(c(covariates, predicted), shares, study),
    gaps = scanned_gaps(scans, columns, predictions)
  )
  # A code distorts the weights, so the other rules would only point elsewhere.
  overlap$alarms <- code_alarms(study) %||%
    c(
      vapply(overlap$gaps, gap_alarm, ""),
      shift_alarm(
        overlap,
        cpp_effective_size(shares$source[weighted$anywhere > 0])
      ),
      shape_alarm(scans, overlap, sizes)
    )
  overlap
}

# A covariate's gap explains the predictions' own. Those that follow from the
# terms, or that come from several folds' models, have none worth reporting.
scanned_gaps <- function(scans, columns, predictions) {
  gaps_in <- function(names) {
    do.call(c, unname(field_of(scans[among(names(scans), names)], "gaps")))
  }
  if (sum(lengths(field_of(scans, "gaps"))) == 0L) {
    return(NULL)
  }
  gaps <- gaps_in(columns)
  if (length(gaps) > 0L) {
    return(gaps)
  }
  gapped <- predictions[
    lengths(field_of(scans[names(predictions)], "gaps")) > 0L
  ]
  gaps_in(names(Filter(\(x) x$scheme != "cv" && is_beyond_terms(x), gapped)))
}

#' The target's density over the source's, at every row
#'
#' Source rows far from the target are not counted as part of the source: that
#' they go unused is no sign of a problem.
#' @inheritParams check_overlap
#' @noRd
density_ratio <- function(study, weighted) {
  amount <- row_weights(study)
  unused <- if (any(cpp_extremes(weighted$anywhere) == 0)) {
    sum(amount[study$rows$labelled & weighted$anywhere == 0])
  }
  used <- cpp_total(amount, 0L, source_size(study)) - (unused %||% 0)
  weighted$anywhere * (used / target_total(study))
}

#' Effective sizes, by rows and by independent units
#' @inheritParams check_overlap
#' @param shares From `population_shares()`.
#' @noRd
information_sizes <- function(study, shares) {
  units <- sampling_units(study)
  by_unit <- function(share) {
    if (!is.null(units$id)) {
      share <- rowsum(share, units$id)
    }
    cpp_effective_size(share, units$count)
  }
  rows <- c(
    cpp_effective_size(shares$weighted),
    cpp_effective_size(shares$target, study$rows$count)
  )
  independent <- c(by_unit(shares$weighted), by_unit(shares$target))
  list(
    source_rows = rows[1L],
    target_rows = rows[2L],
    independence = min(independent / rows),
    noise = sqrt(sum(1 / independent))
  )
}

#' @param overlap The diagnostics so far.
#' @param unweighted_ess The effective size of the rows that have any weight,
#'   from their sampling weights alone.
#' @noRd
shift_alarm <- function(overlap, unweighted_ess) {
  few <- overlap$ess < overlap_rules$least_ess &&
    overlap$ess < unweighted_ess / 2
  if (!few && overlap$efficiency >= overlap_rules$least_efficiency) {
    return(NULL)
  }
  finding <- if (few) {
    sprintf("Weighting leaves the worth of %s;", rows_text(round(overlap$ess)))
  } else {
    "Part of the target lies where the source is very thin;"
  }
  paste(finding, shift_advice(overlap$balance))
}

shift_advice <- function(balance) {
  own <- !startsWith(balance$variable, "(prediction")
  if (any(own)) {
    balance <- vec_slice(balance, which(own))
  }
  worst <- worst_balance(balance, "difference_before")
  sprintf(
    paste(
      "the two differ most in %s (standardised difference %.2f). Narrow the",
      "target, or drop from `adjust` what has no bearing on the error."
    ),
    worst$variable,
    abs(worst$difference_before)
  )
}

shape_alarm <- function(scans, overlap, sizes) {
  balance <- unclass(overlap$balance)
  off_by <- abs(balance$weighted - balance$target)
  categories <- without(distinct(balance$variable), names(scans))
  distances <- c(
    vapply(scans, `[[`, 0, "distance"),
    vapply(categories, \(name) max(off_by[balance$variable == name]), 0)
  )
  chance <- overlap_rules$shape_chance / max(length(distances), 1L)
  limit <- max(
    sqrt(log(2 / chance) / 2) * sizes$noise,
    overlap_rules$least_distance
  )
  if (any(distances > limit)) {
    phrase(
      c(
        "After weighting, the distribution of {utils::head(off, 5)} still",
        "differs from the target's (by up to {percent_text(max(distances))} of",
        "people). Add splines or interactions to `adjust` or try another",
        "`method`, and do not trim. If it persists, the source lacks such",
        "people."
      ),
      off = names(sort(distances[distances > limit], decreasing = TRUE))
    )
  } else if (abs(overlap$weight_ratio - 1) > overlap_rules$weight_ratio) {
    sprintf(
      paste(
        "The weights sum to %.2f of the target, not 1; the worst balance is in",
        "%s. Give `adjust` splines or interactions, and do not trim."
      ),
      overlap$weight_ratio,
      worst_balance(overlap$balance, "difference_after")$variable
    )
  }
}

#' @param alarms Character.
#' @noRd
warn_overlap <- function(alarms) {
  if (length(alarms) > 0L) {
    caution(
      "overlap",
      c(
        "The source may not stand for the target.",
        stats::setNames(alarms, rep("!", length(alarms))),
        i = "See ?`transportpred-overlap`."
      )
    )
  }
}

#' @param study A study.
#' @return Character: an alarm for each column in use that has such values.
#' @noRd
code_alarms <- function(study) {
  alarms <- NULL
  frame <- given_frame(study)
  for (name in names(frame)) {
    x <- .subset2(frame, name)
    if (!name %in% study$covariates) {
      x <- x[seq_len(source_size(study))]
    }
    if (name %in% names(study$recodings)) {
      x <- x[!seq_along(x) %in% missing_rows(x)]
    }
    codes <- if (is_text(x)) suspect_labels(x) else suspect_codes(as.double(x))
    # A condition such as `status == 1` makes a non-event of any other value.
    if (name %in% study$conditions && !is_text(x) && setequal(x, -1:1)) {
      codes <- -1
    }
    if (length(codes) > 0L) {
      alarms <- c(
        alarms,
        phrase(c(
          "{name} holds {.val {codes}}, unlike its other values. If that",
          "stands for missing, set it to NA."
        ))
      )
    }
  }
  alarms
}
