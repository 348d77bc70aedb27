# How often the overlap check fires, and how often the default interval misses
# the truth without it. Covariates are independent standard normals. The
# populations differ in x1 alone, which is also what a steep loss depends on.

truncated <- function(n, keep) {
  x <- rnorm(2 * n)
  x[keep(x)][seq_len(n)]
}

shift <- function(mean = 0, sd = 1, source = rnorm) {
  list(mean = mean, sd = sd, source = source)
}

shifts <- list(
  "0 SD" = shift(0),
  "0.5 SD" = shift(0.5),
  "1 SD" = shift(1),
  "1.5 SD" = shift(1.5),
  "2 SD" = shift(2),
  "3 SD" = shift(3),
  "missing tail" = shift(source = function(n) truncated(n, \(x) x < 1.645)),
  "hole" = shift(source = function(n) truncated(n, \(x) x < 0.25 | x > 0.75)),
  "narrower" = shift(sd = 0.5)
)

# The model predicts the true mean, so the expected loss is exp(slope * x1).
scenario <- function(shift, covariates, rows, loss) {
  shift <- shifts[[shift]]
  slope <- c(flat = 0, steep = 1)[[loss]]
  truth <- exp(slope * shift$mean + (slope * shift$sd)^2 / 2)
  # Fewer runs where each costs more.
  cost <- findInterval(rows * covariates, c(1e4, 5e4, 1e6))
  runs <- c(400, 250, 100, 40)[cost + 1]
  # The check fires in every run of these.
  runs <- if (shift$mean >= 2) runs / 10 else runs
  at_most(runs, function() {
    source <- normal_covariates(rows, covariates)
    target <- normal_covariates(rows, covariates)
    source$x1 <- shift$source(rows)
    target$x1 <- rnorm(rows, shift$mean, shift$sd)
    source$y <- rnorm(rows, source$x1, exp(slope * source$x1 / 2))
    result <- transport_mse(
      function(people) people$x1,
      source,
      target,
      adjust = ~.,
      outcome = "y",
      estimator = "doubly_robust",
      threads = 1
    )
    against(result, c(mse = truth))
  })
}

grid <- expand.grid(
  loss = c("flat", "steep"),
  covariates = c(1, 5, 20),
  rows = c(200, 2000, 50000),
  shift = names(shifts),
  stringsAsFactors = FALSE
)
grid <- grid[grid$rows == 200 | grid$covariates != 5, ]
cells <- do.call(Map, c(list(scenario), grid))
names(cells) <- with(
  grid,
  sprintf(
    "%s; %d rows a side; %d covariates; %s",
    shift,
    rows,
    covariates,
    loss
  )
)

paper <- lapply(c(200, 1000, 10000), function(n) {
  fixed_model(
    paper_design,
    n,
    function(people) -6 + 5.7 * people$x,
    metrics = "mse",
    adjust = ~x,
    estimator = "doubly_robust"
  )
})
names(paper) <- sprintf("paper; %d people", c(200, 1000, 10000))

list(
  title = "Alarms and silent misses of the overlap check",
  runs = 1000L,
  scenarios = c(paper, cells),
  report = function(results) {
    results[c("scenario", "runs", "coverage", "alarm", "silent_miss")]
  }
)
