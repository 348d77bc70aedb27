# How many rows a result rests on.

#' @param study A study.
#' @return A list that outlives the rows. Its `table` is an empty part of the
#'   target's kind, and its `flow` the rows that each table had and those that
#'   were analysed.
#' @noRd
study_size <- function(study) {
  rows <- study$rows
  target <- study$parts$target
  size <- list(
    source = source_size(study),
    target = target_total(study, study_people(study)),
    table = `class<-`(list(), oldClass(target)),
    clusters = if (has_clusters(rows)) {
      sum(!is.na(unique(rows$cluster)))
    } else {
      0L
    },
    events = if (isTRUE(study$classed) && is.null(rows$class)) {
      cpp_total(rows$y)
    },
    competing = if (length(study$outcome[["others"]]) > 0L) {
      sum(
        rows$status == 1 &
          rows$y == 0 &
          at_most(rows$time, study$outcome$horizon)
      )
    },
    sampling = if (!cpp_all_one(rows$weight)) sampling_kinds(study),
    nested = is_nested(study),
    alone = all(rows$labelled)
  )
  rest <- study_height(study) - size$source
  own <- table_kind(target)$size(
    target,
    list(rows = rest, people = size$target)
  )
  size[names(own)] <- own
  size$flow <- row_flow(study, own$flow)
  size
}

row_flow <- function(study, target_flow) {
  labelled <- study$rows$labelled
  # A row that was split among folds counts once.
  if (!is.null(study$rows$piece)) {
    labelled <- labelled[!duplicated(row_keys(study$rows))]
  }
  parts <- study$parts
  rest <- if (target_kind(study)$has_rows && !all(labelled)) {
    target_flow %||%
      c(length(parts$target$position), length(labelled) - sum(labelled))
  }
  rbind(
    Source = c(length(parts$source$position), sum(labelled)),
    Target = if (!is_nested(study)) rest,
    `Rest of cohort` = if (is_nested(study)) rest
  )
}

# For each table that has weights, what they come from.
sampling_kinds <- function(study) {
  kind <- function(name) {
    part <- study$parts[[name]]
    weights <- study$rows$weight[part_rows(study, name)]
    if (table_kind(part)$in_memory && any(weights != 1)) {
      if (table_kind(part)$own_design) "survey design" else "sampling weights"
    }
  }
  c(source = kind("source"), target = kind("target"))
}
