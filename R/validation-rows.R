# Recognising that the rows which would judge a model are the ones it was
# trained on.

#' Match source rows to training rows by their prediction and outcome
#' @param sample A sample with predictions.
#' @param fitted,y Double, by training row.
#' @return For each source row, its training row or `NA`; one `NA` if the
#'   matches are no more than chance explains.
#' @noRd
match_training_rows <- function(sample, fitted, y) {
  if (length(y) == 0L) {
    return(NA)
  }
  in_source <- sample$rows$in_source
  rows <- list(y = exact_outcome(sample)[in_source])
  # Fresh rows of a continuous outcome show it before `fitted` is computed.
  if (!cpp_any_near(rows$y, y, 2e-9) || length(fitted) != length(y)) {
    return(NA)
  }
  rows$prediction <- sample$rows$prediction[in_source]
  coarse <- function(x, like) round(x / max(abs(like), 1e-300), 9L)
  pairs <- complex(
    real = coarse(c(fitted, rows$prediction), fitted),
    imaginary = coarse(c(y, rows$y), y) + pi
  )
  match_keys(match(pairs, pairs), length(y))
}

#' Match source rows to a fit's stored rows by their values
#'
#' Predictions can repeat, as a small forest's do, where the rows do not.
#' @param sample,own Samples: the one that judges, and the fit's.
#' @return As `match_training_rows()`.
#' @noRd
match_stored_rows <- function(sample, own) {
  columns <- among(names(own$frame), names(sample$frame))
  values <- function(x) {
    y <- exact_outcome(x)[x$rows$in_source]
    lapply(c(source_frame(x, columns), list(y)), function(x) {
      if (is_text(x)) fold_label(as.character(x)) else signif(as.double(x), 12L)
    })
  }
  match_keys(
    row_patterns(Map(c, values(own), values(sample))),
    source_size(own)
  )
}

#' @param key Integer: a pattern's number for each training row, then for each
#'   source row.
#' @param training_rows Integer.
#' @noRd
match_keys <- function(key, training_rows) {
  training <- key[seq_len(training_rows)]
  source <- key[-seq_len(training_rows)]
  origin <- match(numbered(source), numbered(training))
  if (same_rows(origin, training_rows) || share_rows(source, training)) {
    origin
  } else {
    NA
  }
}

# Tells repeats of a key apart, so that each training row is matched once.
numbered <- function(key) {
  occurrence <- integer(length(key))
  occurrence[order(key)] <- sequence(tabulate(key))
  key + (occurrence - 1) * 2^31
}

# One table is the other, bar a few rows.
same_rows <- function(origin, training_rows) {
  sizes <- c(length(origin), training_rows)
  sum(!is.na(origin)) == min(sizes) && min(sizes) >= 0.98 * max(sizes)
}

# Source rows hit keys that are unique in training far more often than fresh
# rows would. The Good-Turing estimate of that rate counts keys seen twice.
share_rows <- function(source, training) {
  counts <- tabulate(training, length(source) + length(training))
  hits <- sum(counts[unique(source)] == 1L)
  by_chance <- 2 * sum(counts == 2L) * length(source) / length(training)
  mean(counts[training] == 1L) > 0.5 &&
    hits > 2 * by_chance + 5 * sqrt(by_chance) + 5
}

#' Recognition for a model that has kept only its outcomes, in order
#' @param sample A sample.
#' @param given From `given_outcome()`.
#' @param saw A function of outcomes: whether the model was trained on them.
#' @return As `match_training_rows()`, though not the true positions.
#' @noRd
saw_outcomes <- function(sample, given, saw) {
  used <- sample$rows$y[sample$rows$in_source]
  if (saw(used) || saw(given[!is.na(given)])) seq_along(used) else NA
}

#' The outcome of every source row as given, before any was left out
#' @param data A `transport_data`.
#' @param response A frozen one-sided formula.
#' @param sample A sample with its outcome.
#' @return Double; `NA` where it is missing.
#' @noRd
given_outcome <- function(data, response, sample) {
  if (is_survival(response)) {
    return(NA_real_)
  }
  outcome_numbers(given_values(data$source, response), sample$outcome)
}

#' @inheritParams prepare_evaluation
#' @param sample A sample with predictions.
#' @param response A frozen one-sided formula.
#' @return The sample with `rows$origin`: a list with a column for each
#'   predictor. There is none if no model was trained on any row.
#' @noRd
add_origins <- function(sample, predictors, data, response) {
  origins <- lapply(seq_along(predictors), function(j) {
    found <- predictors[[j]]$trained_on(
      model_sample(sample, j),
      given_outcome(data, response, sample)
    )
    as.integer(found)
  })
  if (any(vapply(origins, has_any, TRUE))) {
    sample$rows$origin <- lapply(origins, `length<-`, sample_height(sample))
  }
  sample
}

has_any <- function(origin) !is.na(origin[1L]) || !all(is.na(origin))
