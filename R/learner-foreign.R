# What learners that other people wrote have in common.

check_takes_weights <- function(takes) {
  if (!takes) {
    refuse("argument", c(
      "This learner cannot use case weights, so it cannot be weighted.",
      i = "Choose another engine."
    ))
  }
}

#' @param rows From `learning_rows()`.
#' @param classifies Flag: whether the learner is a classifier.
#' @return The outcome as it needs it.
#' @noRd
learner_outcome <- function(rows, classifies) {
  if (classifies && rows$family$distribution != "binomial") {
    refuse("argument", c(
      "The learner is a classifier, but what it must predict here is a number.",
      i = "Use its regression form."
    ))
  }
  if (classifies) factor(rows$y, 0:1) else rows$y
}

#' @param values What a learner predicted.
#' @param x The rows that it was given.
#' @param family A list with the `distribution`.
#' @return Double, by row.
#' @noRd
checked_means <- function(values, x, family) {
  means <- as_prediction(values, "1")
  if (length(means) != nrow(x) || !all(is.finite(means))) {
    refuse("prediction", "The learner must predict one finite number for each
                          row of {.arg x}.")
  }
  if (family$distribution == "binomial" && any(means < 0 | means > 1)) {
    refuse("prediction", c(
      "The learner must predict probabilities of a binary outcome, but gave
       {signif(min(means), 3)} to {signif(max(means), 3)}.",
      i = "Use a classifier. A custom learner's {.arg predict} may need
           {.code type = \"response\"}."
    ))
  }
  means
}
