# A lazy target once its engine has reduced it. Its part has a `reduction`: the
# `engine`, the `rows` that the table had, whether it was `sampled`, and the
# `people` that each row now stands for.

#' @export
table_kind.table_reduced <- function(part) {
  new_table_kind(
    in_memory = FALSE,
    people = function(part, rows) {
      if (part$reduction$sampled) part$reduction$people[rows$index]
    },
    size = reduced_size,
    # The weights or counts of a reduction are not the user's.
    is_plain = function(part) part$reduction$plain,
    place = nothing,
    extent = reduced_extent
  )
}

reduced_size <- function(part, used) {
  reduction <- part$reduction
  people <- reduction$people
  how <- if (reduction$sampled) {
    sprintf(
      "a random sample of %s, plus all %s with rare or extreme values",
      rows_text(sum(people > 1)),
      count_text(sum(people == 1))
    )
  } else {
    paste("exact counts of", count_text(length(people)), "distinct rows")
  }
  list(
    reduction = paste("reduced in", reduction$engine, "to", how),
    sampled = reduction$sampled,
    estimated = reduction$sampled && used$rows < length(part$position),
    flow = c(reduction$rows, round(used$people))
  )
}

reduced_extent <- function(part, index, text) {
  people <- part$reduction$people[part$position[unique(index)]]
  estimated <- part$reduction$sampled && any(people > 1)
  paste0(if (estimated) "about ", text(round(sum(people))))
}
