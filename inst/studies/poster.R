# The simulated cancer screening test of the poster on diagnostic tests, as its
# formulas are printed.

poster_parameters <- list(
  A = list(
    female = 0.5,
    age = c(0.2, 0.5, 0.3),
    smoked = 0.1,
    prevalence = 0.015,
    stage = c(0.3, 0.4, 0.2, 0.1)
  ),
  B = list(
    female = 0.6,
    age = c(0.1, 0.2, 0.7),
    smoked = 0.3,
    prevalence = 0.03,
    stage = c(0.1, 0.1, 0.4, 0.4)
  )
)

# Every kind of person in a population, with their `share` of it, the share of
# their sex, age and smoking `pattern`, and their chance of a `positive` test.
poster_population <- function(name, changes = list()) {
  p <- modifyList(poster_parameters[[name]], changes)
  kinds <- expand.grid(female = 0:1, age = 1:3, smoked = 0:1, stage = 0:4)
  pattern <- dbinom(kinds$female, 1, p$female) *
    p$age[kinds$age] *
    dbinom(kinds$smoked, 1, p$smoked)
  log_odds <- log(0.8^kinds$female * c(0.5, 1, 2.5)[kinds$age] * 5^kinds$smoked)
  excess <- function(b) {
    weighted.mean(plogis(b + log_odds), pattern) - p$prevalence
  }
  if (is.null(p$intercept)) {
    p$intercept <- uniroot(excess, c(-10, 0), tol = 1e-12)$root
  }
  risk <- plogis(p$intercept + log_odds)
  cancer <- kinds$stage > 0
  stage <- replace(kinds$stage, !cancer, NA)
  table <- data.frame(
    sex = factor(kinds$female, 0:1, c("male", "female")),
    age = factor(kinds$age, 1:3, c("<50", "50-64", "65+")),
    smoked = kinds$smoked == 1,
    cancer,
    stage = factor(stage),
    share = pattern * ifelse(cancer, risk * p$stage[stage], 1 - risk),
    pattern = pattern * ifelse(cancer, p$stage[stage], 1),
    positive = ifelse(
      cancer,
      0.2 + 0.1 * (stage - 1) + 0.05 * (kinds$age - 1) + 0.1 * kinds$smoked,
      0.2 - 0.02 * (kinds$age - 1) - 0.05 * kinds$smoked
    )
  )
  structure(table, intercept = p$intercept)
}

# A population's exact accuracy, crude or adjusted for sex, age and smoking.
poster_exact <- function(kinds, adjusted = FALSE) {
  weight <- if (adjusted) kinds$pattern else kinds$share
  hit <- weighted.mean(kinds$positive, weight * kinds$cancer)
  pass <- 1 - weighted.mean(kinds$positive, weight * !kinds$cancer)
  p <- sum(kinds$share[kinds$cancer])
  c(
    sensitivity = hit,
    specificity = pass,
    ppv = p * hit / (p * hit + (1 - p) * (1 - pass)),
    npv = (1 - p) * pass / ((1 - p) * pass + p * (1 - hit))
  )
}

poster_draw <- function(kinds, n, among = TRUE) {
  people <- kinds[sample(nrow(kinds), n, TRUE, kinds$share * among), ]
  people$test <- runif(n) < people$positive
  people[c("sex", "age", "smoked", "cancer", "stage", "test")]
}

poster_a <- poster_population("A")
poster_b <- poster_population("B")

poster_studies <- function() {
  list(
    case_control = rbind(
      poster_draw(poster_a, 250, poster_a$cancer),
      poster_draw(poster_a, 250, !poster_a$cancer)
    ),
    screening_a = poster_draw(poster_a, 5000),
    screening_b = poster_draw(poster_b, 5000)
  )
}

poster_transports <- data.frame(
  label = c("case-control to A", "screening A to B", "case-control to B"),
  source = c("case_control", "screening_a", "case_control"),
  target = c("screening_a", "screening_b", "screening_b")
)

# The target's test results are never read.
poster_transport <- function(studies, i, adjusted, ...) {
  transport_accuracy(
    test ~ cancer,
    source = studies[[poster_transports$source[i]]],
    target = studies[[poster_transports$target[i]]],
    adjust = ~ sex + age + smoked + stage,
    standardize = if (adjusted) ~ sex + age + smoked,
    metrics = c("sensitivity", "specificity", "ppv", "npv"),
    ...
  )
}

# A study's own accuracy, from its own test results.
poster_own <- function(study, adjusted, sampling = "cohort", ...) {
  transport_accuracy(
    test ~ cancer,
    study,
    standardize = if (adjusted) ~ sex + age + smoked,
    sampling = sampling,
    metrics = c("sensitivity", "specificity", "ppv", "npv"),
    ...
  )
}

poster_truth <- function(i, adjusted) {
  poster_exact(if (i == 1) poster_a else poster_b, adjusted)
}
