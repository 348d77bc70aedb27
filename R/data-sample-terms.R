# Rows of a sample that a formula's terms rule out.

#' Apply `na_action` and `restrict` to the values of some formulas' terms
#' @inheritParams build_sample
#' @noRd
settle_terms <- function(sample, formulas, settings) {
  formulas <- unique.default(formulas)
  values <- vector("list", length(formulas))
  for (j in seq_along(formulas)) {
    values[[j]] <- sample_terms(sample, formulas[[j]])
    gaps <- missing_terms(values[[j]])
    sample <- drop_missing(sample, gaps, settings$na_action)
  }
  for (j in seq_along(formulas)) {
    if (values[[j]]$rows != sample_height(sample)) {
      values[[j]] <- sample_terms(sample, formulas[[j]])
    }
    gaps <- category_gaps(values[[j]], sample$rows$in_source)
    sample <- settle_support(sample, gaps, settings$restrict)
  }
  sample
}

#' @param sample A sample.
#' @param formula A frozen one-sided formula.
#' @return A list: the formula, `parsed`; its variables' `values`; whether each
#'   is `shared` by the tables; and the sample's number of `rows`.
#' @noRd
sample_terms <- function(sample, formula) {
  parsed <- parse_formula(formula)
  values <- parsed$variables
  env <- attr(formula, ".Environment")
  source_only <- without(attr(sample$frame, "names"), sample$covariates)
  shared <- rep.int(TRUE, length(values))
  for (j in seq_along(values)) {
    frame <- sample$frame
    shared[j] <- all(match(parsed$reads[[j]], source_only, 0L) == 0L)
    if (!shared[j] && is.call(values[[j]])) {
      frame <- source_frame(sample, among(names(frame), parsed$reads[[j]]))
    }
    values[[j]] <- evaluate_term(values[[j]], frame, env)
  }
  rows <- sample_height(sample)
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
