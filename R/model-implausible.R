# A fit too good to be true, from a model that cannot tell its training rows.

#' @param study One model's study.
#' @param predictor Its predictor.
#' @return The text of the warning, if there was one.
#' @noRd
implausible_fit <- function(study, predictor) {
  if (predictor$tells_rows) {
    return(NULL)
  }
  rows <- spread_rows(source_size(study), min(source_size(study), 5000L))
  y <- study$rows$y[rows]
  prediction <- study$rows$prediction[rows]
  finding <- if (study$classed) {
    implausible_ranking(y, prediction)
  } else {
    implausible_error((y - prediction)^2, predictor$own_error)
  }
  text <- sprintf(
    paste(
      "The model may have been trained on these source rows: %s. If it was,",
      "these estimates are too good; give it rows that it has not seen."
    ),
    finding
  )
  caution_each("validation", text)
  text
}

# Risks imply an AUC of their own. A model that has seen the outcomes beats it.
implausible_ranking <- function(y, risk) {
  ranking <- cpp_ranking(risk)
  auc <- function(events) cpp_auc(ranking, cbind(events), matrix(1, length(y)))
  fewer <- min(sum(y), sum(1 - y))
  observed <- auc(y)
  if (fewer < 20 || observed < 0.95) {
    return(NULL)
  }
  implied <- auc(risk)
  margin <- 4 * sqrt(implied * (1 - implied) / fewer)
  if (
    observed > 0.999 ||
      isTRUE(observed > max(implied + margin, 1 - (1 - implied) / 4))
  ) {
    sprintf(
      "its AUC in them is %.3f, and its own risks imply %.3f",
      observed,
      implied
    )
  }
}

implausible_error <- function(squares, own_error) {
  highest <- mean(squares) + 4 * stats::sd(squares) / sqrt(length(squares))
  if (isTRUE(highest < own_error / 2)) {
    sprintf(
      "its MSE in them is %.3g, and its out-of-bag MSE %.3g",
      mean(squares),
      own_error
    )
  }
}
