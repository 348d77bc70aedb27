# A target that is a lazy table. Its engine reduces it once for each call, and
# the pipeline then sees an ordinary table.

# A part with its columns and no rows, and the `lazy` table.
#' @export
as_part.tbl_lazy <- function(x, source) {
  rlang::check_installed(c("dplyr", "dbplyr"), "for a table in a database.")
  names <- in_database(colnames(x))
  columns <- stats::setNames(rep(list(logical()), length(names)), names)
  new_part(
    new_frame(columns, 0L),
    "target",
    class = "table_lazy",
    lazy = x,
    engine = engine_name(x)
  )
}

#' @export
as_table.tbl_lazy <- function(x, label) {
  refuse("argument", c(
    "{.arg {label}} cannot be a lazy table; only {.arg target} can.",
    i = "Bring its rows into R with {.fn dplyr::collect}."
  ))
}

#' @export
table_kind.table_lazy <- function(part) {
  new_table_kind(
    in_memory = FALSE,
    analyse = analyse_lazy,
    query = function(part) dbplyr::remote_query(part$lazy),
    text = function(part) roles_text(part, paste("a table in", part$engine))
  )
}

#' Run an analysis on the reduced target
#'
#' If a sample turns out to add 1% to a standard error, a larger one is drawn.
#' @param data A `transport_data`.
#' @param analyse A function of a `transport_data`, giving a result.
#' @param wanted From `wanted_columns()`.
#' @param na_action String.
#' @param cost A function of a result, giving the share that sampling added.
#' @noRd
analyse_lazy <- function(data, analyse, wanted, na_action, cost) {
  force(wanted)
  if (na_action == "indicator") {
    wanted$complete <- unlist(data$target$roles, use.names = FALSE)
  }
  census <- in_database(take_census(data$target, wanted, na_action))
  sizes <- sample_sizes(nrow(data$source$table), census)
  size <- sizes[["first"]]
  analyse <- without_repeats(analyse)
  repeat {
    target <- in_database(reduce_target(data$target, census, size))
    result <- analyse(replace_target(data, target, census$note))
    added <- cost(result)
    if (added < 0.01 || size >= sizes[["most"]]) {
      return(result)
    }
    size <- min(size * ((1 + added)^2 - 1) / 0.012, sizes[["most"]])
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
