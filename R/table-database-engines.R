# What differs between databases. The rest is dbplyr's to translate.

draw_range <- 2^30

database_engines <- function() {
  list(
    DuckDB = new_engine("duckdb_connection", draw_in_duckdb),
    PostgreSQL = new_engine(
      c("PqConnection", "PostgreSQLConnection"),
      draw_in_postgresql
    ),
    Spark = new_engine("spark_connection", draw_in_spark, has_label_in_spark)
  )
}

#' @param class Character: those of its connections.
#' @param draw A `function(query, seed)`. It adds a column `u`, uniform on the
#'   whole numbers below `draw_range`, which is the same whenever the seed and
#'   the table are.
#' @param has_label A `function(column, labels)`, giving a condition.
#' @noRd
new_engine <- function(class, draw, has_label = has_value) {
  as.list(environment())
}

has_value <- function(column, values) bquote(.(column) %in% .(values))

# sparklyr does not quote backslashes, and Spark expands ${} within quotes.
has_label_in_spark <- function(column, labels) {
  bytes <- function(label) toupper(paste(charToRaw(label), collapse = ""))
  codes <- vapply(enc2utf8(labels), bytes, "", USE.NAMES = FALSE)
  has_value(call("hex", column), codes)
}

# DuckDB's own generator depends on its threads; its numbering of rows does not.
draw_in_duckdb <- function(query, seed) {
  number <- sprintf("row_number() OVER () + %.0f", seed * 2^22)
  draw <- bquote(hash(.(dbplyr::sql(number))) %% .(as.integer(draw_range)))
  dplyr::mutate(query, u = !!draw)
}

# A scan may start anywhere and run in parallel, so the rows are sorted first.
draw_in_postgresql <- function(query, seed) {
  sorted <- dbplyr::window_order(query, !!!rlang::syms(colnames(query)))
  hash <- bquote(hashint8extended(row_number(), .(seed)))
  dplyr::mutate(sorted, u = !!bquote(abs(.(hash) %% .(as.integer(draw_range)))))
}

draw_in_spark <- function(query, seed) {
  dplyr::mutate(query, u = !!bquote(floor(rand(.(seed)) * .(draw_range))))
}

engine_name <- function(target) {
  connection <- dbplyr::remote_con(target)
  known <- Filter(
    function(x) inherits(connection, x$class),
    database_engines()
  )
  if (length(known) == 0L) {
    refuse("argument", c(
      "A lazy {.arg target} must be in {.or {names(database_engines())}}, not
       behind a {.cls {class(connection)[1]}}.",
      i = "Count its distinct rows with {.fn dplyr::count}, collect them, and
           name the counts in {.arg target_counts} of {.fn transport_data}."
    ))
  }
  names(known)[1L]
}

# Even building a query may ask the database, so this goes round all of it.
in_database <- function(code) {
  with_cause(code, "database", c(
    "The target's database did not answer, so there is no result.",
    i = "If the connection was lost, connect again and make {.arg target} anew."
  ))
}

fetch <- function(query) {
  table <- dplyr::collect(query)
  new_frame(table, nrow(table))
}

#' @param query A lazy table.
#' @param totals A named list of aggregating expressions.
#' @return A named double.
#' @noRd
fetch_totals <- function(query, totals) {
  values <- fetch(dplyr::summarise(query, !!!totals))
  vapply(values, \(x) sum(plain_column(x, "", "target"), na.rm = TRUE), 0)
}

# Some translations write a double in full, which Spark reads as a decimal.
number_sql <- function(x) dbplyr::sql(sprintf("%.17e", x))

# These engines put NaN above every number.
is_finite_sql <- function(column) bquote(abs(.(column)) < .(number_sql(1e300)))

# A balanced tree, since dbplyr and the engines recurse over a long chain.
any_of <- function(conditions) {
  conditions <- Filter(Negate(is.null), unname(conditions))
  if (length(conditions) <= 1L) {
    return(c(conditions, FALSE)[[1L]])
  }
  half <- seq_len(length(conditions) %/% 2L)
  bquote((.(any_of(conditions[half]))) | (.(any_of(conditions[-half]))))
}
