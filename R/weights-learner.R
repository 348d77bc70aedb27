#' @rdname weights_methods
#' @export
weights_learner <- function(learner, folds = 5L) {
  new_method(
    "learner",
    list(
      learner = check_learner(if (!missing(learner)) learner),
      folds = check_whole(folds, 2L, limits$folds)
    )
  )
}

learner_method <- function() {
  new_weight_method(
    function(options) paste("cross-fitted", learner_text(options$learner)),
    learner_weighter,
    settle = function(options, study, design) {
      c(options, list(seed = draw_seed()))
    },
    no_bootstrap = "it would only repeat the noise of cross-fitting"
  )
}

# The classifier's scores are calibrated by a logistic regression, so that a
# probability of 0 gives no infinite weight and the weights sum to the target.
learner_weighter <- function(study, design, options, threads) {
  labelled <- study$rows$labelled
  task <- new_task(
    study,
    design,
    as.double(labelled),
    response_families$binary,
    threads
  )
  calibrated_odds <- function(amount) {
    # Equal classes, or a forest would hardly ever draw the smaller.
    totals <- ifelse(labelled, sum(amount[labelled]), sum(amount[!labelled]))
    chance <- cross_fit(options, task, amount / totals)
    score <- new_design(list(bounded_logit(chance, 0.005)), design$rows)
    fit <- fit_glm(score, task$y, cbind(amount), task$family, threads)
    # Held-out scores run backwards by chance where the tables are alike.
    if (isTRUE(fit$columns[[1L]]$centered[2L] < 0)) {
      score$blocks <- list()
      fit <- fit_glm(score, task$y, cbind(amount), task$family, threads)
    }
    separated <- fit$columns[[1L]]$separated
    list(
      odds = replace(exp(-drop(fit$eta)), separated, 0),
      unsupported = separated[!labelled[separated]]
    )
  }
  function(row_weights) {
    fits <- lapply(matrix_columns(row_weights), calibrated_odds)
    new_weighted(
      study,
      vapply(fits, `[[`, task$y, "odds"),
      pullback = held_fixed,
      unsupported = lapply(fits, `[[`, "unsupported"),
      withheld = function() {
        list(
          weighting = "a learner's weights alone leave a bias of unknown size"
        )
      }
    )
  }
}
