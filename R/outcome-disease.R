# Coding a diagnostic study's disease, test and case-only covariates, before the
# tables go through the usual data layer.

#' @param data A `transport_data`.
#' @param disease A frozen one-sided formula.
#' @param event The user's `event`.
#' @return A list: `data`, in which the column `name` is logical; the `event`;
#'   and whether the target `knows` the disease.
#' @noRd
code_disease <- function(data, disease, event) {
  name <- term_column(disease)
  values <- given_values(data$source, disease)
  check_categories(values, name, data$source$label)
  outcome <- settle_event(values[!is.na(values)], name, event, NULL)
  columns <- formula_columns(disease)
  knows <- setequal(observed_columns(data$target, columns), columns)
  if (knows) {
    in_target <- given_values(data$target, disease)
    check_disease_labels(in_target, values, name)
    data$target$table[[name]] <- event_numbers(in_target, outcome) == 1
  }
  data$source$table[[name]] <- event_numbers(values, outcome) == 1
  list(data = data, name = name, event = outcome$event, knows = knows)
}

term_column <- function(formula) {
  term <- formula[[2L]]
  if (is.name(term)) as.character(term) else code_text(term)
}

check_disease_labels <- function(in_target, in_source, name) {
  labels <- distinct_labels(in_target)
  new <- labels[!event_key(labels) %in% event_key(distinct_labels(in_source))]
  if (length(new) > 0L) {
    refuse("outcome", c(
      "In the target, {.field {name}} holds {.val {utils::head(new, 4)}}, which
       the source does not.",
      i = "Code it alike in both tables, with NA where it is unknown."
    ))
  }
}

#' @param part The source's part.
#' @param test A frozen one-sided formula.
#' @param settings A list with the user's `positive`, `threshold` and `metrics`.
#' @return A list: the `score` (double, by row), which is 0 or 1 unless it is
#'   a `marker`; and in words what is `positive`.
#' @noRd
code_test <- function(part, test, settings) {
  positive <- settings$positive
  threshold <- settings$threshold
  values <- given_values(part, test)
  if (is.null(threshold) && !is_marker(values, settings)) {
    return(code_results(values, positive, term_column(test), part$label))
  }
  graded <- is.ordered(values) && "auc" %in% settings$metrics
  if (!(is.numeric(values) || graded) || !is.null(positive)) {
    refuse("argument", "{.arg threshold} needs a numeric test, and no
                        {.arg positive}.")
  }
  list(
    score = as.double(values),
    marker = TRUE,
    positive = if (!is.null(threshold)) "at or above the threshold"
  )
}

# A few codes may include one for unknown, so they are not taken for a scale
# unless the AUC is asked for.
is_marker <- function(values, settings) {
  ranked <- "auc" %in% settings$metrics
  (is.numeric(values) || ranked && is.ordered(values)) &&
    is.null(settings$positive) &&
    length(distinct_labels(values)) > (if (ranked) 2L else 9L)
}

code_results <- function(values, positive, name, label) {
  check_categories(values, name, label)
  labels <- sort(distinct_labels(values))
  keys <- event_key(labels)
  is_positive <- keys %in%
    (if (is.null(positive)) test_words$positive else event_key(positive))
  clear <- if (is.null(positive)) {
    all(keys %in% unlist(test_words))
  } else {
    all(event_key(positive) %in% keys)
  }
  if (!clear) {
    refuse("outcome", c(
      "It is not clear which results of {.field {name}} are positive: it holds
       {.val {utils::head(labels, 6)}}.",
      i = "Name them with {.arg positive}, using only values that occur; or give
           a {.arg threshold} for a measurement. Set unknown results to NA."
    ))
  }
  check_known_results(labels, is_positive, name)
  if (sum(!is_positive) > 1L) {
    mention(
      "outcome",
      phrase(
        "In {.field {name}}, {.val {labels[!is_positive]}} count as negative."
      )
    )
  }
  list(
    score = as.double(is_positive)[match(as.character(values), labels)],
    marker = FALSE,
    positive = paste(
      c(labels[is_positive], if (!any(is_positive)) "none"),
      collapse = " or "
    )
  )
}

test_words <- list(
  positive = c("1", "positive", "pos", "+", "yes"),
  negative = c("0", "negative", "neg", "-", "no")
)

#' The covariates that, in either table, cases have and non-cases lack
#' @param data A `transport_data` with the coded disease.
#' @param diagnostic From `read_diagnostic()`.
#' @return Character.
#' @noRd
case_only_columns <- function(data, diagnostic) {
  parts <- data[c("source", if (diagnostic$knows) "target")]
  in_part <- function(part, name) {
    x <- read_column(part, name)
    values <- split(x, factor(part$table[[diagnostic$disease]], c(TRUE, FALSE)))
    absent <- vapply(values, function(x) mean(is.na(x)), 0)
    case_only <- isTRUE(
      absent[1L] < 0.5 && absent[2L] > 0.9 || absent[1L] < 1 && absent[2L] == 1
    )
    stray <- values[[2L]] %in% stats::na.omit(values[[1L]])
    if (case_only && any(stray)) {
      refuse("missing", c(
        "{.field {name}} seems to exist only in cases, but {sum(stray)}
         non-case{?s} of {.arg {part$label}}
         {cli::qty(sum(stray))}{?has/have} a value.",
        i = "Set it to NA in every non-case, or correct their disease."
      ))
    }
    case_only
  }
  Filter(
    function(name) any(vapply(parts, in_part, TRUE, name)),
    setdiff(diagnostic_columns(diagnostic), diagnostic$disease)
  )
}

#' Give non-cases a value of each covariate that only cases have
#'
#' Any constant will do, because every model that uses it has the disease too.
#' @inheritParams case_only_columns
#' @return `data`.
#' @noRd
fill_case_only <- function(data, diagnostic) {
  disease <- diagnostic$disease
  if (!diagnostic$knows && length(diagnostic$case_only) > 0L) {
    refuse("argument", c(
      "Only cases have {.field {diagnostic$case_only}}, and the target has no
       {.field {disease}}.",
      i = "Give the target that column, or adjust only for what everyone has."
    ))
  }
  for (name in diagnostic$case_only) {
    like <- read_column(data$source, name)[which(data$source$table[[disease]])]
    filler <- if (is_text(like)) {
      "(no disease)"
    } else {
      sort(like)[ceiling(sum(!is.na(like)) / 2)]
    }
    for (table in c("source", "target")) {
      x <- read_column(data[[table]], name)
      if (all(is.na(x))) {
        x <- like[rep(NA_integer_, length(x))]
      }
      if (column_kind(x) == column_kind(like)) {
        if (is.factor(x)) {
          levels(x) <- union(levels(x), filler)
        }
        x[which(!data[[table]]$table[[disease]])] <- filler
      }
      data[[table]]$table[[name]] <- x
    }
  }
  data
}
