# Multiply imputed tables. A verb runs once for each completed design, and its
# results are pooled. A pooled result keeps them in `imputations`.

#' @param x A table, a `mids` object, or anything else that a verb is given.
#' @return A list of its completed forms.
#' @noRd
completed_tables <- function(x) {
  number <- if (inherits(x, "data.frame")) .subset2(x, ".imp")
  stacked <- !is.null(number) && length(unique(number)) > 1L
  if (
    stacked || inherits(x, c("mild", "imputationList", "svyimputationList"))
  ) {
    refuse("argument", c(
      "Several imputations must be given as the {.cls mids} object that
       {.fn mice} returns.",
      i = "{.fn mice::as.mids} makes one from a long table."
    ))
  }
  if (!inherits(x, "mids")) {
    return(list(x))
  }
  rlang::check_installed("mice", "for imputed tables.")
  if (x$m < 2L) {
    refuse("argument", c(
      "One imputation cannot show the error of imputing.",
      i = "Give {.fn mice} an {.arg m} of 10 or more."
    ))
  }
  lapply(seq_len(x$m), function(i) mice::complete(x, i))
}

#' `Map()` over imputations, where a list of one serves them all
#'
#' A kind of warning or message is passed on only from the first imputation that
#' raises it.
#' @param analyse A function.
#' @param ... Lists.
#' @noRd
map_imputations <- function(analyse, ...) {
  sizes <- lengths(list(...))
  if (any(sizes != 1L & sizes != max(sizes))) {
    refuse("argument", "The source and the target must be imputed equally often,
                        not {sizes[sizes > 1]} times.")
  }
  if (max(sizes) > 1L) {
    analyse <- without_repeats(analyse)
  }
  .mapply(analyse, list(...), NULL)
}

#' @param x A `transport_data` or a result.
#' @return A list of it in each imputation; of itself, if it has none.
#' @noRd
imputations <- function(x) {
  (if (inherits(x, c("transport_data", result_classes))) x$imputations) %||%
    list(x)
}

# The first of some designs, standing for them all.
join_imputations <- function(designs) {
  data <- designs[[1L]]
  if (length(designs) > 1L) {
    data$imputations <- designs
  }
  data
}

# By this a pooled model knows the imputations that it was fitted to.
source_hash <- function(data) {
  data$source_hash %||%
    rlang::hash(lapply(imputations(data), function(x) x$source$table))
}

# An outcome that was imputed is no label.
before_imputation <- function(x) if (inherits(x, "mids")) x$data
