# What a weighting method is. Users hold a specification, which is plain data;
# its definition is looked up by name.

weight_methods <- once(function() {
  list(
    logistic = logistic_method(),
    entropy = entropy_method(),
    discrete = discrete_method(),
    nearest = nearest_method(),
    genetic = genetic_method(),
    kernel = kernel_method(),
    learner = learner_method(),
    given = given_method()
  )
})

#' @param describe A function of the settled options: the method, in print.
#' @param weighter A `function(study, design, options, threads)`. It returns a
#'   weighter: a function of a matrix of row weights (rows by analyses) that
#'   gives what `new_weighted()` does.
#' @param settle A `function(options, study, design)` that fills in whatever is
#'   chosen once, from all the covariates.
#' @param refuse A `function(study, design)` that says why the weights failed.
#' @param remedy String: advice where target rows lack support.
#' @param no_bootstrap String: why the bootstrap is not valid, if it is not.
#' @param balances Flag: whether its design can take the judged predictions too.
#' @noRd
new_weight_method <- function(
  describe,
  weighter,
  settle = function(options, study, design) options,
  refuse = refuse_participation,
  remedy = NULL,
  no_bootstrap = NULL,
  balances = TRUE
) {
  as.list(environment())
}

#' What a weighter gives, from the odds of being outside the source
#'
#' In a nested design a source row also stands for itself, which adds 1.
#' @param study A study.
#' @param odds A matrix, rows by analyses; `NaN` on failure.
#' @param pullback For one analysis, makes the function that turns derivatives
#'   in the weights into derivatives in the row weights.
#' @param anywhere For one analysis, a function giving the odds that a source
#'   row would typically get in each row's place.
#' @param unsupported For each analysis, target rows that no source row stands
#'   for.
#' @param withheld For one analysis, a function giving a list of reasons, named
#'   by estimator, for which these weights allow no interval.
#' @param own Number: what is added to a source row's odds.
#' @param weights A matrix: the result, if it is at hand in place of `odds`.
#' @return A list of the `weights` (0 outside the source) and the next four.
#' @noRd
new_weighted <- function(
  study,
  odds,
  pullback,
  anywhere = function() odds,
  unsupported = vector("list", ncol(odds)),
  withheld = function() NULL,
  own = is_nested(study),
  weights = replace(odds + own, !study$rows$labelled, 0)
) {
  list(
    weights = weights,
    pullback = once(pullback),
    anywhere = function() anywhere() + own,
    unsupported = unsupported,
    withheld = withheld
  )
}

refuse_participation <- function(study, design) {
  refuse("convergence", c(
    "The participation model did not converge.",
    i = "Look for extreme covariate values, or simplify {.arg adjust}."
  ))
}

new_method <- function(name, options = NULL) {
  `class<-`(list(name = name, options = options), "transport_method")
}

method_definition <- function(method) {
  weight_methods()[[.subset2(method, "name")]]
}

method_text <- function(method) {
  method_definition(method)$describe(method$options)
}

#' @param method The user's `method`.
#' @return A `transport_method`.
#' @noRd
check_method <- function(method) {
  if (inherits(method, "transport_method")) {
    return(method)
  }
  named <- list(
    logistic = weights_logistic,
    entropy = weights_entropy,
    discrete = weights_discrete,
    nearest = weights_nearest,
    genetic = weights_genetic,
    kernel = weights_kernel
  )
  if (!rlang::is_string(method, names(named))) {
    refuse("argument", c(
      "{.arg method} must be {.or {.val {names(named)}}}, or a call such as
       {.code weights_nearest(k = 3)}.",
      i = "For a classifier use {.fn weights_learner}; for weights of your own,
           put them in a column and use {.fn weights_given}."
    ))
  }
  named[[method]]()
}
