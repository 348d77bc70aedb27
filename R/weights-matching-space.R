# Rows as points, at Mahalanobis distances from one another. Rows that are alike
# share a site, so that ties cost nothing.

check_exact <- function(exact) {
  columns <- all.vars(check_one_sided(exact))
  if (!all(all.names(exact) %in% c("~", "+", columns)) || "." %in% columns) {
    refuse_argument("exact", "a formula of plain columns, such as ~ sex + site")
  }
  if (length(columns) > 0L) columns
}

#' @param study A study.
#' @param design The design of the adjustment terms.
#' @param exact Character or `NULL`: columns that matches must agree in.
#' @return A list of strata. Each has `source` and `target` sites: a list of
#'   their `rows`, each row's `site`, and the sites' whitened (`x`) and
#'   standardised (`plain`) coordinates.
#' @noRd
matching_space <- function(study, design, exact) {
  absent <- setdiff(exact, study$covariates)
  if (length(absent) > 0L) {
    refuse("argument", "{.arg exact} uses {.field {absent}}, which must be in
                        {.arg adjust} too.")
  }
  plain <- standardized(design_matrix(design), row_weights(study))
  whitener <- whitening(plain, row_weights(study))
  pattern <- row_patterns(list(plain))
  sites <- function(rows) {
    first <- !duplicated(pattern[rows])
    distinct <- plain[rows[first], , drop = FALSE]
    list(
      rows = rows,
      site = match(pattern[rows], pattern[rows][first]),
      x = distinct %*% whitener,
      plain = distinct
    )
  }
  # A case never stands for a non-case.
  keys <- study$frame[c(exact, study$strata$disease)]
  stratum <- row_patterns(lapply(keys, single_precision), design$rows)
  lapply(unname(split(seq_len(design$rows), stratum)), function(rows) {
    labelled <- study$rows$labelled[rows]
    list(source = sites(rows[labelled]), target = sites(rows[!labelled]))
  })
}

# Constant columns are dropped; if all are, every row is at one point.
standardized <- function(x, amount) {
  share <- amount / sum(amount)
  dimnames(x) <- NULL
  varies <- logical(ncol(x))
  for (j in seq_along(varies)) {
    column <- x[, j]
    varies[j] <- diff(cpp_extremes(column)) > 0
    moments <- cpp_moments(column, list(share), cbind(c(0L, nrow(x))))
    x[, j] <- (column - moments[1L]) / moments[2L]
  }
  if (!any(varies)) {
    return(matrix(0, nrow(x)))
  }
  if (all(varies)) x else x[, varies, drop = FALSE]
}

# The symmetric inverse root of the correlations, which keeps each whitened
# column close to its own covariate. Collinear directions are dropped.
whitening <- function(plain, amount) {
  scaled <- as_form(plain) * sqrt(amount / sum(amount))
  spectrum <- eigen(form_products(scaled, ncol(plain)), TRUE)
  kept <- spectrum$values > 1e-10
  axes <- spectrum$vectors[, kept, drop = FALSE]
  axes %*% (t(axes) / sqrt(spectrum$values[kept]))
}

#' @param space From `matching_space()`.
#' @param amount Double, by row: one analysis's row weights.
#' @return Its strata that have weight on both sides, as `occupied_sites()`.
#' @noRd
occupied_strata <- function(space, amount) {
  strata <- lapply(space, lapply, occupied_sites, amount)
  Filter(
    function(x) min(length(x$source$rows), length(x$target$rows)) > 0L,
    strata
  )
}

#' @param sites One side of a stratum.
#' @inheritParams occupied_strata
#' @return The sites of the rows that have weight, with each site's `mass` and
#'   its `size` in rows.
#' @noRd
occupied_sites <- function(sites, amount) {
  used <- amount[sites$rows] > 0
  if (!all(used)) {
    kept <- unique(sites$site[used])
    sites <- list(
      rows = sites$rows[used],
      site = match(sites$site[used], kept),
      x = sites$x[kept, , drop = FALSE],
      plain = sites$plain[kept, , drop = FALSE]
    )
  }
  sites$mass <- site_sums(sites, amount)
  sites$size <- tabulate(sites$site, nrow(sites$x))
  sites
}

site_sums <- function(sites, values) {
  cpp_sum_by(values[sites$rows], sites$site, nrow(sites$x))
}
