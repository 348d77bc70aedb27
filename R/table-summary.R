#' Describe a target by a published table
#'
#' Pass the result as `target` when all that is known of a population is its
#' table of characteristics. The source is weighted by entropy balancing to have
#' exactly these means, standard deviations and proportions, and intervals allow
#' for the table's own sampling error.
#'
#' This assumes more than a target of rows does. Either the populations differ
#' only in the ways tabulated, or the expected loss is linear in them: a shift
#' in a correlation, a skew, or a variable that the table lacks is not
#' corrected. Give standard deviations where they are known. Overlap can be
#' checked only by the effective sample size, and what summaries and plots show
#' of the target beyond its table is the weighted source.
#'
#' The table is the `adjust` and entropy balancing the `method`, so neither is
#' given. The estimators are weighting and naive, with influence intervals;
#' `validation` can be `"cv"` or `"apparent"`. A table that no weighting of the
#' source can meet is an error that names the variable.
#'
#' @param n Whole number: the people that the table describes.
#' @param means,sds Numbers named by the source's columns, or `NULL`. A standard
#'   deviation needs its mean.
#' @param proportions A list named by the source's columns, or `NULL`. Each
#'   element is one proportion, for a logical or 0/1 column, or proportions
#'   named by level. Levels that are left out share the rest. A full set that
#'   sums to within 0.02 of 1 is rescaled.
#' @return An object of class `transport_summary`.
#' @examples
#' set.seed(1)
#' cohort <- data.frame(age = rnorm(1000, 55, 10), sex = c("F", "M"))
#' cohort$died <- rbinom(1000, 1, plogis(-6 + 0.08 * cohort$age))
#' registry <- target_summary(
#'   n = 412, means = c(age = 61.3), sds = c(age = 9.1),
#'   proportions = list(sex = c(M = 0.62))
#' )
#' risk <- function(newdata) plogis(-6 + 0.08 * newdata$age)
#' transport_mse(risk, cohort, registry, outcome = "died")
#' @export
target_summary <- function(n, means = NULL, sds = NULL, proportions = NULL) {
  n <- check_whole(if (!missing(n)) n, 2L, .Machine$integer.max, "n")
  means <- check_figures(means, "means")
  sds <- check_figures(sds, "sds")
  proportions <- check_proportions(proportions)
  if (any(sds <= 0) || !all(names(sds) %in% names(means))) {
    refuse_argument("sds", "positive, and only for variables in `means`")
  }
  variables <- c(names(means), names(proportions))
  if (length(variables) == 0L || anyDuplicated(variables) > 0L) {
    refuse("argument", "Give each variable once, in {.arg means} or in
                        {.arg proportions}.")
  }
  new_result(
    list(n = n, means = means, sds = sds, proportions = proportions),
    "transport_summary"
  )
}

check_figures <- function(x, name) {
  x <- unlist(x)
  sound <- is.numeric(x) && all(is.finite(x)) && rlang::is_dictionaryish(x)
  if (!is.null(x) && !sound) {
    refuse_argument(name, "numbers named by column, such as c(age = 61.3)")
  }
  x
}

check_proportions <- function(proportions) {
  proportions <- lapply(as.list(proportions), c)
  if (!rlang::is_dictionaryish(proportions)) {
    refuse_argument("proportions", "a list named by column")
  }
  for (name in names(proportions)) {
    x <- proportions[[name]]
    shaped <- is.numeric(x) && (length(x) == 1L || rlang::is_dictionaryish(x))
    if (!shaped || !isTRUE(all(x >= 0 & x <= 1) && sum(x) <= 1.02)) {
      refuse("argument", c(
        "The proportions of {.field {name}} must lie from 0 to 1, and sum to no
         more.",
        i = "Divide percentages by 100, and name them by level, as in
             {.code sex = c(male = 0.48)}."
      ))
    }
  }
  proportions
}

#' @export
table_kind.table_summary <- function(part) {
  new_table_kind(
    has_rows = FALSE,
    own_design = TRUE,
    suit = suit_summary,
    adjust = summary_adjust,
    units = function(part, rows) part$summary$n * proportions(rows$weight),
    size = function(part, used) list(target = part$summary$n),
    text = function(part) {
      paste("a published table of", count_text(part$summary$n), "people")
    },
    words = list(
      name = "published table",
      caveat = "Only what the table shows of the target is matched.",
      balance = paste(
        "Target figures that the table lacks",
        "are the weighted source's."
      ),
      assumption = paste(
        "The published figures capture",
        "every difference that matters."
      )
    )
  )
}

summary_adjust <- function(part, adjust) {
  if (!is.null(adjust)) {
    refuse("argument", "A published table is its own {.arg adjust}: leave that
                        out.")
  }
  part$summary$adjust
}

suit_summary <- function(settings) {
  unsuited <- c(
    method = !settings$method$name %in% c("logistic", "entropy"),
    estimator = !all(settings$estimator %in% c("weighting", "naive")),
    outcome_model = !is.null(
      settings$outcome_model %||% settings$outcome_learner
    ),
    na_action = settings$na_action == "indicator",
    pool_levels = !is.null(settings$pool_levels),
    inference = identical(settings$inference, "bootstrap"),
    validation = any(settings$validation %in% c("split", "optimism"))
  )
  if (any(unsuited)) {
    refuse("argument", c(
      "That {.arg {names(which(unsuited))[1]}} needs the target's rows, not a
       table of it.",
      i = "Leave it out; see {.help target_summary}."
    ))
  }
  settings$method$name <- "entropy"
  settings$estimator <- settings$estimator %||% c("weighting", "naive")
  settings
}
