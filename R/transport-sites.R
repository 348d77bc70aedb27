#' Check transport against each of the source's sites
#'
#' A confidence interval allows for sampling error alone. Real hospitals also
#' differ in ways that no covariate records, and a source with several sites
#' shows by how much. Name them with `site` in [transport_data()], and
#' [transport_performance()] leaves out each in turn. It estimates the site's
#' performance from the other sites and the site's covariates, and compares that
#' with what the site's own outcomes give. This function shows that *back-test*.
#'
#' @section The interval for a new site:
#' Each site's deviation is its observed value less its transported one, on the
#' scale where the metric is unbounded (see Intervals in
#' [transport_performance()]). A random-effects model, fitted by restricted
#' maximum likelihood, separates their real spread \eqn{\tau} from their
#' sampling error. With \eqn{K} sites, the interval is the estimate plus the
#' mean deviation, plus or minus \eqn{t_{K-2}} times the root of three
#' variances: \eqn{\tau^2}, that of the mean deviation, and that of the
#' estimate.
#'
#' It should hold the target's true value **if the target is one more site like
#' these**. It is too narrow for a target that is unlike them all, as another
#' health system may be, and too wide for one that pools many sites. The value
#' that a small target later observes has sampling error of its own besides.
#' Periods can serve as sites, but a trend over time is not extrapolated.
#'
#' @section Which sites are left out:
#' A site must have 30 rows, and 10 events and non-events at the whole source's
#' rate. Of those, the largest 50 are used. The others always stay in the
#' source. The interval needs 3 sites, and is very wide with fewer than about 6.
#'
#' A model that was trained on the source is refitted without the site, and
#' cross-validated in the others, in five folds. A site's rows that are like no
#' other site's are left out of both its estimates. Subgroups get no new-site
#' interval.
#'
#' @param x A result of [transport_performance()] whose source has sites, or a
#'   [transport_model()] with such a source.
#' @param ... Must be empty.
#' @param level Number or `NULL`: the intervals' level; by default that of `x`.
#' @return An object of class `transport_sites`. `plot()` draws a forest plot.
#'   `tidy()` and `as.data.frame()` give a row for each metric and site, with:
#' * its `rows`, and the `naive`, `transported` and `observed` values;
#' * the transported value's confidence interval (`conf.low`, `conf.high`), and
#'   its new-site interval from the other sites' deviations (`pred.low`,
#'   `pred.high`);
#' * the observed value's interval (`observed.low`, `observed.high`);
#' * whether each of the first two intervals held the observed value, once it is
#'   widened for that value's sampling error (`conf.held`, `pred.held`).
#' @examples
#' set.seed(1)
#' risk <- function(newdata) plogis(-6 + 0.08 * newdata$age)
#' cohort <- data.frame(hospital = rep(1:8, each = 400))
#' cohort$age <- rnorm(3200, 55 + cohort$hospital, 10)
#' care <- rnorm(8, sd = 0.3)[cohort$hospital]
#' cohort$died <- rbinom(3200, 1, plogis(qlogis(risk(cohort)) + care))
#' clinic <- data.frame(age = rnorm(500, 63, 10))
#'
#' result <- transport_performance(risk,
#'   transport_data(cohort, clinic, site = "hospital"),
#'   metrics = c("brier", "oe_ratio"), adjust = ~age, outcome = "died"
#' )
#' result
#' transport_sites(result)
#' plot(transport_sites(result))
#' @export
transport_sites <- function(x, ..., level = NULL) {
  check_dots(...)
  if (!missing(x) && length(tailored_fits(list(x))) > 0L) {
    x <- transport_performance(x)
  }
  if (missing(x) || !inherits(x, "transport_performance")) {
    refuse_argument("x", "from transport_performance() or transport_model()")
  }
  sites <- open_result(x)$sites
  if (length(sites$tested) == 0L) {
    refuse("argument", c(
      "This result has no site that was left out.",
      i = "It needs {.arg site} in {.fn transport_data}, intervals, and sites
           that are large enough; see {.help transport_sites}."
    ))
  }
  level <- check_level(level %||% x$level)
  cells <- sites$cells
  reasons <- stats::setNames(cells$undefined, cells$site)
  new_result(
    list(
      table = site_table(sites, level),
      total = sites$total,
      level = level,
      notes = notes_by_part(
        reasons[!is.na(reasons)],
        "Some estimates are not available in %s: %s."
      )
    ),
    "transport_sites"
  )
}

site_table <- function(sites, level) {
  cells <- sites$cells
  cells <- vec_slice(cells, order(match(cells$id, cells$id)))
  by <- function(estimator) vec_slice(cells, cells$estimator == estimator)
  transported <- by(sites$estimator)
  deviation <- by("difference")
  observed <- cell_estimates(by("labelled"), level)
  limits <- function(noise) {
    each <- function(i) {
      new_site_limits(
        vec_slice(transported, i),
        sites,
        level,
        transported$site[i],
        noise[i]
      )
    }
    bind_rows(lapply(seq_along(noise), each))
  }
  # With this, the transported value's variance becomes the deviation's.
  noise <- deviation$std_error^2 -
    (unbounded(transported)$slope * transported$std_error)^2
  widened <- limits(noise)
  data.frame(
    label = threshold_labels(transported),
    metric = sub("\\[overall\\]$", "", transported$id),
    transported[c("site", "rows")],
    naive = shown_estimates(by("naive")),
    transported = shown_estimates(transported),
    observed = observed$estimate,
    cell_estimates(transported, level)[c("conf.low", "conf.high")],
    limits(numeric(length(noise))),
    observed.low = observed$conf.low,
    observed.high = observed$conf.high,
    conf.held = abs(deviation$raw) <=
      stats::qnorm((1 + level) / 2) * deviation$std_error,
    pred.held = widened$pred.low <= observed$estimate &
      observed$estimate <= widened$pred.high
  )
}
