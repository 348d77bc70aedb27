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
  outcome <- c(
    list(binary = TRUE),
    settle_event(values[!is.na(values)], name, event, NULL)
  )
  columns <- formula_columns(disease)
  knows <- setequal(observed_columns(data$target, columns), columns)
  if (knows) {
    in_target <- given_values(data$target, disease)
    check_disease_labels(in_target, values, name)
    data$target$table[[name]] <- outcome_numbers(in_target, outcome) == 1
  }
  data$source$table[[name]] <- outcome_numbers(values, outcome) == 1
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
#' @param positive,threshold The user's.
#' @return A list: the `score` (double, by row; 0 or 1 without a threshold), and
#'   in words what is `positive`.
#' @noRd
code_test <- function(part, test, positive, threshold) {
  name <- term_column(test)
  values <- given_values(part, test)
  if (!is.null(threshold)) {
    if (!is.numeric(values) || !is.null(positive)) {
      refuse("argument", "{.arg threshold} needs a numeric test, and no {.arg positive}.")
    }
    return(list(
      score = as.double(values),
      positive = "at or above the threshold"
    ))
  }
  check_categories(values, name, part$label)
  labels <- sort(distinct_labels(values))
  keys <- event_key(labels)
  is_positive <- keys %in%
    (if (is.null(positive)) test_words$positive else event_key(positive))
  clear <- if (is.null(positive)) {
    all(keys %in% unlist(test_words))
  } else {
    any(is_positive)
  }
  if (!clear) {
    refuse("outcome", c(
      "It is not clear which results of {.field {name}} are positive: it holds
       {.val {utils::head(labels, 6)}}.",
      i = "Name them with {.arg positive}, or give a {.arg threshold} for a
           measurement. Set unknown results to NA."
    ))
  }
  list(
    score = as.double(is_positive)[match(as.character(values), labels)],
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

#' Give non-cases a value of each covariate that only cases have
#'
#' Any constant will do, because every model that uses it has the disease too.
#' @param data A `transport_data` whose tables both have the coded disease.
#' @param disease String: that column.
#' @param columns Character: the covariates.
#' @return A list: `data`, and the `case_only` columns.
#' @noRd
fill_case_only <- function(data, disease, columns) {
  plain <- function(part, name) {
    check_columns(part$table, name, part$label)
    plain_column(part$table[[name]], name, part$label)
  }
  case_only <- Filter(
    function(name) {
      absent <- is.na(plain(data$source, name))
      all(absent[which(!data$source$table[[disease]])]) && !all(absent)
    },
    columns
  )
  for (name in case_only) {
    like <- plain(data$source, name)
    filler <- if (is_text(like)) {
      "(no disease)"
    } else {
      sort(like)[ceiling(sum(!is.na(like)) / 2)]
    }
    for (table in c("source", "target")) {
      x <- plain(data[[table]], name)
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
  list(data = data, case_only = case_only)
}
