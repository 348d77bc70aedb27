#' Define your own loss
#'
#' Makes a metric for [transport_performance()]: the mean, in the target, of a
#' loss of your choice. It works with every estimator and interval.
#'
#' @param loss A vectorised `function(y, prediction)` that gives a finite number
#'   for each pair. A binary outcome reaches it as 1 for the event and 0
#'   otherwise. Each number must depend on its own pair alone, so a loss that
#'   uses a quantile or a mean of its arguments is refused.
#' @param name String: the metric's name in results.
#' @return An object of class `transport_metric`, for the `metrics` argument.
#' @examples
#' set.seed(1)
#' source <- data.frame(x = rnorm(400))
#' source$y <- source$x + rnorm(400, sd = exp(source$x / 3))
#' target <- data.frame(x = rnorm(400, 0.4))
#'
#' # Predicting too low costs three times as much as predicting too high.
#' shortfall <- metric_loss(
#'   function(y, prediction) pmax(3 * (y - prediction), prediction - y),
#'   name = "shortfall"
#' )
#' fit <- transport_model(y ~ x, source, target)
#' transport_performance(fit, metrics = list("mae", shortfall))
#' @export
metric_loss <- function(loss, name = "loss") {
  if (missing(loss) || !is.function(loss)) {
    refuse_argument("loss", "a function(y, prediction)")
  }
  if (!rlang::is_string(name) || !nzchar(name)) {
    refuse_argument("name", "a string")
  }
  loss_metric(name, name, checked_loss(loss, name), paste("user loss", name))
}

checked_loss <- function(loss, name) {
  function(y, prediction) {
    y <- rep_len(y, length(prediction))
    values <- with_cause(
      loss(y, prediction), "argument", "The loss {.val {name}} failed.",
      name = name
    )
    if (
      !(is.numeric(values) || is.logical(values)) || length(values) != length(y)
    ) {
      refuse("argument", c(
        "The loss {.val {name}} must give one number for each row.",
        i = "Do not average it, and use {.fn pmax} or {.fn ifelse} in place of
             {.fn max} or {.code if}."
      ))
    }
    check_rowwise_loss(loss, name, y, prediction, as.double(values))
  }
}

#' Refuse a loss that gives some rows other values without the rest
#'
#' Its mean would not be one that weights can carry to another population.
#' @inheritParams metric_loss
#' @param y,prediction,values Double, by row.
#' @return `values`.
#' @noRd
check_rowwise_loss <- function(loss, name, y, prediction, values) {
  frame <- new_frame(list(y = y, prediction = prediction))
  compute <- function(rows) loss(rows$y, rows$prediction)
  rows <- spread_rows(length(y), 400L)
  halves <- lapply(frame, \(x) split(rows, x[rows] > stats::median(x[rows])))
  probes <- unlist(halves, recursive = FALSE)
  if (depends_on_other_rows(compute, frame, values, probes)) {
    refuse("argument", c(
      "The loss {.val {name}} of a row depends on other rows, or on chance.",
      i = "Write any quantile, mean or rank that it uses as a fixed number."
    ))
  }
  values
}

squared_error <- function(y, prediction) (y - prediction)^2

metric_squared_error <- function(name) {
  brier <- name == "brier"
  label <- if (brier) "Brier score" else "MSE"
  loss_metric(
    name,
    label,
    squared_error,
    "squared error",
    brier,
    bounded = TRUE
  )
}

metric_absolute_error <- function() {
  loss <- function(y, prediction) abs(y - prediction)
  loss_metric("mae", "MAE", loss, "absolute error", bounded = TRUE)
}

metric_log_loss <- function() {
  loss <- function(y, prediction) {
    -log(abs(1 - y - prediction))
  }
  loss_metric("log_loss", "Log loss", loss, "log loss", events = TRUE)
}

#' @inheritParams new_metric
#' @inheritParams loss_moment
#' @param bounded Flag: whether the loss is at most 1 for a binary outcome.
#' @noRd
loss_metric <- function(
  name,
  label,
  loss,
  response,
  events = FALSE,
  bounded = FALSE
) {
  prepare <- function(cases) {
    moment <- loss_moment(loss, response, cases)
    if (is.character(moment)) {
      return(moment)
    }
    share <- moment$proportion ||
      (bounded && identical(cases$kind$range, c(0, 1)))
    moment$range <- c(if (moment$signed) -Inf else 0, if (share) 1 else Inf)
    moment$skew <- as.double(has_tail(moment, cases))
    moment$trials <- if (share) list(TRUE)
    moment
  }
  new_metric(name, label, prepare, c(0, Inf), events, ideal = -Inf)
}

#' The target mean of a loss
#'
#' For a binary outcome, one model of the event's probability gives any loss's
#' expectation. Otherwise the loss itself is the response.
#' @param loss A `function(y, prediction)`.
#' @param response String: the loss's name as a response.
#' @param cases From `evaluation_cases()`.
#' @return A statistic with a flag `signed`, or the reason that there is none.
#' @noRd
loss_moment <- function(loss, response, cases) {
  shared_by_metrics(cases, response, new_loss_moment(loss, response, cases))
}

new_loss_moment <- function(loss, response, cases) {
  source <- cases$source
  observed <- loss(cases$y[source], cases$prediction[source])
  undefined <- length(missing_rows(observed))
  if (undefined > 0L) {
    return(sprintf(
      "the loss is infinite or undefined in %s of the source",
      rows_text(undefined)
    ))
  }
  either <- if (cases$predicts_target) cases$kind$either(loss, cases)
  if (!is.null(either) && is.finite(sum(vapply(either, cpp_total, 0)))) {
    moment <- event_moment(either[[1L]], either[[2L]], cases)
    return(describe_loss(moment, either))
  }
  kind <- if (min(observed) < 0) "signed" else "positive"
  describe_loss(
    response_moment(response, observed, kind, cases, loss),
    list(observed)
  )
}

# The mean of a loss that is 0 or 1 is a proportion.
describe_loss <- function(moment, losses) {
  ends <- range(vapply(losses, cpp_extremes, c(0, 0)))
  moment$signed <- ends[1L] < 0
  moment$proportion <- ends[2L] == 1 && all(unlist(losses) %in% 0:1)
  moment
}

# It is made from the Brier score at each horizon, and has no statistic.
metric_integrated_brier <- function() {
  new_metric(
    "integrated_brier",
    "Integrated Brier",
    NULL,
    c(0, 1),
    events = TRUE,
    ideal = -Inf
  )
}

# Whether a loss is positive, and as large as its outcome can be.
has_tail <- function(moment, cases) {
  !moment$proportion && !moment$signed && is.infinite(cases$kind$range[2L])
}
