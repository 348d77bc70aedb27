# A target that is a lazy table. Its engine reduces it once for each call, and
# the pipeline then sees an ordinary table.

is_lazy <- function(x) inherits(x, "tbl_lazy")

#' @param target A lazy table from dbplyr.
#' @inheritParams new_part
#' @return A part with its columns and no rows, and the `lazy` table.
#' @noRd
database_part <- function(target, roles) {
  rlang::check_installed(c("dplyr", "dbplyr"), "for a table in a database.")
  names <- in_database(colnames(target))
  columns <- stats::setNames(rep(list(logical()), length(names)), names)
  c(
    new_part(new_frame(columns, 0L), "target", roles),
    list(lazy = target, engine = engine_name(target))
  )
}

#' Run a verb's analysis, after reducing its target if that is in a database
#'
#' If a sample turns out to add 1% to a standard error, a larger one is drawn.
#' @param data A `transport_data`.
#' @param wanted From `wanted_columns()`. It is evaluated only for such a
#'   target.
#' @param settings A list with `na_action`.
#' @param analyse A function of a `transport_data`, giving a result.
#' @noRd
with_target <- function(data, wanted, settings, analyse) {
  if (is.null(data$target$lazy)) {
    return(analyse(data))
  }
  force(wanted)
  census <- in_database(take_census(data$target, wanted, settings$na_action))
  sizes <- sample_sizes(nrow(data$source$table), census)
  size <- sizes[["first"]]
  analyse <- without_repeats(analyse)
  repeat {
    target <- in_database(reduce_target(data$target, census, size))
    result <- analyse(replace_target(data, target, census$note))
    cost <- result_sampling_cost(result) %||% typical_sampling_cost(result)
    if (cost < 0.01 || size >= sizes[["most"]]) {
      return(result)
    }
    size <- min(size * ((1 + cost)^2 - 1) / 0.012, sizes[["most"]])
  }
}

# Stated in ?`transportpred-databases`. The root keeps the rows that lie beyond
# a sample's ranges about as few as the sample's own.
sample_sizes <- function(source_rows, census) {
  most <- max(2e6, 50 * source_rows)
  tails <- 2 * sqrt(length(census$columns) * census$rows)
  c(first = min(max(1e5, 25 * source_rows, tails), most), most = most)
}

replace_target <- function(data, target, note) {
  join_imputations(lapply(imputations(data), function(design) {
    design$imputations <- NULL
    design$target <- target
    design$notes <- c(design$notes, note)
    design
  }))
}
