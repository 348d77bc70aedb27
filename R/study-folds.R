# Assigning rows to folds.

#' Deal units into folds, spreading each table and its events evenly
#' @param study A study.
#' @param folds Integer.
#' @param draw A function of a count, giving that many uniform numbers or more.
#' @return Integer, by row. A cluster's rows share a fold.
#' @noRd
deal_folds <- function(study, folds, draw = stats::runif) {
  rows <- study$rows
  unit <- cluster_units(rows) %||% seq_along(rows$labelled)
  event <- if (isTRUE(study$classed)) {
    (rows[["dealt_by"]] %||% rows$y) == 1
  } else {
    logical(length(unit))
  }
  fold <- cpp_deal_folds(unit, rows$labelled, event, draw(max(unit)), folds)
  if (is.null(rows$piece)) {
    return(fold)
  }
  # The pieces of a counted row go to the folds in turn.
  first <- fold[seq_along(fold) - rows$piece + 1L]
  (first + rows$piece - 2L) %% max(fold) + 1L
}

#' `deal_folds()`, with a row that is in both tables held out of both at once
#'
#' Otherwise a learner would score one copy with what it remembers of the other.
#' @inheritParams deal_folds
#' @noRd
assign_folds <- function(study, folds) {
  fold <- deal_folds(study, folds)
  twin <- source_twins(study)
  replace(fold, which(!is.na(twin)), fold[twin[!is.na(twin)]])
}

#' @param study A study.
#' @return Integer, by row: the source row that a target row may be a copy of,
#'   or `NA`. Rows of a common pattern pair off one to one, unless they are
#'   counted or clustered.
#' @noRd
source_twins <- function(study) {
  rows <- study$rows
  pattern <- row_patterns(
    .subset(study$frame, study$covariates),
    study_height(study)
  )
  source <- pattern[rows$labelled]
  target <- part_rows(study, "target")
  # Patterns are numbered as they appear, and the source comes first.
  target <- target[pattern[target] <= max(source)]
  twin <- rep(NA_integer_, length(pattern))
  if (length(target) == 0L) {
    return(twin)
  }
  single <- rows$count[target] == 1 & is.na(rows$cluster[target])
  paired <- target[single]
  twin[paired] <- match(numbered(pattern[paired]), numbered(source))
  lone <- target[tabulate(source)[pattern[target]] == 1L]
  replace(twin, lone, match(pattern[lone], source))
}

#' Break rows with large counts into pieces, so that each fold gets its share
#' @inheritParams assign_folds
#' @return A study in which the pieces of a row are adjacent.
#' @noRd
split_counts <- function(study, folds) {
  count <- study$rows$count
  if (cpp_all_one(count)) {
    return(study)
  }
  large <- count > 1 & count > 1e-4 * sum(count) & is.na(study$rows$cluster)
  if (!any(large)) {
    return(study)
  }
  pieces <- ifelse(large, pmin(count, folds), 1)
  row <- rep(seq_along(count), pieces)
  study <- slice_study(study, row)
  study$rows$piece <- sequence(pieces)
  study$rows$count <- count[row] %/%
    pieces[row] +
    (study$rows$piece <= count[row] %% pieces[row])
  study
}

tuning_folds <- 5L

#' Fold the rows that have weight, the same way every time
#' @param study A study.
#' @param active Logical, by row.
#' @return Integer, by row; 0 where it is not active.
#' @noRd
inner_folds <- function(study, active) {
  used <- among(c("labelled", "y", "cluster"), names(study$rows))
  study$rows <- slice_columns(study$rows[used], active)
  fold <- vector("integer", length(active))
  fold[active] <- deal_folds(study, tuning_folds, fixed_draws)
  fold
}

# Seeding takes longer than a small fit, so the first numbers are kept.
fixed_draws <- function(count) {
  if (count <= length(first_draws())) first_draws() else seeded_draws(count)
}

first_draws <- once(function() seeded_draws(10000L))

seeded_draws <- function(count) with_own_seed(1L, stats::runif(count))

with_folds <- function(study, scheme, folds) {
  study <- split_counts(study, if (scheme == "cv") folds else 2L)
  # A split's second half must be a fair sample of the target.
  study$rows$fold <- if (scheme == "cv") {
    assign_folds(study, folds)
  } else {
    deal_folds(study, 2L)
  }
  if (!target_kind(study)$has_rows) {
    # Only all of its rows together have a published table's figures.
    study$rows$fold[!study$rows$labelled] <- 0L
  } else if (
    !is_alone(study) &&
      sum(tabulate(study$rows$fold[!study$rows$labelled]) > 0L) < 2L
  ) {
    refuse("rows", "The target has too few rows or clusters to form folds.")
  }
  study
}
