# The contract grid: every combination of the package's parts. Learners,
# methods, estimators, schemes and metrics come from their registries, so a new
# one joins by itself. Each cell is analysed with all of its estimators and
# metrics at once.

contract_axes <- function() {
  # The Cox model is what a GLM means for a censored outcome.
  learners <- names(Filter(\(x) !x$censored, learner_kinds()))
  # These are slow to call, and have their cells in tests/models.
  learners <- setdiff(learners, c("parsnip", "mlr3"))
  list(
    outcome = names(contract_outcomes),
    learner = c(learners, "function", "column"),
    validation = c(validation_schemes, "external"),
    method = names(weight_methods()),
    design = names(contract_designs),
    subgroups = c(FALSE, TRUE)
  )
}

is_fixed <- function(cell) cell$learner %in% c("function", "column")

is_cohort <- function(cell) cell$design %in% c("cohort", "untreated")

contract_grid <- function() {
  grid <- expand.grid(contract_axes(), stringsAsFactors = FALSE)
  memorises <- names(Filter(\(x) x$memorises, learner_kinds()))
  table <- grid$design == "table"
  valid <- is_fixed(grid) == (grid$validation == "external") &
    !(grid$validation == "optimism" & grid$learner %in% memorises) &
    (grid$outcome != "multiclass" | grid$learner == "function") &
    !(table & !grid$method %in% c("logistic", "entropy")) &
    !(table & grid$validation %in% c("split", "optimism")) &
    # The column's predictions shift outside `adjust`, so must be balanced.
    !(grid$learner == "column" & (table | grid$method == "discrete"))
  grid <- grid[valid, ]
  cbind(grid, seed = as.integer(row.names(grid)))
}

#' Few cells that hold every pair of values, and every triple of outcome,
#' learner and validation, since a leak needs all three
#' @param seed Decides among cells that cover equally much.
contract_cover <- function(seed = 1) {
  grid <- contract_grid()
  grid <- grid[withr::with_seed(seed, sample(nrow(grid))), ]
  sets <- c(combn(length(contract_axes()), 2, simplify = FALSE), list(1:3))
  keys <- sapply(sets, \(set) paste(toString(set), do.call(paste, grid[set])))
  # Competing risks are fitted as a binary outcome is, so their pairs will do.
  competing <- grid$outcome == "competing"
  keys[competing, length(sets)] <- keys[competing, 1]
  keys <- array(match(keys, keys), dim(keys))
  wanted <- rep(TRUE, length(keys))
  chosen <- integer()
  repeat {
    gain <- rowSums(array(wanted[keys], dim(keys)))
    if (max(gain) == 0) {
      return(grid[chosen, ])
    }
    chosen <- c(chosen, which.max(gain))
    wanted[keys[which.max(gain), ]] <- FALSE
  }
}

cell_name <- function(cell) paste(unlist(cell), collapse = "/")

# A part with no entry here is used with its defaults.
contract_learner <- function(name, binary) {
  switch(
    name,
    custom = slicing_learner(),
    glmnet = learner_glmnet(lambda = c(0.03, 0.003)),
    ranger = learner_ranger(
      num.trees = 15,
      min.node.size = 1,
      sample.fraction = 1
    ),
    gam = learner_gam(k = 3),
    parsnip = if (binary) parsnip::logistic_reg() else parsnip::linear_reg(),
    mlr3 = getExportedValue("mlr3", "lrn")(
      if (binary) "classif.rpart" else "regr.rpart",
      minbucket = 40
    ),
    get(paste0("learner_", name))()
  )
}

contract_method <- function(name) {
  switch(
    name,
    genetic = weights_genetic(population = 10, generations = 1),
    given = weights_given("odds"),
    learner = weights_learner(learner_ranger(num.trees = 10), folds = 2),
    get(paste0("weights_", name))()
  )
}

# Means in 600 slices of the first column, which memorise. It is made beside a
# table, as users' functions are.
slicing_learner <- function() {
  bystander <- data.frame(name = rep(contract_secret, 60))
  slices <- nrow(bystander) * 10
  slice <- function(x) findInterval(x[, 1], seq(-1, 1, length.out = slices)) + 1
  learner_custom(
    function(x, y, weights) {
      total <- \(v) {
        tapply(v, factor(slice(x), 1:(slices + 1)), sum, default = 0)
      }
      c((total(weights * y) + weighted.mean(y, weights)) / (total(weights) + 1))
    },
    function(object, x) unname(object[slice(x)])
  )
}

contract_estimators <- function(cell) {
  switch(
    cell$design,
    table = c("weighting", "naive"),
    labelled = names(estimators),
    setdiff(names(estimators), "labelled")
  )
}

contract_metrics <- function(cell) {
  if (cell$outcome == "multiclass") {
    return(NULL)
  }
  # Those that read times allow no outcome model, and have a law of their own.
  metrics <- Filter(\(x) !x$timed, metric_registry())
  if (!contract_outcomes[[cell$outcome]]$binary) {
    metrics <- Filter(\(x) !x$events, metrics)
  }
  setdiff(names(metrics), if (cell$outcome == "continuous") "oe_ratio")
}
