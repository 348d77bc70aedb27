# Metrics of an outcome with three or more classes. Each class is a response.

#' @param metrics A named list: the metrics that were asked for.
#' @param classes Character: the outcome's.
#' @return Their forms for those classes. The AUC brings each class's own.
#' @noRd
multiclass_metrics <- function(metrics, classes) {
  aucs <- lapply(seq_along(classes), metric_class_auc, classes)
  forms <- list(
    brier = list(class_loss(
      "brier",
      "Brier score",
      class_brier,
      c(0, 1),
      -Inf
    )),
    log_loss = list(
      class_loss("log_loss", "Log loss", \(x) -log(x), c(0, Inf), -Inf)
    ),
    accuracy = list(class_loss(
      "accuracy",
      "Accuracy",
      is_likeliest,
      c(0, 1),
      Inf
    )),
    auc = c(list(metric_mean_auc(aucs)), aucs)
  )
  # The Brier score is the classes' mean squared error.
  wanted <- distinct(sub("^mse$", "brier", names(metrics)))
  unsuited <- without(wanted, names(forms))
  if (length(unsuited) > 0L) {
    refuse("outcome", c(
      "Metric {.val {unsuited[1]}} cannot take an outcome of several classes.",
      i = "Use {.or {.val {names(forms)}}}; or judge one class against the rest,
           by naming it as {.arg event}."
    ))
  }
  name_metrics(do.call(c, unname(forms[wanted])))
}

# These give a row's loss for each class that it might have. Halved, the sum of
# squares is the usual Brier score where there are two classes.
class_brier <- function(chances) (rowSums(chances^2) + 1) / 2 - chances

is_likeliest <- function(chances) {
  best <- chances >= (1 - 1e-7) * do.call(pmax, matrix_columns(chances))
  best / rowSums(best)
}

class_responses <- function(k, cases) {
  response <- new_response(
    as.double(cases$class == k),
    "binary",
    cases,
    of = function(y, chances) chances[, k]
  )
  stats::setNames(list(response), paste("class", k))
}

#' @param loss A function of the chances, as above.
#' @inheritParams new_metric
#' @noRd
class_loss <- function(name, label, loss, range, ideal) {
  prepare <- function(cases) {
    losses <- loss(cases$chances)
    source <- cases$source
    if (!all(is.finite(losses[cbind(source, cases$class[source])]))) {
      return("the loss is infinite in some rows of the source")
    }
    # A class that is given no chance, and never occurred there, adds nothing.
    losses[!is.finite(losses)] <- 0
    classes <- seq_along(cases$kind$classes)
    responses <- do.call(c, lapply(classes, class_responses, cases))
    weighted <- function(x) {
      new_moment(stats::setNames(x, names(responses)), responses)
    }
    # The classes are modelled apart, so their masses need not sum to 1.
    combine_statistics(
      list(
        loss = weighted(matrix_columns(losses)[classes]),
        all = weighted(as.list(classes^0)),
        one = new_moment(list(one = 1))
      ),
      function(loss, all, one) loss * one / all,
      function(loss, all, one) {
        list(loss = one / all, all = -loss * one / all^2, one = loss / all)
      },
      trials = if (range[2L] == 1) list(TRUE),
      proportion = name == "accuracy"
    )
  }
  new_metric(name, label, prepare, range, by_prediction = TRUE, ideal = ideal)
}

metric_class_auc <- function(k, classes) {
  prepare <- function(cases) {
    responses <- class_responses(k, cases)
    cases$y <- responses[[1L]]$values
    cases$prediction <- cases$rank <- cpp_join_ties(cases$chances[, k])
    # What other metrics share is of another outcome.
    cases$shared <- new.env(parent = emptyenv())
    if (!any(cases$y == 1)) {
      return(sprintf("its source rows have no %s", classes[k]))
    }
    auc <- prepare_auc(cases)
    if (is.list(auc)) with_event(auc, responses) else auc
  }
  new_metric(
    paste0("auc_", classes[k]),
    paste("AUC,", classes[k]),
    prepare,
    c(0, 1),
    by_prediction = TRUE
  )
}

# The same statistic, with another response as its event.
with_event <- function(statistic, responses) {
  name <- names(responses)
  renamed <- function(masses) list(one = masses$one, event = masses[[name]])
  own <- statistic
  own$responses <- responses
  own$value <- function(masses) statistic$value(renamed(masses))
  own$slopes <- function(masses) {
    slopes <- statistic$slopes(renamed(masses))
    `names<-`(slopes, replace(names(slopes), names(slopes) == "event", name))
  }
  own
}

metric_mean_auc <- function(aucs) {
  prepare <- function(cases) {
    parts <- lapply(aucs, function(x) x$prepare(cases))
    names(parts) <- paste0("class", seq_along(parts))
    Find(is.character, parts) %||%
      combine_statistics(
        parts,
        function(...) average(list(...)),
        function(...) lapply(list(...), \(x) 1 / length(parts)),
        trials = do.call(c, field_of(parts, "trials")),
        proportion = FALSE
      )
  }
  new_metric("auc", "Mean AUC", prepare, c(0, 1), by_prediction = TRUE)
}
