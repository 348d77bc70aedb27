s <- two_tables(150000, coarse = FALSE)

expect_lost <- function(target) {
  expect_error(
    quietly(transport_mse(s$model, s$source, target)),
    "did not answer, so there is no result",
    class = "transportpred_error_database"
  )
}

# Runs `action` as the package starts its query of that number.
local_before_query <- function(number, action, frame = parent.frame()) {
  queries <- 0
  count <- function() if ((queries <<- queries + 1) == number) action()
  package <- asNamespace("transportpred")
  quietly(trace("fetch", bquote(.(count)()), where = package, print = FALSE))
  withr::defer(quietly(untrace("fetch", where = package)), frame)
}

test_that("a table that changes between queries is an error", {
  skip_if(engine == "spark", "Spark's tables cannot be changed")
  lazy <- put(s$target)
  local_before_query(3, function() {
    table <- dbplyr::remote_name(lazy)
    DBI::dbExecute(connection(), paste("DELETE FROM", table, "WHERE smokes"))
  })
  expect_error(
    transport_weights(s$source, lazy, ~sex),
    "changed between two queries",
    class = "transportpred_error_database"
  )
})

test_that("a server that hangs up within a query gives no result", {
  skip_if_not(engine == "postgresql", "only PostgreSQL can be made to")
  withr::defer(shared$connection <- NULL)
  hang_up <- "CASE WHEN age > 95 THEN pg_terminate_backend(pg_backend_pid())
              ELSE TRUE END"
  expect_lost(dplyr::filter(put(s$target), !!dbplyr::sql(hang_up)))
})

test_that("a connection that closes between queries gives no result", {
  withr::defer(shared$connection <- NULL)
  lazy <- put(s$target)
  local_before_query(5, function() disconnect(connection()))
  expect_lost(lazy)
  expect_lost(lazy)
})
