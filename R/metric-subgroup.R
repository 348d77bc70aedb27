# Metrics within subgroups of the target.

#' @param by A frozen one-sided formula, or `NULL`.
#' @param sample A sample.
#' @return A named list of logicals, by row, for each combination of the terms
#'   that the target has; after `overall`, which is `NULL`.
#' @noRd
subgroup_members <- function(by, sample) {
  if (is.null(by)) {
    return(NULL)
  }
  check_rowwise_terms(learn_encoding(by, sample$frame), sample$frame)
  values <- lapply(
    formula_variables(by),
    evaluate_term,
    sample$frame,
    environment(by)
  )
  check_subgroup_count(max(lengths(lapply(values, unique))))
  group <- interaction(values, drop = TRUE, sep = ", ", lex.order = TRUE)
  present <- levels(droplevels(group[in_target(sample)]))
  check_subgroup_count(length(present))
  members <- c(list(NULL), lapply(present, function(level) group == level))
  stats::setNames(members, make.unique(c("overall", present)))
}

check_subgroup_count <- function(count) {
  if (count > limits$subgroups) {
    refuse("limit", c(
      "{.arg by} makes at least {count_text(count)} subgroups, and the limit is
       {limits$subgroups}.",
      i = "Group a number with {.fn cut}, as in
           {.code by = ~ cut(age, c(0, 65, Inf))}."
    ))
  }
}

#' The same statistic of the subgroup's masses, scaled to total 1
#' @param statistic A statistic.
#' @param members Logical, by row.
#' @noRd
within_subgroup <- function(statistic, members) {
  inside <- as.double(members)
  share <- function(masses) mass_total(masses, "one", inside)
  restrict <- function(masses) {
    whole <- share(masses)
    new_masses(
      names(masses),
      function(name) masses[[name]] * outer(inside, 1 / whole),
      function(name, k) mass_total(masses, name, k * inside) / whole
    )
  }
  slopes <- function(masses) {
    inner <- restrict(masses)
    slopes <- statistic$slopes(inner)
    through_scale <- new_moment(slopes)$value(inner)
    slopes$one <- (slopes[["one"]] %||% 0) - through_scale
    lapply(slopes, `*`, members / share(masses))
  }
  utils::modifyList(
    statistic,
    list(
      value = function(masses) statistic$value(restrict(masses)),
      slopes = slopes,
      trials = if (!is.null(statistic$trials)) statistic$trials & members
    )
  )
}

#' @param x A vector over the sample's rows, or its first rows.
#' @param members Logical, by row; or `NULL` for every row.
#' @noRd
within_members <- function(x, members) {
  if (is.null(members)) x else x[members[seq_along(x)]]
}

source_outcomes <- function(rows, members) {
  within_members(rows$y[seq_len(sum(rows$in_source))], members)
}
