#' @rdname learners
#' @export
learner_ranger <- function(..., grid = NULL) {
  rlang::check_installed("ranger", "for random forests.")
  allowed <- c(
    "num.trees",
    "mtry",
    "min.node.size",
    "max.depth",
    "sample.fraction",
    "splitrule",
    "num.random.splits"
  )
  new_learner("ranger", list(...), grid, allowed)
}

ranger_learner <- function() {
  matrix_learner(
    "random forest",
    fit_ranger,
    function(fit, x, offset, family) {
      rlang::check_installed("ranger", "for random forests.")
      # A seed keeps ranger from drawing one, which predicting does not need.
      stats::predict(
        fit,
        numbered_columns(x),
        seed = 1L,
        num.threads = 1L,
        verbose = FALSE
      )$predictions
    },
    memorises = TRUE
  )
}

# A regression forest of a 0/1 outcome splits as a probability forest does. With
# ranger's own defaults its predictions are too rough to serve as weights.
fit_ranger <- function(rows, options) {
  defaults <- list(
    num.trees = 200L,
    splitrule = "extratrees",
    sample.fraction = 0.5,
    mtry = ncol(rows$x),
    min.node.size = ceiling(sqrt(nrow(rows$x)))
  )
  if (isTRUE(options$mtry > ncol(rows$x))) {
    refuse("argument", "{.arg mtry} can be at most the {ncol(rows$x)} columns.")
  }
  forest <- rlang::inject(ranger::ranger(
    x = numbered_columns(rows$x),
    y = rows$y,
    case.weights = rows$weights,
    num.threads = rows$threads,
    oob.error = FALSE,
    verbose = FALSE,
    !!!utils::modifyList(defaults, options)
  ))
  forest$predictions <- NULL
  forest
}
