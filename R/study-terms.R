# Rows of a study that a formula's terms rule out.

#' Apply `na_action` and `restrict` to the values of some formulas' terms
#' @inheritParams build_study
#' @noRd
settle_terms <- function(study, formulas, settings) {
  formulas <- unique.default(formulas)
  values <- vector("list", length(formulas))
  for (j in seq_along(formulas)) {
    values[[j]] <- study_terms(study, formulas[[j]])
    gaps <- missing_terms(values[[j]])
    study <- drop_missing(study, gaps, settings$na_action)
  }
  for (j in seq_along(formulas)) {
    if (values[[j]]$rows != study_height(study)) {
      values[[j]] <- study_terms(study, formulas[[j]])
    }
    gaps <- category_gaps(values[[j]], study$rows$labelled)
    study <- settle_support(study, gaps, settings$restrict)
  }
  study
}

#' @param study A study.
#' @param formula A frozen one-sided formula.
#' @return A list: the formula, `parsed`; its variables' `values`; whether each
#'   is `shared` by the tables; and the study's number of `rows`.
#' @noRd
study_terms <- function(study, formula) {
  parsed <- parse_formula(formula)
  values <- parsed$variables
  env <- attr(formula, ".Environment")
  source_only <- without(attr(study$frame, "names"), study$covariates)
  shared <- rep.int(TRUE, length(values))
  for (j in seq_along(values)) {
    frame <- study$frame
    shared[j] <- all(match(parsed$reads[[j]], source_only, 0L) == 0L)
    if (!shared[j] && is.call(values[[j]])) {
      frame <- source_frame(study, among(names(frame), parsed$reads[[j]]))
    }
    values[[j]] <- evaluate_term(values[[j]], frame, env)
  }
  rows <- study_height(study)
  list(parsed = parsed, values = values, shared = shared, rows = rows)
}

# Plain columns were checked as they were read.
missing_terms <- function(terms) {
  computed <- terms$values[names(terms$parsed$computed)]
  if (length(computed) == 0L) {
    return(NULL)
  }
  gaps <- lapply(computed, missing_rows)
  if (any(lengths(gaps) > 0L)) {
    stats::setNames(gaps, sub("^identity\\((.*)\\)$", "\\1", names(gaps)))
  }
}

#' `learn_encoding()` with each row repeated for the people that it stands for
#'
#' That moves a spline's knots. Past two million, the repeats are scaled down.
#' @inheritParams learn_encoding
#' @param study A study.
#' @noRd
learn_counted_encoding <- function(formula, study) {
  encoding <- learn_encoding(formula, study$frame)
  terms <- encoding$terms
  people <- study_people(study)
  if (
    cpp_all_one(people) ||
      identical(attr(terms, "predvars"), attr(terms, "variables"))
  ) {
    return(encoding)
  }
  times <- pmax(round(people * min(1, 2e6 / sum(people))), 1)
  columns <- keep_columns(study$frame, formula_columns(formula))
  repeated <- vec_slice(columns, rep(seq_along(times), times))
  attr(terms, "predvars") <- NULL
  encoding$terms <- freeze_bases(terms, term_values(terms, repeated))
  encoding
}

#' Take any sampling weights that the kind of target puts in place of its own
#' @param study A study.
#' @param formula The frozen `adjust`.
#' @noRd
settle_target_weights <- function(study, formula) {
  terms <- function() {
    design <- encode(learn_encoding(formula, study$frame), study$frame)
    regression_matrix(design_matrix(design, part_rows(study, "target")))
  }
  other <- ask_target(study, "weights", terms())
  if (is.null(other)) {
    return(study)
  }
  study$rows$weight[part_rows(study, "target")] <- other$weights
  add_notes(study, without(other$note, study$notes))
}
