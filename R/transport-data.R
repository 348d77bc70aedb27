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
#' @section Several sites:
#' Estimates assume that people with the same covariates have the same outcomes
#' in both populations. A departure from that is called *outcome shift*. If the
#' source has several hospitals, regions or periods, name them with `site`.
#' [transport_performance()] then measures the shift between them, and gives an
#' interval for a new site beside the confidence interval; see
#' [transport_sites()].
#'
#' @section A partly labelled target:
#' If you know the outcomes of some of the target's rows (their *labels*), name
#' their column with `target_outcome`; `NA` means not labelled. The headline
#' estimate of [transport_performance()] then comes from the labels, and holds
#' under any outcome shift. The source only adds precision, and little of it:
#' labels buy validity. The print also tests for outcome shift, by comparing the
#' labels' mean outcome with the one that the source predicts. A shift that
#' leaves that mean alone shows only in the metrics.
#'
#' Unless every row is labelled, `label_probability` must say how rows came to
#' be:
#'
#' * One number, their share, if they are a simple random sample.
#' * The name of a column with every row's probability, as from
#'   [transport_sample()]. Labels that are too few, or whose predictions are too
#'   high or low for those probabilities, are refused.
#' * A one-sided formula of the target's columns, if those decided who has a
#'   label. A logistic model is fitted to them and to the prediction. It is
#'   right only if having a label says nothing more of the outcome.
#'
#' That last condition fails where outcomes arrive late, since deaths are known
#' sooner than survival, and no check can be sure to see it. Write the outcome
#' as `Surv(time, status)` instead, and give every row's follow-up so far, as in
#' `target_outcome = c("time", "status")`.
#'
#' With `target_counts`, a labelled row stands for that many people who were
#' each labelled, and each had that outcome. Models are never fitted to labels.
#'
#' @section Had nobody been treated:
#' A model that guides treatment should predict the risk without it. `treated`
#' names a column that marks who was treated. Only the untreated rows' outcomes
#' are then used, and they are weighted to stand for the whole target:
#' `transport_cohort(cohort, treated = "statin")` estimates the model's
#' performance in the whole cohort had nobody taken a statin. A model that reads
#' the column is told that nobody is treated; a column of predictions must
#' already be those for no treatment. `adjust` must hold every confounder of
#' treatment, which no data can check, and every kind of person must have had
#' some chance of going untreated. Treatment is taken to be decided at the start
#' of follow-up.
#'
#' @section A survey:
#' `target` or `source` can be a design from `survey::svydesign()`,
#' `svrepdesign()` or `calibrate()`, here or in any function. Its weights are
#' used throughout, and its part of each variance is the survey package's, with
#' its strata, clusters, replicate weights and options for a lone sampling unit.
#' Restrict it with `subset()`. The bootstrap is refused, because it would
#' ignore the design. Linear calibration can give negative weights, with which
#' no model can be fitted. They are refused in a source. In a target, the
#' nearest positive weights that give the adjustment terms the same totals then
#' stand in for them, and a message says so.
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
#' @param source A data frame with covariates and outcomes, a survey design or a
#'   `mids` object.
#' @param target A data frame with covariates, a `mids` object, a
#'   [table in a database][transportpred-databases], a survey design or a
#'   [target_summary()]. An outcome column is read only if `target_outcome`
#'   names it. With `NULL`, the source is its own target.
#' @param source_weights,target_weights,weights String or `NULL`: the column of
#'   sampling weights.
#' @param target_counts String or `NULL`: the target's column of whole-number
#'   counts.
#' @param cluster String or `NULL`: the column of cluster labels. For separate
#'   samples it can be named by table, as in `c(source = "hospital")` when only
#'   the source is clustered.
#' @param site String or `NULL`: the source's column of sites. The target needs
#'   no such column.
#' @param target_outcome Strings or `NULL`: the target's column of outcomes; or
#'   its columns, if the outcome is made of several. Where their names differ
#'   from the source's, write them as in `c(time = "days", status = "dead")`.
#' @param label_probability A number, the name of a column, a one-sided formula
#'   or `NULL`; see A partly labelled target.
#' @param treated String or `NULL`: the source's logical or 0/1 column that
#'   marks treated rows.
#' @param cohort A data frame with covariates for everyone, and outcomes for the
#'   source rows. The outcomes of other rows are never read.
#' @param in_source String: the logical or 0/1 column that marks source rows.
#'   With `treated` it can be `NULL`, for every row.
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
  target = NULL,
  source_weights = NULL,
  target_weights = NULL,
  target_counts = NULL,
  cluster = NULL,
  ...,
  site = NULL,
  target_outcome = NULL,
  label_probability = NULL,
  treated = NULL
) {
  check_dots(...)
  if (missing(source)) {
    refuse_absent_table()
  }
  clusters <- cluster_columns(cluster)
  roles <- list(
    source = list(
      weight = check_column_name(source_weights),
      site = check_column_name(site)
    ),
    target = list(
      weight = check_column_name(target_weights),
      count = check_column_name(target_counts)
    )
  )
  for (name in names(clusters)) {
    roles[[name]]$cluster <- clusters[[name]]
  }
  check_label_arguments(target_outcome, label_probability)
  if (!is.null(check_column_name(treated)) && !is.null(target_outcome)) {
    refuse("argument", "The target's outcomes include the effect of treatment,
                        so {.arg treated} cannot go with {.arg
                        target_outcome}.")
  }
  designs <- lapply(
    imputations(separate_samples(source, target, roles)),
    function(data) {
      data$imputations <- NULL
      data$target <- with_labels(
        data$target,
        target_outcome,
        label_probability,
        before_imputation(target)
      )
      without_treatment(data, treated)
    }
  )
  join_imputations(designs)
}

#' @rdname transport_data
#' @param ... Must be empty.
#' @export
transport_cohort <- function(
  cohort,
  in_source = NULL,
  weights = NULL,
  cluster = NULL,
  ...,
  treated = NULL
) {
  check_dots(...)
  if (missing(cohort)) {
    refuse_argument("cohort", "a data frame")
  }
  if (is.null(c(check_column_name(in_source), check_column_name(treated)))) {
    refuse_argument("in_source", "the name of a column, in quotes")
  }
  roles <- list(
    weight = check_column_name(weights),
    cluster = check_column_name(cluster)
  )
  cohorts <- lapply(completed_tables(cohort), as_table, "cohort")
  designs <- lapply(cohorts, split_cohort, in_source, roles)
  join_imputations(lapply(designs, without_treatment, treated))
}

split_cohort <- function(cohort, in_source, roles) {
  member <- source_membership(cohort, in_source)
  cohort <- drop_columns(cohort, in_source)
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
#' @param name String or `NULL`: the column that marks source rows.
#' @return Logical, by row. Empty rows go with the others, to be dropped there.
#' @noRd
source_membership <- function(cohort, name) {
  if (is.null(name)) {
    return(rep(TRUE, vec_size(cohort)))
  }
  member <- read_flags(cohort, name, "cohort", "the rows with outcomes")
  if (length(unique(member)) == 1L) {
    refuse("rows", c(
      "Column {.field {name}} of {.arg cohort} is {member[1]} in every row.",
      i = "A nested design needs rows inside and outside the source."
    ))
  }
  member
}
