# What the rest of the package needs to know of a reduced target. Its part has a
# `reduction`: the `engine`, the `rows` that the table had, whether it was
# `sampled`, and the `people` that each row now stands for.

is_sampled <- function(part) identical(part$reduction$sampled, TRUE)

#' @param sample A sample.
#' @return Double: the rows of the user's tables that each row stands for.
#' @noRd
sample_people <- function(sample) {
  people <- sample$rows$count
  if (is_sampled(sample$parts$target)) {
    rows <- part_rows(sample, "target")
    drawn <- sample$parts$target$reduction$people
    people[rows] <- drawn[sample$rows$index[rows]]
  }
  people
}

#' How many of the user's rows some of a part's are
#' @param rows Integer: places in the part's `position`.
#' @param part A part.
#' @param text A function that words a number.
#' @noRd
part_rows_text <- function(rows, part, text = rows_text) {
  if (is.null(part$reduction)) {
    return(text(length(rows)))
  }
  people <- part$reduction$people[part$position[unique(rows)]]
  estimated <- is_sampled(part) && any(people > 1)
  paste0(if (estimated) "about ", text(round(sum(people))))
}

#' @param sample A sample.
#' @return String: how the target was reduced; or `NULL`.
#' @noRd
reduction_text <- function(sample) {
  reduction <- sample$parts$target$reduction
  if (is.null(reduction)) {
    return(NULL)
  }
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
  paste("reduced in", reduction$engine, "to", how)
}
