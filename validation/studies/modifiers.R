# The modifier test's rejections at 5%, and the coverage of the gap's parts. The
# prediction is constant, and only `real` modifies its error.

#' @param noise A function of the people: outcomes whose mean square is 1.
modifier_scenario <- function(
  n,
  noise,
  cluster = NULL,
  weights = NULL,
  binary = FALSE
) {
  draw <- function(shift) {
    site <- rep(seq_len(n / 10), each = 10)
    people <- data.frame(
      real = rbinom(n, 1, 0.3 + 0.2 * shift),
      normal = rnorm(n, 0.3 * shift) *
        sqrt(0.5) +
        if (is.null(cluster)) {
          rnorm(n, sd = sqrt(0.5))
        } else {
          rnorm(n / 10, sd = sqrt(0.5))[site]
        },
      skewed = rlnorm(n, 0.1 * shift),
      rare = runif(n) < 0.05,
      levels = sample(letters[1:6], n, TRUE),
      weight = runif(n, 0.3, 3),
      site = site + shift * n
    )
    people$y <- if (binary) {
      rbinom(n, 1, 0.08 + 0.1 * people$real)
    } else {
      noise(people) * sqrt(1 + 0.5 * people$real)
    }
    people
  }
  # The mean loss where `real` is 1, less that where it is 0.
  effect <- if (binary) 0.1 * (0.9^2 - 0.1^2) else 0.5
  function() {
    table <- tidy(transport_modifiers(
      transport_mse(
        function(people) rep(0.1 * binary, nrow(people)),
        data = transport_data(draw(0), draw(1), weights, cluster = cluster),
        adjust = ~ real + normal + skewed + rare + levels,
        outcome = "y",
        inference = "none",
        estimator = "weighting",
        threads = 1
      ),
      threads = 1
    ))
    table <- table[
      match(c("real", "normal", "skewed", "rare", "levels"), table$covariate),
    ]
    rejected <- c(table$p.value, min(table$p.holm[-1])) < 0.05
    rbind(
      figures(
        "rejected, %",
        setNames(100 * rejected, c(table$covariate, "any null, Holm"))
      ),
      data.frame(
        quantity = "part of gap",
        estimator = table$covariate,
        table[c("estimate", "conf.low", "conf.high")],
        truth = c(0.2 * effect, 0, 0, 0, 0)
      )[1:2, ]
    )
  }
}

normal_noise <- function(people) rnorm(nrow(people))
heavy_noise <- function(people) rt(nrow(people), 5) / sqrt(5 / 3)
shared_noise <- function(people) {
  (rnorm(nrow(people)) + rnorm(max(people$site))[people$site]) / sqrt(2)
}
# The same mean loss throughout, but a variance of it that moves with `normal`.
uneven_noise <- function(people) {
  chance <- plogis(1 - people$normal)
  rnorm(nrow(people)) * rbinom(nrow(people), 1, chance) / sqrt(chance)
}

list(
  title = "The modifier test, and the split of the gap",
  runs = 1000L,
  scenarios = list(
    "200 rows" = modifier_scenario(200, normal_noise),
    "1,000 rows" = modifier_scenario(1000, normal_noise),
    "heavy tails, 500 rows" = modifier_scenario(500, heavy_noise),
    "uneven variance, 500 rows" = modifier_scenario(500, uneven_noise),
    "binary, 500 rows" = modifier_scenario(500, binary = TRUE),
    "sampling weights, 500 rows" = modifier_scenario(
      500,
      normal_noise,
      weights = "weight"
    ),
    "50 clusters of 10" = modifier_scenario(500, shared_noise, cluster = "site")
  ),
  report = function(results) {
    results$truth[results$interval == 0] <- NA
    results[c(
      "scenario",
      "quantity",
      "estimator",
      "runs",
      "mean",
      "truth",
      "coverage_given"
    )]
  }
)
