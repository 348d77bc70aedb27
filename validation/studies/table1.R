# Table 1 of Steingrimsson, Gatsonis and Dahabreh (2021). The vignette runs the
# same simulation, with fewer runs.
source(
  system.file("studies", "paper.R", package = "transportpred"),
  local = TRUE
)

scenario <- function(model) {
  function() {
    run <- paper_run(paper_models$formula[[model]], paper_models$tailor[model])
    data.frame(
      quantity = "mse",
      estimator = c("naive", "weighting"),
      estimate = run[c("naive", "weighted")],
      conf.low = NA,
      conf.high = NA,
      truth = run[["true"]]
    )
  }
}

list(
  title = "Table 1 of the paper",
  runs = 10000L,
  scenarios = lapply(setNames(1:4, paper_models$label), scenario),
  report = function(results) {
    naive <- results[results$estimator == "naive", ]
    weighted <- results[results$estimator == "weighting", ]
    printed <- paper_table_1[match(naive$scenario, paper_models$label), ]
    ours <- cbind(naive$truth, naive$mean, weighted$mean)
    data.frame(
      model = naive$scenario,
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
