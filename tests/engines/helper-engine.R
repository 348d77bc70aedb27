# The engine that .ci/engines names, and tables to try it with.

engine <- Sys.getenv("TRANSPORTPRED_ENGINE")

connect <- function() {
  # Spark leaves files where it starts.
  withr::local_dir(tempdir())
  switch(
    engine,
    duckdb = DBI::dbConnect(duckdb::duckdb()),
    postgresql = DBI::dbConnect(RPostgres::Postgres()),
    spark = quietly(sparklyr::spark_connect(
      "local[2]",
      config = list(
        spark.driver.host = "127.0.0.1",
        spark.driver.bindAddress = "127.0.0.1",
        spark.ui.enabled = "false",
        spark.sql.catalogImplementation = "in-memory",
        spark.sql.shuffle.partitions = 4,
        spark.sql.session.timeZone = "UTC"
      )
    ))
  )
}

disconnect <- function(connection) {
  if (engine == "spark") {
    sparklyr::spark_disconnect(connection)
  } else {
    DBI::dbDisconnect(connection)
  }
}

# Spark is slow to start, so the tests share one connection.
shared <- new.env()

connection <- function() {
  if (is.null(shared$connection)) {
    shared$connection <- connect()
  }
  shared$connection
}

put <- function(table) {
  name <- basename(tempfile("t"))
  if (engine != "spark") {
    return(dplyr::copy_to(connection(), table, name))
  }
  # sparklyr rewrites names as it copies.
  names <- sprintf("v%d", seq_along(table))
  lazy <- dplyr::copy_to(connection(), setNames(table, names), name)
  dplyr::select(lazy, !!setNames(names, names(table)))
}

people <- function(n, shift = 0) {
  data.frame(
    age = rnorm(n, 55 + 4 * shift, 10),
    sex = sample(c("F", "M"), n, TRUE, c(0.5, 0.5 + shift / 2)),
    smokes = runif(n) < 0.2 + 0.1 * shift,
    stage = sample(1:3, n, TRUE, c(3, 2, 1 + shift))
  )
}

true_risk <- function(x) {
  plogis(-4 + 0.05 * x$age + 0.6 * x$smokes + x$stage / 5)
}

# With `coarse`, ages are in bands, so that there are few distinct rows.
two_tables <- function(rows, coarse, source_rows = 800) {
  withr::local_seed(1)
  tables <- list(source = people(source_rows), target = people(rows, 1))
  if (coarse) {
    tables <- lapply(tables, function(x) {
      transform(x, age = pmin(pmax(round(x$age / 5) * 5, 35), 75))
    })
  }
  older <- people(500)
  older$y <- rbinom(500, 1, true_risk(older))
  tables$source$y <- rbinom(source_rows, 1, true_risk(tables$source))
  c(tables, list(model = glm(y ~ age + sex + smokes + stage, binomial, older)))
}

figures <- function(result) as.matrix(tidy(result)[c("estimate", "std.error")])

printed <- function(x) {
  gsub("\\s+", " ", paste(capture.output(x), collapse = " "))
}

quietly <- function(code) suppressMessages(suppressWarnings(code))
