# Subgroups of the target. Each is weighted, checked and modelled on its own
# rows, as it would be if it were analysed alone.

#' @param sample A sample.
#' @param by A frozen one-sided formula, or `NULL`.
#' @return The sample, with the factor `rows$subgroup`.
#' @noRd
add_subgroups <- function(sample, by) {
  if (is.null(by)) {
    return(sample)
  }
  check_rowwise_terms(learn_encoding(by, sample$frame), sample$frame)
  values <- lapply(
    formula_variables(by),
    evaluate_term,
    sample$frame,
    environment(by)
  )
  check_subgroup_count(max(lengths(lapply(values, unique))))
  group <- with_decimal_point(
    interaction(values, drop = TRUE, sep = ", ", lex.order = TRUE)
  )
  check_subgroup_count(length(unique(group[in_target(sample)])))
  sample$rows$subgroup <- group
  sample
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

#' @param weighting From `weigh_sample()`.
#' @param settings As there, with `inference` and the `subgroup_seed`.
#' @return The `weighting` with its `subgroups`, and their alarms and notes. It
#'   has one, by name, for each that the target has: a weighting with its `rows`
#'   in the whole sample, or else those and the reason for its `failure`.
#' @noRd
weigh_subgroups <- function(weighting, settings) {
  sample <- weighting$sample
  group <- sample$rows$subgroup
  if (is.null(group)) {
    return(weighting)
  }
  members <- split(seq_along(group), group)
  members <- members[tabulate(group[in_target(sample)], nlevels(group)) > 0L]
  names(members) <- make.unique(c("overall", names(members)))[-1L]
  weigh <- if (is.null(sample$parts$target$summary)) {
    weigh_subgroup
  } else {
    table_subgroup
  }
  weighting$subgroups <- lapply(members, function(rows) {
    tryCatch(
      with_own_seed(
        settings$subgroup_seed,
        without_remarks(weigh(rows, weighting, settings))
      ),
      transportpred_error = \(problem) list(failure = reason_text(problem))
    )
  })
  add_subgroup_remarks(weighting)
}

weigh_subgroup <- function(rows, weighting, settings) {
  sample <- subgroup_sample(weighting$sample, rows)
  adjust <- list(
    formula = varying_terms(weighting$result$adjust$formula, sample$frame)
  )
  sample <- settle_terms(sample, list(adjust$formula), settings)
  sample <- settle_signed_weights(sample, adjust$formula)
  if (!is.null(sample$censoring)) {
    source <- source_frame(sample)
    time <- sample$rows$time[sample$rows$in_source]
    check_follow_up(sample$outcome$horizon, time, "its source rows")
    terms <- right_side(sample$censoring$encoding$terms)
    sample <- add_censoring(sample, varying_terms(terms, source))
  }
  clustered <- if (settings$inference != "none") {
    tryCatch(check_clusters(sample), transportpred_error = reason_text)
  }
  weighting <- weigh_sample(
    if (is.list(clustered)) clustered else sample,
    adjust,
    settings
  )
  if (is.character(clustered)) {
    weighting$result$withheld <- lapply(estimators, function(x) clustered)
  }
  c(weighting, list(rows = weighting$sample$rows$place))
}

subgroup_sample <- function(sample, rows) {
  sample$rows$place <- seq_len(sample_height(sample))
  sample$rows$aligned <- sample$rows[["aligned_within"]]
  sample[c("notes", "remaining")] <- NULL
  # A cohort's subgroup may lie wholly in the source.
  if (all(sample$rows$in_source[rows])) {
    sample$parts$target$position <- NULL
  }
  slice_sample(sample, rows)
}

# A published table describes only the whole target, so its subgroups share the
# whole's weights.
table_subgroup <- function(rows, weighting, settings) {
  members <- replace(logical(sample_height(weighting$sample)), rows, TRUE)
  weighting$sample$rows$aligned <- weighting$sample$rows[["aligned_within"]]
  c(weighting, list(rows = seq_along(members), members = members))
}

#' @param formula A frozen one-sided formula, or `NULL`.
#' @param frame A data frame.
#' @return The formula, less the terms that have one value in those rows.
#' @noRd
varying_terms <- function(formula, frame) {
  is_constant <- function(x) length(unique(x[!is.na(x)])) <= 1L
  columns <- .subset(frame, formula_columns(formula))
  varying <- names(Filter(Negate(is_constant), columns))
  if (length(varying) == length(columns)) {
    return(formula)
  }
  dropped <- Filter(\(x) !any(all.vars(x) %in% varying), formula_terms(formula))
  formula[[2L]] <- Reduce(\(x, term) call("-", x, term), dropped, formula[[2L]])
  right_side(stats::formula(simple_terms(formula)))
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
  for (note in notes) {
    mention("rows", note)
  }
  weighting$result$overlap$alarms <- c(whole$overlap$alarms, alarms)
  weighting$result$notes <- c(whole$notes, notes)
  weighting
}

#' @param weighting From `weigh_subgroups()`, for several models.
#' @param j Integer.
#' @return It, with one model's sample in the whole and in each subgroup.
#' @noRd
model_weighting <- function(weighting, j) {
  if (!is.null(weighting$sample)) {
    weighting$sample <- model_sample(weighting$sample, j)
    weighting$subgroups <- lapply(weighting$subgroups, model_weighting, j)
  }
  weighting
}
