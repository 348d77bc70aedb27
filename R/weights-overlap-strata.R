#' The overlap check within cases and within non-cases
#'
#' Sensitivity rests on the cases alone, however few they are in the target, and
#' a case-control study's excess of them is no fault.
#' @inheritParams check_overlap
#' @return As `check_overlap()`.
#' @noRd
check_overlap_by_disease <- function(study, weighted, columns) {
  strata <- study$strata
  # Restriction may have left out all of one status.
  both <- !isTRUE(strata$cases_only)
  if (both) {
    check_both_statuses(
      study$frame[[strata$disease]][study$rows$target],
      "supported target"
    )
  }

  columns <- setdiff(columns, strata$disease)
  within <- function(case, label) {
    rows <- which(study$frame[[strata$disease]] == case)
    part <- study_portion(study, rows)
    own <- lapply(weighted[c("weights", "anywhere")], `[`, rows)
    own$density_ratio <- density_ratio(part, own)
    overlap <- check_overlap(
      part,
      own,
      setdiff(columns, if (!case) strata$case_only)
    )
    overlap$balance$variable <- sprintf(
      "%s in %s",
      overlap$balance$variable,
      label
    )
    overlap$alarms <- sprintf("Among %s: %s", label, overlap$alarms)
    overlap$gaps <- lapply(overlap$gaps, function(gap) {
      list(
        rows = rows[gap$rows],
        cause = paste0("among ", label, ", ", gap$cause)
      )
    })
    overlap
  }
  parts <- c(
    list(within(TRUE, "cases")),
    if (both) list(within(FALSE, "non-cases"))
  )
  field <- function(name) lapply(parts, `[[`, name)
  weights <- row_weights(study) * drop(weighted$weights)
  list(
    ess = cpp_effective_size(weights),
    ess_events = parts[[1L]]$ess,
    weight_ratio = sum(weights) / target_total(study),
    efficiency = min(unlist(field("efficiency"))),
    balance = do.call(rbind, field("balance")),
    gaps = do.call(c, field("gaps")),
    alarms = unlist(field("alarms"))
  )
}
