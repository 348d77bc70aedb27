# An outcome of three or more classes. Its `event` is the commonest class, and
# `y` and the prediction are of that class against the rest: the checks of
# overlap and of training rows read those. Metrics read each row's `class`, and
# the matrix of its `chances`.

# A model that does not name its classes is `open` to those of the source.
is_multiclass <- function(y, account) {
  !is.null(account$commonest) ||
    is.null(account$event) &&
      (length(account$classes) > 2L ||
        (isTRUE(account$open) && is_text(y) && length(distinct_labels(y)) > 2L))
}

read_multiclass <- function(y, label, account) {
  classes <- levels(factor(y))
  if (length(classes) > limits$classes) {
    refuse("limit", "{.field {label}} has {length(classes)} classes, and the
                     limit is {limits$classes}.")
  }
  class <- match(as.character(y), classes)
  commonest <- match(account$commonest, classes)[1L]
  if (is.na(commonest)) {
    commonest <- which.max(tabulate(class))
  }
  list(
    outcome = new_outcome(
      "outcome_multiclass",
      label,
      event = classes[commonest],
      classes = classes
    ),
    columns = list(y = as.double(class == commonest), class = as.double(class))
  )
}

#' @export
outcome_kind.outcome_multiclass <- function(outcome) {
  own <- list(
    metrics = c("brier", "log_loss", "accuracy", "auc"),
    curves = character(),
    words = list(anchor_label = paste("Share of class", outcome$event)),
    classes = outcome$classes,
    predictions = function(values, outcome) {
      chances <- class_chances(values, outcome$classes, outcome$label)
      cbind(chances[, match(outcome$event, outcome$classes)], chances)
    },
    implied = function(of, cases, spread, row_weights) {
      list(fitted = of(NULL, cases$chances), pullback = held_fixed)
    },
    account = function(outcome) list(commonest = outcome$event),
    text = function(outcome) {
      sprintf("%s (classes: %s)", outcome$label, toString(outcome$classes))
    }
  )
  utils::modifyList(binary_kind(), own)
}

#' @param values What a model predicted.
#' @param classes Character: those that it must predict.
#' @param label String naming the outcome.
#' @return A matrix with a column for each of those, then any others it has.
#' @noRd
class_chances <- function(values, classes, label = "the outcome") {
  if (NCOL(values) == 1L) {
    refuse("outcome", c(
      "It is not clear which value of {.field {label}} is the event: it holds
       {.val {utils::head(classes, 6)}}.",
      i = "Name it with {.arg event}. Any other value is then a non-event, so
           first set codes for unknown to NA.",
      i = "To judge every class, predict a column of probabilities for each."
    ))
  }
  values <- as.matrix(values)
  names <- sub("^\\.pred_", "", colnames(values))
  place <- match(event_key(classes), event_key(names))
  if (anyNA(place) || !is.numeric(values)) {
    refuse("prediction", c(
      "The model gives no probability for {.val {classes[is.na(place)]}}.",
      i = "It must give a numeric column named for each class of
           {.field {label}}. Set codes for unknown to NA.",
      i = if (length(names) > 0L) "It gave {.val {names}}."
    ))
  }
  if (any(values < 0, abs(rowSums(values) - 1) > 0.02, na.rm = TRUE)) {
    refuse("prediction", "Each row's probabilities must be 0 or more and sum
                          to 1.")
  }
  dimnames(values) <- list(NULL, names)
  values[, union(place, seq_along(names)), drop = FALSE]
}

check_single_outcome <- function(outcome, what) {
  if (!is.null(outcome_kind(outcome)$classes)) {
    refuse("outcome", c(
      "{what} cannot take an outcome of several classes.",
      i = "Judge one class against the rest, by naming it as {.arg event}."
    ))
  }
}
