# How long it takes to refuse input that is past a limit. To cap memory too:
#
#   (ulimit -v 2000000; Rscript bench/limits.R)
library(transportpred)

set.seed(1)
n <- 1e6
people <- data.frame(
  x = rnorm(n),
  y = rnorm(n),
  id = paste0("p", sample(n)),
  number = sample(n),
  a = sample(paste0("a", 1:600), n, TRUE),
  b = sample(paste0("b", 1:40), n, TRUE)
)
wide <- function(k) list2DF(setNames(rep(list(people$x), k), paste0("v", 1:k)))
fit <- function(formula, target = people) {
  transport_model(formula, people, target)
}

cases <- alist(
  "text identifier" = fit(y ~ x + id),
  "identifier in the target only" = fit(y ~ b, transform(people, b = id)),
  "factor(number)" = fit(y ~ factor(number)),
  "interaction of 24,000 columns" = fit(y ~ a * b),
  "600 levels in 2 million rows" = fit(y ~ a),
  "spline of 2,000 columns" = fit(y ~ splines::bs(x, df = 2000)),
  "400 columns in 2 million rows" = transport_weights(wide(400), wide(400), ~.),
  "20,000 columns" = transport_weights(wide(20000), wide(20000), ~.),
  "all triples of 60 columns" = transport_weights(wide(60), wide(60), ~ .^3),
  "a billion replicates" = transport_mse("x", people, people, replicates = 1e9)
)
for (name in names(cases)) {
  seconds <- system.time(
    verdict <- tryCatch(eval(cases[[name]]), error = identity)
  )[["elapsed"]]
  cat(sprintf("%-32s %4.2f s  %s\n", name, seconds, class(verdict)[1]))
}
