# Studies whose populations are made of some of another's rows. In each, a row's
# `place` is its position in that other.

has_labels <- function(study) !is.null(study$rows[["label"]])

#' @param study A study.
#' @param labelled,others Integer: the rows that do and do not have outcomes.
#' @param nested Flag: whether the first are part of the target.
#' @noRd
restack <- function(study, labelled, others, nested) {
  sizes <- c(length(labelled), length(others))
  study <- take_rows(study, c(labelled, others))
  study$rows$place <- c(labelled, others)
  study$rows$labelled <- rep.int(c(TRUE, FALSE), sizes)
  study$rows$target <- rep.int(c(nested, TRUE), sizes)
  study$rows[c("subgroup", "period", "aligned_within")] <- NULL
  study[c("notes", "remaining")] <- NULL
  study
}

# The target as a cohort, whose source is its labelled rows.
label_study <- function(study) {
  study$rows$amount <- row_weights(study)
  rows <- part_rows(study, "target")
  known <- !is.na(study$rows$label[rows, 1L])
  study <- restack(study, rows[known], rows[!known], TRUE)
  label <- study$rows$label
  label[is.na(label)] <- 0
  study$rows[colnames(label)] <- matrix_columns(label)
  study$rows$label <- NULL
  # Its variance is found in the whole study, by the target's own design.
  study$parts$source <- study$parts$target <- unclass(study$parts$target)
  study
}

#' One site as a target with every row labelled, and the rest as its source
#' @param study A study with its outcome.
#' @param site String.
#' @noRd
site_study <- function(study, site) {
  source <- part_rows(study, "source")
  held <- study$rows$site[source] == site
  study <- restack(study, source[!held], source[held], FALSE)
  labelled <- study$rows$labelled
  label <- do.call(cbind, study$rows[study$measured])
  study$rows[study$measured] <- matrix_columns(label * labelled)
  label[labelled, ] <- NA
  study$rows$label <- label
  study$parts$target <- study$parts$source
  study$covariates <- names(study$frame)
  # Too few to give a variance, they are the sites themselves or the like.
  if (length(unique(study$rows$cluster[!labelled])) < 10L) {
    study$rows$cluster[] <- NA
  }
  study
}

#' @param study A study.
#' @param rows Integer: some of the target's rows.
#' @return The study of the source and those rows.
#' @noRd
period_study <- function(study, rows) {
  check_row_counts(restack(study, part_rows(study, "source"), rows, FALSE))
}

# All that `influence_variance()` needs of some rows.
sampled_rows <- function(study, rows) {
  kept <- c("index", "weight", "count", "cluster", "labelled", "target")
  list(rows = slice_columns(study$rows[kept], rows), parts = study$parts)
}

#' Leave out each period that has a gap, so that the others can go on
#' @inheritParams settle_support
#' @return The study, with the causes for which periods `failed`.
#' @noRd
drop_periods <- function(study, gaps) {
  period <- study$rows$period
  for (gap in gaps) {
    failed <- without(distinct_labels(period[gap$rows]), names(study$failed))
    study$failed[failed] <- gap$cause
  }
  take_rows(study, which(!period %in% names(study$failed)))
}
