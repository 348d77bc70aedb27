# A metric is a function of masses. An estimator gives each row a mass for the
# constant `one` and for each response (the outcome, a loss), such that
# sum(k * mass) estimates the target mean of k times that response, for any k
# that depends on the covariates alone.

#' @param name String: the metric's name in results.
#' @param label String: its name in print.
#' @param prepare A function of the cases (see `evaluation_cases()`). It gives a
#'   statistic, or a string that says why the metric is undefined.
#' @param range Double: the lowest and highest possible value.
#' @param events Flag: whether it needs an outcome that has them.
#' @param timed Flag: whether it needs their times, and so no outcome model.
#' @param thresholded Flag: whether it reads `cases$threshold`.
#' @param by_prediction Flag: whether an outcome model can serve it only if the
#'   target has predictions.
#' @param contrasts Flag: whether a binary outcome must have events and
#'   non-events for it to be defined.
#' @param aligned Flag: whether it reads cross-validated predictions as
#'   `align_folds()` gives them.
#' @param ideal Number: the best value, which for a loss is `-Inf`; `NA` if
#'   none is.
#' @return An object of class `transport_metric`.
#' @noRd
new_metric <- function(
  name,
  label,
  prepare,
  range = c(-Inf, Inf),
  events = FALSE,
  thresholded = FALSE,
  by_prediction = FALSE,
  contrasts = FALSE,
  aligned = FALSE,
  ideal = Inf,
  timed = FALSE
) {
  structure(as.list(environment()), class = "transport_metric")
}

#' @param responses A named list of the responses whose masses it needs.
#' @param value A function of the masses (see `new_masses()`), giving a value
#'   for each analysis.
#' @param slopes A function of one analysis's masses, giving the derivative of
#'   the value in each, as a named list. Each element is a number, by row, or in
#'   a basis. Those of one name add up, each times its `slope_factors()`.
#' @param range As in `new_metric()`, if the data decide it.
#' @param trials For a value from 0 to 1, a list of groups of rows: logicals
#'   (`TRUE` for all), or from `binned_rows()`. It is at least as precise as a
#'   proportion among the smallest of those groups.
#' @param proportion Flag: whether it is just such a proportion.
#' @param among 0s and 1s, or `NULL`: the only rows whose outcomes it
#'   reads. Their losses to follow-up are modelled apart.
#' @param dimensions For a distance from 0, the number of coefficients whose
#'   noise adds to it; otherwise 0.
#' @param skew Number: 1 for the mean of a loss that has no upper bound, 2 for
#'   its square root, and otherwise 0. See `skewed_limit()`.
#' @param failure String: why the value may not be finite.
#' @noRd
new_statistic <- function(
  responses,
  value,
  slopes,
  range = NULL,
  trials = NULL,
  proportion = !is.null(trials),
  among = NULL,
  dimensions = 0L,
  skew = 0,
  failure = NULL
) {
  list(
    responses = responses,
    value = value,
    slopes = slopes,
    range = range,
    trials = trials,
    proportion = proportion,
    among = among,
    dimensions = dimensions,
    skew = skew,
    failure = failure
  )
}

#' What a metric may know of the rows
#' @param study A study with its outcome and one model's predictions.
#' @param plan The plan that the metrics are part of, if any.
#' @return A list. Where the target has no predictions, one from the source
#'   stands in: those rows then have no mass that depends on it. `aligned` is as
#'   in `align_folds()`, or `NULL`; `rank` is what orders the rows; and `seen`
#'   has the outcomes of the `source`. Metrics keep what they have `shared`
#'   there.
#' @noRd
evaluation_cases <- function(study, plan = NULL) {
  rows <- study$rows
  prediction <- rows$prediction
  if (anyNA(prediction)) {
    prediction[is.na(prediction)] <- prediction[1L]
  }
  prediction <- cpp_join_ties(prediction)
  kind <- outcome_kind(study$outcome)
  aligned <- rows[["aligned"]]
  list(
    y = rows$y,
    seen = source_outcomes(rows, plan$members),
    prediction = prediction,
    class = rows[["class"]],
    chances = if (!is.null(rows$chances)) {
      vec_slice(
        rows$chances,
        ifelse(is.na(rows$prediction), 1L, seq_along(prediction))
      )
    },
    aligned = aligned,
    rank = if (is.null(aligned)) prediction else aligned[, "rank"],
    labelled = rows$labelled,
    source = part_rows(study, "source"),
    kind = kind,
    timeline = function() kind$timeline(study),
    frame = study$frame,
    thresholds = unlist(field_of(plan$metrics, "threshold"), use.names = FALSE),
    threads = plan$threads %||% 1L,
    shared = new.env(parent = emptyenv()),
    predicts_target = !anyNA(rows$prediction)
  )
}

#' A quantity that is seen in the source and modelled in the target
#' @param values Double, by row or by source row. Others are ignored.
#' @param kind String: `"binary"`, `"positive"` or `"signed"`.
#' @param cases From `evaluation_cases()`.
#' @param model `NULL` for one regression of the values; or a
#'   `function(plan, row_weights)` that gives what `fit_outcome_model()` does.
#' @param of A `function(y, prediction)` that gives the values.
#' @noRd
new_response <- function(values, kind, cases, model = NULL, of = NULL) {
  list(
    values = cpp_pad(values, length(cases$source), length(cases$y)),
    kind = kind,
    model = model,
    of = of
  )
}

event_responses <- function(cases) {
  shared_by_metrics(cases, "event", {
    of <- function(y, prediction) y
    list(event = new_response(cases$y, "binary", cases, of = of))
  })
}

# Evaluates `code` only for the first metric that asks for it.
shared_by_metrics <- function(cases, name, code) {
  cases$shared[[name]] %||% assign(name, code, cases$shared)
}

#' Each row's masses, made only for the metrics that read them
#' @param names Character: the responses, and `one`.
#' @param mass A function of a name, giving a matrix: rows by analyses.
#' @param total A `function(name, k)`, giving `colSums(k * mass(name))` for a
#'   `k` that is in no basis.
#' @return An environment with those names.
#' @noRd
new_masses <- function(names, mass, total) {
  masses <- new.env(parent = emptyenv())
  totals <- function(name) {
    delayedAssign(name, mass(name), assign.env = masses)
    whole <- once(\() total(name, 1))
    plain <- remember_last(\(k) total(name, k), 3L)
    binned <- bin_totals(\(...) cpp_sum_by(masses[[name]], ...))
    function(k) {
      if (!is.null(attr(k, "basis", exact = TRUE))) {
        binned(k)
      } else if (length(k) == 1L) {
        k * whole()
      } else {
        plain(k)
      }
    }
  }
  `attr<-`(masses, "totals", lapply(`names<-`(names, names), totals))
}

mass_total <- function(masses, name, k = 1) attr(masses, "totals")[[name]](k)

# Numbers the rows by their predictions, the highest first and ties alike.
rank_groups <- function(cases) {
  vctrs::vec_rank(cases$rank, ties = "dense", direction = "desc")
}
