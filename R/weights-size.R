# How many rows a result rests on.

sample_size <- function(sample) {
  target <- sample$parts$target
  rows <- sample$rows
  list(
    source = source_size(sample),
    target = target$summary$n %||% target_total(sample, sample_people(sample)),
    kind = if (!is.null(target$survey)) {
      "survey"
    } else if (!is.null(target$summary)) {
      "published table"
    },
    clusters = if (has_clusters(rows)) {
      sum(!is.na(unique(rows$cluster)))
    } else {
      0L
    },
    reduction = reduction_text(sample),
    sampled = is_sampled(target),
    estimated = is_sampled(target) &&
      length(part_rows(sample, "target")) < length(target$position),
    flow = row_flow(sample),
    nested = sample$nested,
    alone = all(rows$in_source)
  )
}

# The rows that each table had, and those that were analysed.
row_flow <- function(sample) {
  rows <- sample$rows
  # A row that was split among folds counts once.
  in_source <- rows$in_source
  if (!is.null(rows$piece)) {
    in_source <- in_source[!duplicated(row_keys(rows))]
  }
  used <- c(
    source = sum(in_source),
    target = length(in_source) - sum(in_source)
  )
  flow <- function(name) {
    part <- sample$parts[[name]]
    if (is.null(part$reduction)) {
      return(c(length(part$position), used[[name]]))
    }
    c(part$reduction$rows, round(target_total(sample, sample_people(sample))))
  }
  has_rows <- is.null(sample$parts$target$summary) && !all(rows$in_source)
  rbind(
    Source = flow("source"),
    Target = if (has_rows && !sample$nested) flow("target"),
    `Rest of cohort` = if (has_rows && sample$nested) flow("target")
  )
}
