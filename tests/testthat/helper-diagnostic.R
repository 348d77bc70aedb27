# A test that finds late stages and older cases more easily.
draw_patients <- function(n, shift = 0, intercept = -1) {
  people <- data.frame(
    age = rnorm(n, shift),
    smoker = runif(n) < 0.3 + shift / 4,
    w = runif(n, 1, 2)
  )
  people$ill <- runif(n) <
    plogis(intercept + 0.8 * people$age + 0.5 * people$smoker)
  late <- runif(n) < 0.5 - shift / 3
  people$stage <- ifelse(people$ill, ifelse(late, "late", "early"), NA)
  people$level <- rnorm(
    n,
    people$ill * (1 + late + 0.5 * people$age) + 0.3 * people$age
  )
  people$test <- people$level >= 1
  people
}

diagnostic_tables <- function(n = 400, seed = 1) {
  withr::local_seed(seed)
  list(source = draw_patients(n), target = draw_patients(n + 100, 0.4))
}

accuracy_of <- function(hit, pass, p) {
  c(
    sensitivity = hit,
    specificity = pass,
    ppv = p * hit / (p * hit + (1 - p) * (1 - pass)),
    npv = (1 - p) * pass / ((1 - p) * pass + p * (1 - hit)),
    lr_positive = hit / (1 - pass),
    lr_negative = (1 - hit) / pass
  )
}

weighted_accuracy <- function(people, w, p) {
  accuracy_of(
    weighted.mean(people$test, w * people$ill),
    weighted.mean(!people$test, w * !people$ill),
    p
  )
}
