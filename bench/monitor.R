# The monitor's time for 100 periods, against one analysis of all their rows.
#
#   Rscript bench/monitor.R
library(transportpred)

draw <- function(n, shift) {
  people <- as.data.frame(matrix(rnorm(5 * n, shift), n))
  people$ward <- sample(letters[1:6], n, TRUE)
  people$sex <- sample(c("female", "male"), n, TRUE)
  people$died <- rbinom(n, 1, plogis(people$V1 + people$V2 / 2 - 1.5))
  people
}

seconds <- function(run) median(replicate(3, system.time(run())[["elapsed"]]))

set.seed(1)
model <- glm(died ~ ., binomial, draw(2000, 0))
sizes <- data.frame(
  source = c(2000, 2000, 20000, 20000),
  period = c(200, 2000, 1000, 10000)
)
for (i in seq_len(nrow(sizes))) {
  source <- draw(sizes$source[i], 0)
  target <- cbind(draw(100 * sizes$period[i], 0.1), month = 1:100)
  sizes$one[i] <- seconds(\() transport_performance(model, source, target))
  sizes$monitor[i] <- seconds(\() {
    transport_monitor(model, source, target, ~month)
  })
}
print(transform(sizes, ratio = monitor / one), digits = 2)
