#' Split the target's error less the source's among the covariates
#' @param state From `restore_analysis()`, for one loss.
#' @param loss Double, by row.
#' @param bases From `modifier_bases()`.
#' @param threads Integer.
#' @return A list: the target's and the source's `errors`; `cells` for each
#'   covariate, the remainder and the gap; and `notes`.
#' @noRd
split_gap <- function(state, loss, bases, threads) {
  study <- state$plan$study
  ends <- describe_cells(state)
  whole <- as.matrix(pipeline_influence(state, identity)) %*% c(1, -1)
  gap <- ends$raw[1L] - ends$raw[2L]
  parts <- gap_contributions(study, loss, bases, threads)
  cells <- vec_slice(ends, rep(2:1, c(length(bases), 2L)))
  cells[c("raw", "lowest", "highest", "trials", "dimensions", "skew")] <- list(
    c(parts$values, gap - sum(parts$values), gap),
    -Inf,
    Inf,
    0,
    0L,
    0
  )
  influence <- cbind(parts$influence, whole - rowSums(parts$influence), whole)
  list(
    errors = list(
      target = ends$raw[1L],
      source = ends$raw[2L],
      estimator = estimator_names(ends$estimator[1L])[[1L]]
    ),
    cells = add_errors(cells, list(influence = influence), study)$cells,
    notes = c(
      reason_notes(ends, ends$undefined, "%s is not available: %s."),
      reason_notes(ends, ends$withheld, "No interval is given for %s: %s."),
      parts$note
    )
  )
}

#' @param study A study.
#' @inheritParams split_gap
#' @return A list: each covariate's contribution (`values`), their `influence`
#'   (rows by covariates), and a `note` on any that others took the credit for.
#' @noRd
gap_contributions <- function(study, loss, bases, threads) {
  amount <- row_weights(study)
  shares <- population_shares(study, 1)
  design <- new_design(Filter(length, bases), length(loss))
  weights <- cbind(amount * study$rows$labelled)
  fit <- fit_glm(design, loss, weights, response_families$signed, threads)
  check_converged(fit, "regression of the loss", "Simplify `adjust`.")
  sensitivity <- glm_sensitivity(fit)
  column <- fit$columns[[1L]]
  owner <- c(0L, rep(seq_along(bases), vapply(bases, ncol, 0L)))
  parts <- lapply(seq_along(bases), function(j) {
    effect <- drop(bases[[j]] %*% column$centered[owner == j])
    means <- vapply(shares[c("target", "source")], \(x) sum(x * effect), 0)
    shift <- crossprod(bases[[j]], shares$target - shares$source)
    list(
      value = means[[1L]] - means[[2L]],
      influence = shares$target *
        (effect - means[[1L]]) -
        shares$source * (effect - means[[2L]]) +
        amount * sensitivity(replace(0 * owner, owner == j, shift))
    )
  })
  aliased <- names(bases)[unique(owner[-column$kept])]
  list(
    values = vapply(parts, `[[`, 0, "value"),
    influence = vapply(parts, `[[`, loss, "influence"),
    note = if (length(aliased) > 0L) {
      phrase(
        "Earlier covariates determine part of {aliased}, and get its share."
      )
    }
  )
}

#' @param study A study.
#' @param columns Character: the covariates.
#' @return A named list of matrices, rows by basis columns.
#' @noRd
modifier_bases <- function(study, columns) {
  if (length(columns) == 0L) {
    refuse("argument", "There is no covariate in {.arg adjust} to examine.")
  }
  source <- part_rows(study, "source")
  lapply(study$frame[columns], function(x) {
    if (is_category(x) || count_to_three(x, length(source)) <= 2L) {
      levels <- unique(x[source])
      block <- indicator_block(
        vctrs::vec_match(x, levels),
        seq_along(levels)[-1L]
      )
      return(design_matrix(new_design(list(block), length(x))))
    }
    x <- as.double(x)
    x <- (x - mean(x[source])) / stats::sd(x[source])
    knots <- if (is_continuous(x, source)) spline_knots(length(source), 1L, 1L)
    if (length(knots) > 4L) {
      knots <- c(0.05, 0.35, 0.65, 0.95)
    }
    cbind(x, if (!is.null(knots)) spline_bends(x, source, knots))
  })
}
