#' A target in a database, in Parquet files or on Spark
#'
#' `target` can be a lazy table from dbplyr, in any function: in DuckDB,
#' PostgreSQL or Spark (through sparklyr). The engine reduces it, and every
#' method and metric then works as it does on a data frame. Define the
#' population and derive columns with dplyr's verbs first.
#'
#' ```r
#' con <- DBI::dbConnect(duckdb::duckdb())
#' claims <- dplyr::tbl(con, "read_parquet('claims/*.parquet')")
#' adults <- dplyr::filter(claims, age >= 18)
#'
#' set.seed(1)
#' transport_performance(model, source = cohort, target = adults)
#' ```
#'
#' Only the columns in use leave the database, and nothing is written to it. If
#' the model is a function, its columns are those that it names, asks the source
#' for, or predicts differently without; put any other in `adjust`. A result
#' holds the reduced rows and no connection, so it can be saved, and passed to
#' [transport_curve()] or [transport_tilt()], without another query.
#'
#' @section The reduction:
#' `print()` says which of two was used.
#'
#' * **Exact counts**, if the table has few distinct rows in those columns: up
#'   to 1.25 times the sample's size. Estimates and standard errors are those of
#'   the whole table in memory, apart from random folds and replicates.
#' * Otherwise **a random sample**, drawn in the engine. It starts at 100,000
#'   rows or 25 for each source row, and standard errors include its noise. If
#'   that adds 1% to any of them, the call is repeated with a larger sample: up
#'   to two million rows, or 50 for each source row if that is more. `print()`
#'   says what it adds. Weights alone and learners other than the GLM have no
#'   standard errors, so that of a typical mean decides.
#'
#' The same `set.seed()` and table give the same sample. For DuckDB the query
#' must also give its rows in one order, as files, tables and filters do; for
#' Spark, in the same partitions. PostgreSQL sorts the columns in use, which
#' takes temporary space on the server.
#'
#' @section Checks:
#' Missing values are counted over all rows. Every row with a level that is rare
#' in the sample, or a value at or beyond the ends of its range, is fetched too
#' and stands for itself alone. So one new level, missing code or impossible
#' value in a hundred million rows gets the error or warning that it would in
#' memory. Counts that are estimated from the sample say "about".
#'
#' Three things differ from a data frame. A blank row counts as missing values.
#' In a sample, a *combination* of common levels that is too rare to be drawn
#' is not found, and durations must first be made numbers.
#'
#' A lost connection, or a count that changes between two queries, is an error
#' of class `transportpred_error_database`, with no result.
#'
#' @section Other designs and engines:
#' [transport_data()] takes a lazy target's weights, clusters and counts; with
#' counts it is never sampled, and can have two million distinct rows. A source
#' or a cohort must be in memory. For another engine, collect `dplyr::count()`
#' of the covariates, and name the counts in `target_counts`.
#'
#' sparklyr 1.9.3 works with Spark 4.1.2 and dbplyr 2.5.2, but not with dbplyr
#' 2.6.0.
#' @name transportpred-databases
NULL
