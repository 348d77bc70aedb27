# Where a requirement first fails.

#' @param requirement The user's one-sided formula, or `NULL`.
#' @return A list with, for each comparison, its `text`, the `id` of its metric,
#'   its `bound`, and the `sign` of a value less the bound that meets it.
#' @noRd
requirement_clauses <- function(requirement) {
  read <- function(x) {
    if (rlang::is_call(x, c("&", "&&", "("))) {
      return(do.call(c, lapply(as.list(x)[-1L], read)))
    }
    compares <- rlang::is_call(x, c("<", "<=", ">", ">=")) && is.name(x[[2L]])
    bound <- if (compares) {
      tryCatch(eval(x[[3L]], environment(requirement)), error = \(problem) NULL)
    }
    if (!is_number(bound)) {
      refuse("argument", c(
        "{.arg requirement} cannot hold {.code {code_text(x)}}.",
        i = "Compare a metric, on the left, with a number, as in
             {.code ~ auc >= 0.7 & brier < 0.15}."
      ))
    }
    id <- as.character(x[[2L]])
    list(list(
      text = paste(id, as.character(x[[1L]]), exact_text(signif(bound, 4L))),
      id = id,
      bound = bound,
      sign = if (rlang::is_call(x, c(">", ">="))) 1 else -1
    ))
  }
  if (!is.null(requirement)) read(requirement[[2L]])
}

#' @param clauses From `requirement_clauses()`.
#' @param cells The cells along the range, with their `eta`.
#' @param estimates A function of `eta` that gives the estimates, by id.
#' @return A data frame with a row for each clause and side; or `NULL`.
#' @noRd
tipping_points <- function(clauses, cells, estimates) {
  rows <- lapply(clauses, function(clause) {
    check_choice(clause$id, unique(cells$id), "requirement")
    own <- cells[cells$id == clause$id, ]
    check_number(clause$bound, own$lowest[1L], own$highest[1L], clause$id)
    if (anyNA(own$raw)) {
      refuse("argument", "{.val {clause$id}} is not available at every
                          {.arg eta},
                          so it has no tipping point.")
    }
    eta <- c(
      first_failure(clause, own[rev(which(own$eta <= 0)), ], estimates),
      first_failure(clause, own[own$eta >= 0, ], estimates)
    )
    data.frame(
      requirement = clause$text,
      metric = clause$id,
      bound = clause$bound,
      side = c("below", "above"),
      eta = eta,
      outcome = vapply(eta, \(x) if (is.na(x)) x else estimates(x)[[1L]], 0)
    )
  })
  do.call(rbind, rows)
}

# `cells` run outward from 0.
first_failure <- function(clause, cells, estimates) {
  failed <- match(TRUE, clause$sign * (cells$raw - clause$bound) < 0)
  if (is.na(failed) || failed == 1L) {
    return(0 * failed)
  }
  ends <- sort(cells$eta[failed - 0:1])
  margin <- function(eta) estimates(eta)[[clause$id]] - clause$bound
  stats::uniroot(margin, ends, tol = 1e-6 * diff(ends))$root
}
