#' Describe the study design
#'
#' Pass the result as `data`, in place of `source` and `target`, when rows have
#' sampling weights, counts or clusters, or when the source is part of the
#' target.
#'
#' * `transport_data()` is for **separate samples**. The target population is
#'   the one that `target` was drawn from, and source rows get inverse-odds
#'   weights.
#' * `transport_cohort()` is for a **nested design**. The target population is
#'   the whole cohort, source rows included, and source rows get
#'   inverse-probability weights.
#'
#' Sampling weights say how much of the population a row represents, but it
#' remains one observation, so their scale is irrelevant. A count says that a
#' row stands for that many identical observations. Rows with a weight or count
#' of 0 are left out.
#'
#' Rows of a cluster stay together in folds and bootstrap replicates, and
#' standard errors allow for their dependence. A label that occurs in both
#' tables is one cluster. Intervals need at least 2 clusters a table and are
#' unreliable below about 10.
#'
#' @section A survey as target:
#' `target` can be a design from `survey::svydesign()`, `svrepdesign()` or
#' `calibrate()`, here or in any function. Its weights are used throughout, and
#' the target's part of each variance is the survey package's, with its strata,
#' clusters, replicate weights and options for a lone sampling unit. Restrict it
#' with `subset()`. The bootstrap is refused, because it would ignore the
#' design. Linear calibration can give negative weights, with which no model
#' can be fitted. The nearest positive weights that give the adjustment terms
#' the same totals then stand in for them, and a message says so.
#'
#' @section Imputed tables:
#' `source`, `target` or `cohort` can be a `mids` object from `mice::mice()`,
#' here or in any function but [transport_weights()]. The analysis runs in each
#' imputation and is pooled by Rubin's rules, with Barnard and Rubin's degrees
#' of freedom. Impute two tables separately and equally often; include the
#' outcome when imputing the source, and never the target's. Results describe
#' the model as it would do with complete covariates. Since imputed values have
#' seen their row's outcome, cross-validation is slightly optimistic where much
#' is missing.
#'
#' A pooled GLM predicts from its pooled coefficients, and any other learner by
#' its mean prediction. `weights()`, `augment()` and the overlap figures are
#' those of the first imputation; `$imputations` has each one's result.
#'
#' @param source A data frame with covariates and outcomes, or a `mids` object.
#' @param target A data frame with covariates, a `mids` object, a
#'   [table in a database][transportpred-databases], a survey design or a
#'   [target_summary()]. An outcome column is never read. `NULL` only for a
#'   sample's own [transport_accuracy()].
#' @param source_weights,target_weights,weights String or `NULL`: the column of
#'   sampling weights.
#' @param target_counts String or `NULL`: the target's column of whole-number
#'   counts.
#' @param cluster String or `NULL`: the column of cluster labels. For separate
#'   samples it can be named by table, as in `c(source = "hospital")` when only
#'   the source is clustered.
#' @param cohort A data frame with covariates for everyone, and outcomes for the
#'   source rows. The outcomes of other rows are never read.
#' @param in_source String: the logical or 0/1 column that marks source rows.
#' @return An object of class `transport_data`.
#' @seealso [transportpred-data] for how columns are checked and matched.
#' @examples
#' set.seed(1)
#' cohort <- data.frame(age = runif(600, 40, 80), site = rep(1:30, 20))
#' cohort$tested <- runif(600) < plogis(3 - 0.05 * cohort$age)
#'
#' nested <- transport_cohort(cohort, in_source = "tested", cluster = "site")
#' transport_weights(data = nested, adjust = ~age)
#'
#' census <- data.frame(age = c(45, 55, 65, 75), people = c(90, 80, 60, 30))
#' transport_data(cohort[cohort$tested, ], census, target_counts = "people")
#' @export
transport_data <- function(
  source,
  target,
  source_weights = NULL,
  target_weights = NULL,
  target_counts = NULL,
  cluster = NULL,
  ...
) {
  check_dots(...)
  if (missing(source) || missing(target)) {
    refuse_absent_table()
  }
  clusters <- cluster_columns(cluster)
  roles <- list(
    source = list(weight = check_column_name(source_weights)),
    target = list(
      weight = check_column_name(target_weights),
      count = check_column_name(target_counts)
    )
  )
  for (name in names(clusters)) {
    roles[[name]]$cluster <- clusters[[name]]
  }
  separate_samples(source, target, roles)
}

#' @rdname transport_data
#' @param ... Must be empty.
#' @export
transport_cohort <- function(
  cohort,
  in_source,
  weights = NULL,
  cluster = NULL,
  ...
) {
  check_dots(...)
  if (missing(cohort)) {
    refuse_argument("cohort", "a data frame")
  }
  if (missing(in_source) || is.null(check_column_name(in_source))) {
    refuse_argument("in_source", "the name of a column, in quotes")
  }
  roles <- list(
    weight = check_column_name(weights),
    cluster = check_column_name(cluster)
  )
  cohorts <- lapply(completed_tables(cohort), as_table, "cohort")
  join_imputations(lapply(cohorts, split_cohort, in_source, roles))
}

split_cohort <- function(cohort, in_source, roles) {
  member <- source_membership(cohort, in_source)
  cohort[[in_source]] <- NULL
  part <- function(rows) {
    new_part(vec_slice(cohort, rows), "cohort", roles, position = rows)
  }
  new_data(part(which(member)), part(which(!member)), nested = TRUE)
}

cluster_columns <- function(cluster) {
  tables <- c("source", "target")
  cluster <- with_cause(
    cluster, "argument",
    "{.arg cluster} must be the name of a column, in quotes."
  )
  if (is.null(names(cluster))) {
    return(list(source = check_column_name(cluster), either = cluster))
  }
  if (!is.character(cluster) || !all(names(cluster) %in% tables)) {
    refuse_argument("cluster", "a column name, or c(source = , target = )")
  }
  as.list(cluster)
}

#' @param cohort A plain data frame.
#' @param name String: the column that marks source rows.
#' @return Logical, by row. Empty rows go with the others, to be dropped there.
#' @noRd
source_membership <- function(cohort, name) {
  check_columns(cohort, name, "cohort")
  member <- plain_column(cohort[[name]], name, "cohort", by_code = TRUE)
  member[empty_rows(cohort, which(is.na(member)))] <- FALSE
  if (!(is.logical(member) || is.numeric(member)) || !all(member %in% 0:1)) {
    refuse("type", c(
      "Column {.field {name}} of {.arg cohort} must be TRUE/FALSE or 1/0 in
       every row, but it holds {.val {member[!member %in% 0:1][1]}}.",
      i = "Recode it so that TRUE marks the rows with outcomes."
    ))
  }
  if (length(unique(member)) == 1L) {
    refuse("rows", c(
      "Column {.field {name}} of {.arg cohort} is {member[1]} in every row.",
      i = "A nested design needs rows inside and outside the source."
    ))
  }
  member == 1
}
