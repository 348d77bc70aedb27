# The interval for a new site. Sites differ in their patients, and in the level
# and the steepness of their patients' risks.

site_metrics <- c("brier", "auc", "oe_ratio")

draw_site <- function(spread) {
  list(
    centre = rnorm(1, 0, 0.3),
    level = rnorm(1, 0, spread),
    slope = exp(rnorm(1, 0, spread / 2))
  )
}

site_people <- function(site, n) {
  people <- normal_covariates(n, 2)
  people$x1 <- people$x1 + site$centre
  signal <- 0.9 * people$x1 + 0.5 * people$x2
  with_outcome(people, plogis(-1.2 + site$level + site$slope * signal), NULL, 0)
}

new_site <- function(count, spread) {
  function() {
    sizes <- round(runif(count, 200, 800))
    source <- do.call(
      rbind,
      lapply(seq_len(count), function(k) {
        cbind(site_people(draw_site(spread), sizes[k]), site = k)
      })
    )
    target <- site_people(draw_site(spread), 2e4)
    table <- tidy(transport_performance(
      risk_score,
      transport_data(source, target[1:1000, c("x1", "x2")], site = "site"),
      metrics = site_metrics,
      adjust = ~ x1 + x2,
      outcome = "y",
      estimator = "doubly_robust",
      threads = 1
    ))
    wider <- transform(
      table,
      estimator = "new site",
      conf.low = table$pred.low,
      conf.high = table$pred.high
    )
    table$estimator <- "confidence"
    against(rbind(wider, table), true_scores(target$mean, risk_score(target)))
  }
}

list(
  title = "Coverage of a new site's true value",
  runs = 600,
  scenarios = list(
    "5 sites" = new_site(5, 0.3),
    "10 sites" = new_site(10, 0.3),
    "30 sites" = at_most(400, new_site(30, 0.3)),
    "10 sites, slight shift" = new_site(10, 0.1),
    "10 sites, no shift" = at_most(300, new_site(10, 0))
  ),
  report = function(results) {
    names(results)[names(results) == "estimator"] <- "interval type"
    results[c(
      "scenario",
      "quantity",
      "interval type",
      "runs",
      "coverage",
      "width"
    )]
  }
)
