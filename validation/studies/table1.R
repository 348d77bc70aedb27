# Table 1 of Steingrimsson, Gatsonis and Dahabreh (2021). The vignette runs the
# same simulation, with fewer runs.
source(
  system.file("studies", "paper.R", package = "transportpred"),
  local = TRUE
)

scenario <- function() {
  run <- paper_run()
  data.frame(
    quantity = rep(paper_labels, each = 2),
    estimator = c("naive", "weighting"),
    estimate = c(run[c("naive", "weighted"), ]),
    conf.low = NA,
    conf.high = NA,
    truth = rep(unname(run["true", ]), each = 2)
  )
}

list(
  title = "Table 1 of the paper",
  runs = 10000L,
  scenarios = list(paper = scenario),
  report = function(results) {
    naive <- results[results$estimator == "naive", ]
    weighted <- results[results$estimator == "weighting", ]
    printed <- paper_table_1[match(naive$quantity, paper_labels), ]
    ours <- cbind(naive$truth, naive$mean, weighted$mean)
    data.frame(
      model = naive$quantity,
      runs = naive$runs,
      true = ours[, 1],
      true_printed = printed$true,
      unweighted = ours[, 2],
      unweighted_printed = printed$naive,
      weighted = ours[, 3],
      weighted_printed = printed$weighted,
      weighted_mc_error = signif(weighted$bias_se, 2),
      largest_gap = round(apply(abs(ours - printed), 1, max), 2)
    )
  }
)
