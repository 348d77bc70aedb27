# A learner that needs no other package: weighted least squares or logistic
# regression on the first `columns` columns.
plain_learner <- function(...) {
  learner_custom(
    function(x, y, weights, family, columns = ncol(x)) {
      x <- cbind(1, x[, seq_len(columns), drop = FALSE])
      fit <- glm.fit(x, y, weights, family = family)
      list(b = replace(coef(fit), is.na(coef(fit)), 0), link = family$linkinv)
    },
    function(object, x) {
      object$link(cbind(1, x)[, seq_along(object$b), drop = FALSE] %*% object$b)
    },
    ...
  )
}

# Every weighting method. `given` reads the column `time`.
all_methods <- function() {
  methods <- list(
    logistic = "logistic",
    entropy = "entropy",
    discrete = "discrete",
    nearest = "nearest",
    kernel = "kernel",
    learner = weights_learner(learner_glm()),
    given = weights_given("time")
  )
  if (rlang::is_installed("rgenoud")) {
    methods$genetic <- weights_genetic(population = 10, generations = 1)
  }
  methods
}

all_learners <- function() {
  c(
    list(glm = learner_glm(), custom = plain_learner()),
    if (rlang::is_installed("glmnet")) {
      list(glmnet = learner_glmnet(nlambda = 8))
    },
    if (rlang::is_installed("ranger")) {
      list(ranger = learner_ranger(num.trees = 20))
    },
    if (rlang::is_installed("mgcv")) list(gam = learner_gam(k = 4))
  )
}

seeded <- function(code, seed = 1) withr::with_seed(seed, quietly(code))

# The paper's design: a straight line is wrong, most of all in the target.
curved_study <- function(n = 1000, seed = 1) {
  withr::local_seed(seed)
  x <- runif(n, 0, 10)
  people <- data.frame(x, y = 1 + x + x^2 / 2 + rnorm(n, sd = x))
  in_source <- runif(n) < plogis(1.5 - 0.3 * x)
  list(source = people[in_source, ], target = people[!in_source, ])
}

# Squared Mahalanobis distances, target rows by source rows.
all_distances <- function(source, target, adjust) {
  columns <- all.vars(adjust)
  x <- model.matrix(adjust, rbind(source[columns], target[columns]))
  x <- x[, -1, drop = FALSE]
  covariance <- cov.wt(x, method = "ML")$cov
  own <- seq_len(nrow(source))
  t(apply(x[-own, , drop = FALSE], 1, function(row) {
    mahalanobis(x[own, , drop = FALSE], row, covariance)
  }))
}

# Weights with mean 1, if each target row is shared in these proportions.
shared_out <- function(proportions) {
  received <- unname(colSums(proportions / rowSums(proportions)))
  received / mean(received)
}
