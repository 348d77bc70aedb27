# What tailoring does to a regression's squared error in the target. The source
# comes from half of a pair's rows, and the error from the other half.

tailoring_tables <- function(pair) {
  rows <- pair$everyone[sample.int(nrow(pair$everyone)), ]
  first <- seq_len(nrow(rows)) <= nrow(rows) / 2
  in_source <- runif(nrow(rows)) < rows$chance
  list(
    source = censor(head(rows[first & in_source, ], pair$size), pair$horizon),
    target = head(rows[first & !in_source, pair$covariates], 2 * pair$size),
    rest = rows[!first, ]
  )
}

tailored_error <- function(pair, tables, ...) {
  outcome <- if (is.null(pair$horizon)) "y" else "Surv(time, status)"
  fit <- transport_model(
    reformulate(pair$covariates, str2lang(outcome)),
    tables$source,
    tables$target,
    horizon = pair$horizon,
    threads = 1,
    ...
  )
  rest <- tables$rest
  prediction <- predict(fit, rest, type = "response")
  weighted.mean((rest$y - prediction)^2, 1 - rest$chance)
}

#' @return The errors of the default and of full weighting, over the unweighted.
tailoring_ratios <- function(pair) {
  tables <- tailoring_tables(pair)
  errors <- c(
    default = tailored_error(pair, tables),
    full = tailored_error(pair, tables, tailor = 1)
  )
  errors / tailored_error(pair, tables, tailor = 0)
}
