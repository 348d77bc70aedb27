# The outcomes that a target has for some of its rows. They leave its table, so
# that no model or term can read them.

#' @param part The target's part.
#' @param columns Character: the user's `target_outcome`.
#' @param probability The user's `label_probability`.
#' @param given The table as it was before any imputation, or `NULL`.
#' @return The part with its `labels`: their `table`, whether each row is
#'   `known`, and what `label_chances()` gives.
#' @noRd
with_labels <- function(part, columns, probability, given = NULL) {
  if (is.null(columns)) {
    return(part)
  }
  if (!table_kind(part)$in_memory || vec_size(part$table) == 0L) {
    refuse("argument", c(
      "{.arg target_outcome} needs the target's rows in a data frame.",
      i = "Bring a database's rows into R with {.fn dplyr::collect}."
    ))
  }
  check_columns(part$table, columns, part$label)
  table <- Map(
    plain_column,
    (given %||% part$table)[columns],
    columns,
    "target"
  )
  known <- known_labels(table)
  part$table <- drop_columns(part$table, columns)
  part$labels <- c(
    list(table = table, columns = columns, known = known),
    label_chances(probability, part, known)
  )
  part
}

known_labels <- function(table) {
  gaps <- lapply(table, missing_rows)
  if (length(unique(gaps)) > 1L) {
    refuse("missing", c(
      "Some rows of {.arg target} have only part of {.field {names(table)}}.",
      i = "Give all of them, or set all to NA in a row that is not labelled."
    ))
  }
  known <- !seq_along(table[[1L]]) %in% gaps[[1L]]
  if (!any(known)) {
    refuse("missing", "{.field {names(table)}} of {.arg target} {?is/are}
                       missing in every row. Leave {.arg target_outcome} out.")
  }
  known
}

#' @inheritParams with_labels
#' @param known Logical, by row.
#' @return A list: each row's `chance` of a label, or the `terms` of a model of
#'   it, as a matrix; and that in `words`.
#' @noRd
label_chances <- function(probability, part, known) {
  blank <- empty_rows(part$table, which(!known))
  if (sum(!known) == length(blank)) {
    return(list(chance = rep(1, length(known))))
  }
  if (is.null(probability)) {
    refuse_unknown_chances(known)
  }
  if (inherits(probability, "formula")) {
    return(label_terms(probability, part))
  }
  if (is.numeric(probability)) {
    chance <- rep(probability, length(known))
    return(list(chance = chance, words = "a simple random sample"))
  }
  chance <- read_column(part, probability)
  if (!is.numeric(chance) || any(chance < 0 | chance > 1, na.rm = TRUE)) {
    refuse("weights", "Column {.field {probability}} must hold probabilities.")
  }
  list(chance = chance, words = paste("with the probabilities in", probability))
}

label_terms <- function(formula, part) {
  formula <- freeze_formula(formula, list(source = part, target = part))
  columns <- formula_columns(formula)
  frame <- lapply(stats::setNames(nm = columns), read_column, part = part)
  frame <- new_frame(frame, vec_size(part$table))
  list(
    terms = design_matrix(encode(learn_encoding(formula, frame), frame)),
    words = paste(
      "with a logistic model of being labelled on",
      toString(c(
        setdiff(code_text(formula[[2L]]), "1"),
        "the prediction"
      ))
    )
  )
}

refuse_unknown_chances <- function(known) {
  refuse("argument", c(
    "{count_text(sum(known))} of the target's {rows_text(length(known))} have an
     outcome, so {.arg label_probability} must say how they came to.",
    i = "If you drew them at random, give their share, such as
         {signif(mean(known), 2)}, or a column of probabilities.",
    i = "If covariates decided, give a formula of those, such as
         {.code ~ age + ward}.",
    i = "If outcomes are still arriving, the early ones are no random sample.
         Give every row's follow-up, as a {.code Surv(time, status)} outcome."
  ))
}

check_label_arguments <- function(columns, probability) {
  check_column_name(columns[1L], "target_outcome")
  if (is.null(probability)) {
    return(invisible())
  }
  if (is.null(columns)) {
    refuse("argument", "{.arg label_probability} needs {.arg target_outcome}.")
  }
  chance <- is_number(probability) && probability > 0 && probability <= 1
  if (inherits(probability, "formula")) {
    check_label_formula(probability, columns)
  } else if (!any(rlang::is_string(probability), chance)) {
    refuse_argument(
      "label_probability",
      "the name of a column, a one-sided formula, or one number from 0 to 1"
    )
  }
}

check_label_formula <- function(probability, columns) {
  check_one_sided(probability, "label_probability")
  if (any(columns %in% all.vars(probability))) {
    refuse("argument", "{.arg label_probability} cannot use the outcome, which
                        unlabelled rows lack.")
  }
}

#' @param labels A part's.
#' @param count Number of rows that have one.
#' @noRd
labels_text <- function(labels, count = sum(labels$known)) {
  toString(c(paste(rows_text(count), "of the target"), labels$words))
}
