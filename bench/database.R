# Time and memory for a target in a Parquet file, with 10 covariates, read
# through DuckDB. Linux only.
#
#   Rscript bench/database.R ROWS FILE
#
# The first run writes the file and stops, so that the second's peak is its own.
library(transportpred)
arguments <- commandArgs(TRUE)
rows <- as.numeric(arguments[1])
connection <- DBI::dbConnect(duckdb::duckdb())
file <- DBI::dbQuoteString(connection, arguments[2])
numbers <- paste0("x", 1:8)

if (!file.exists(arguments[2])) {
  normal <- "sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())"
  DBI::dbExecute(
    connection,
    sprintf(
      "COPY (SELECT %s,
      CASE WHEN random() < 0.6 THEN 'F' ELSE 'M' END AS sex,
      CASE WHEN i = %.0f THEN 'odd' WHEN random() < 0.3 THEN 'north'
        ELSE 'south' END AS region
    FROM range(%.0f) AS numbered(i)) TO %s (FORMAT parquet)",
      toString(paste("0.15 +", normal, "AS", numbers)),
      rows - 7,
      rows,
      file
    )
  )
  quit()
}

set.seed(1)
people <- function(n) {
  x <- data.frame(
    matrix(rnorm(n * 8), n, dimnames = list(NULL, numbers)),
    sex = sample(c("F", "M"), n, TRUE),
    region = sample(c("north", "south"), n, TRUE)
  )
  transform(x, y = rbinom(n, 1, plogis(x$x1 + x$x2 / 2 - 1)))
}
model <- glm(y ~ ., binomial, people(2000))
query <- dplyr::sql(sprintf("SELECT * FROM read_parquet(%s)", file))

for (size in c(1000, 10000)) {
  time <- system.time(
    result <- transport_performance(
      model,
      people(size),
      dplyr::tbl(connection, query),
      restrict = TRUE
    )
  )
  peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  cat(sprintf(
    "Source of %d: %.0f s, peak %.0f MB, adds %.2f%%; %s\n",
    size,
    time[["elapsed"]],
    as.numeric(gsub("\\D", "", peak)) / 1024,
    100 * result$sampling_cost,
    result$weighting$size$reduction
  ))
}
