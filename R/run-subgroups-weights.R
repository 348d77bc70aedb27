# Subgroups of the target. Each is weighted, checked and modelled on its own
# rows, as it would be if it were analysed alone.

#' @param study A study.
#' @param by A frozen one-sided formula, or `NULL`.
#' @return The study, with the factor `rows$subgroup`.
#' @noRd
add_subgroups <- function(study, by) {
  if (is.null(by)) {
    return(study)
  }
  check_rowwise_terms(learn_encoding(by, study$frame), study$frame)
  values <- lapply(
    formula_variables(by),
    subgroup_values,
    study$frame,
    environment(by)
  )
  values <- new_frame(`names<-`(values, seq_along(values)), study_height(study))
  kinds <- vctrs::vec_unique(values)
  check_subgroup_count(max(lengths(lapply(kinds, unique))))
  group <- with_decimal_point(
    interaction(as.list(kinds), drop = TRUE, sep = ", ", lex.order = TRUE)
  )[row_patterns(values)]
  check_subgroup_count(length(first_rows(group[study$rows$target])))
  with_columns(study, subgroup = group)
}

check_subgroup_count <- function(count) {
  if (count > limits$subgroups) {
    refuse("limit", c(
      "{.arg by} makes at least {count_text(count)} subgroups, and the limit is
       {limits$subgroups}.",
      i = "Group a number with {.fn cut}, as in
           {.code by = ~ cut(age, c(0, 65, Inf))}."
    ))
  }
}

#' @param weighting From `weigh_study()`.
#' @param settings As there, with `inference` and the `subgroup_seed`.
#' @return The `weighting` with its `subgroups`, and their alarms and notes. It
#'   has one, by name, for each that the target has: a weighting with its `rows`
#'   in the whole sample, or else those and the reason for its `failure`.
#' @noRd
weigh_subgroups <- function(weighting, settings) {
  study <- weighting$study
  group <- study$rows$subgroup
  if (is.null(group)) {
    return(weighting)
  }
  members <- split(seq_along(group), group)
  members <- members[tabulate(group[study$rows$target], nlevels(group)) > 0L]
  names(members) <- make.unique(c("overall", names(members)))[-1L]
  weigh <- if (target_kind(study)$has_rows) {
    weigh_subgroup
  } else {
    table_subgroup
  }
  weighting$subgroups <- with_progress(
    members,
    label = "Weighting subgroups",
    function(rows) {
      tryCatch(
        with_own_seed(
          settings$subgroup_seed,
          without_remarks(weigh(rows, weighting, settings))
        ),
        transportpred_error = \(problem) list(failure = reason_text(problem))
      )
    }
  )
  add_subgroup_remarks(weighting)
}

weigh_subgroup <- function(rows, weighting, settings) {
  study <- subgroup_study(weighting$study, rows)
  weighting <- weigh_part(study, weighting$result$adjust$formula, settings)
  c(weighting, list(rows = weighting$study$rows$place))
}

# A published table describes only the whole target, so its subgroups share the
# whole's weights.
table_subgroup <- function(rows, weighting, settings) {
  members <- replace(logical(study_height(weighting$study)), rows, TRUE)
  aligned <- weighting$study$rows[["aligned_within"]]
  weighting$study <- with_columns(weighting$study, aligned = aligned)
  c(weighting, list(rows = seq_along(members), members = members))
}

add_subgroup_remarks <- function(weighting) {
  whole <- weighting$result
  remarks <- function(read) {
    own <- lapply(weighting$subgroups, \(x) {
      setdiff(read(x$result), read(whole))
    })
    sprintf("In subgroup %s: %s", rep(names(own), lengths(own)), unlist(own))
  }
  alarms <- remarks(function(x) x$overlap$alarms)
  notes <- remarks(function(x) x$notes)
  warn_overlap(alarms)
  mention("rows", notes)
  weighting$result$overlap$alarms <- c(whole$overlap$alarms, alarms)
  weighting$result$notes <- c(whole$notes, notes)
  weighting
}

#' @param weighting From `weigh_subgroups()`, for several models.
#' @param j Integer.
#' @return It, with one model's study in the whole and in each subgroup.
#' @noRd
model_weighting <- function(weighting, j) {
  if (!is.null(weighting$study)) {
    weighting$study <- model_study(weighting$study, j)
    weighting$subgroups <- lapply(weighting$subgroups, model_weighting, j)
  }
  weighting
}

# A stand-in for a missing value must not decide a row's subgroup.
subgroup_values <- function(term, frame, env) {
  columns <- all.vars(term)
  given <- with_gaps(frame, columns) %||% frame
  values <- evaluate_term(
    term,
    drop_columns(given, indicator_name(columns)),
    env
  )
  if (anyNA(values)) {
    with_label(values, is.na(values), missing_label)
  } else {
    values
  }
}

subgroups_text <- function(by) {
  if (!is.null(by)) paste("by", code_text(by[[2L]]))
}
