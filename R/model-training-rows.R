# Recognising that the rows which would judge a model are the ones it was
# trained on.

#' Match source rows to training rows by their prediction and outcome
#' @param study A study with predictions.
#' @param fitted,y Double, by training row.
#' @return For each source row, its training row or `NA`; one `NA` if the
#'   matches are no more than chance explains.
#' @noRd
match_training_rows <- function(study, fitted, y) {
  if (length(y) == 0L) {
    return(NA)
  }
  labelled <- part_rows(study, "source")
  rows <- list(y = exact_outcome(study)[labelled])
  # Fresh rows of a continuous outcome show it before `fitted` is computed.
  if (!cpp_any_near(rows$y, y, 2e-9) || length(fitted) != length(y)) {
    return(NA)
  }
  rows$prediction <- study$rows$prediction[labelled]
  pairs <- complex(
    real = coarse(c(fitted, rows$prediction), fitted),
    imaginary = coarse(c(y, rows$y), y) + pi
  )
  match_keys(match(pairs, pairs), length(y))
}

#' Match source rows to a fit's stored rows by their values
#'
#' Predictions can repeat, as a small forest's do, where the rows do not.
#' @param study,own Studies: the one that judges, and the fit's.
#' @return As `match_training_rows()`.
#' @noRd
match_stored_rows <- function(study, own) {
  columns <- among(names(own$frame), names(study$frame))
  values <- function(x) {
    y <- exact_outcome(x)[x$rows$labelled]
    lapply(c(source_frame(x, columns), list(y)), function(x) {
      if (is_text(x)) fold_label(as.character(x)) else signif(as.double(x), 12L)
    })
  }
  match_keys(
    row_patterns(Map(c, values(own), values(study))),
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
#' @param study A study.
#' @param given From `given_outcome()`.
#' @param saw A function of outcomes: whether the model was trained on them.
#' @return As `match_training_rows()`, though not the true positions.
#' @noRd
saw_outcomes <- function(study, given, saw) {
  used <- study$rows$y[study$rows$labelled]
  if (saw(used) || saw(given[!is.na(given)])) seq_along(used) else NA
}

#' @inheritParams prepare_evaluation
#' @param study A study with predictions.
#' @param response A frozen one-sided formula.
#' @return The study with `rows$origin`: a list with a column for each
#'   predictor. There is none if no model was trained on any row.
#' @noRd
add_origins <- function(study, predictors, data, response) {
  origins <- lapply(seq_along(predictors), function(j) {
    found <- predictors[[j]]$trained_on(
      model_study(study, j),
      given_outcome(data, response, study)
    )
    as.integer(found)
  })
  if (any(vapply(origins, has_any, TRUE))) {
    origins <- lapply(origins, `length<-`, study_height(study))
    study <- with_columns(study, origin = origins)
  }
  study
}

has_any <- function(origin) !is.na(origin[1L]) || !all(is.na(origin))

#' Match source rows to training rows by one number, if that seldom repeats
#' @param source,training Double, by row.
#' @return As `match_training_rows()`.
#' @noRd
match_values <- function(source, training) {
  if (!cpp_any_near(source, training, 2e-9)) {
    return(NA)
  }
  values <- coarse(c(training, source), training)
  key <- match(values, values)
  own <- seq_along(training)
  if (!share_rows(key[-own], key[own])) {
    return(NA)
  }
  match(numbered(key[-own]), numbered(key[own]))
}

# Rounded on the scale of `like`, so that a recomputed number equals its first.
coarse <- function(x, like) round(x / max(abs(like), 1e-300), 9L)
