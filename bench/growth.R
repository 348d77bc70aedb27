# What ten times the rows, subgroups or thresholds costs, and what one bootstrap
# replicate does. Linux only.
#
#   Rscript bench/growth.R
library(transportpred)
source("bench/measure.R")
source("bench/tables.R")

set.seed(1)
tenth <- ordinary_study(2000)
full <- ordinary_study(20000)

cost <- function(call) {
  unlist(measure(\() is.null(call()), 3)[c("seconds", "peak")])
}

whole <- cost(\() judge(full))
replicates <- cost(\() judge(tenth, inference = "bootstrap", replicates = 200))
unit <- cost(tenth$unit)
growth <- rbind(
  `12,000 to 120,000 rows` = whole / cost(\() judge(tenth)),
  `5 to 50 subgroups` = cost(\() groups(full, 50)) / cost(\() groups(full, 5)),
  `10 to 100 thresholds` = cost(\() judge(full, threshold = steps(100))) /
    cost(\() judge(full, threshold = steps(10)))
)
large <- ordinary_study(200000)
growth <- rbind(
  growth,
  `120,000 to 1.2 million rows` = cost(\() judge(large)) / whole
)
print_row(c("Ten times as many", "Time", "The process's peak memory"))
print_row(rep("---", 3))
for (name in rownames(growth)) {
  print_row(c(name, signif(growth[name, ], 2)))
}

cat(
  "\nOne of 200 replicates in 12,000 rows, over glm() in those rows:",
  signif(replicates[[1]] / 200 / unit[[1]], 2),
  "\n"
)
