#' @rdname learners
#' @export
learner_glm <- function() default_learner()

default_learner <- once(function() new_learner("glm"))

glm_learner <- function() {
  new_learner_kind(
    "GLM",
    function(task, weights, options) {
      solve_glm(task$design, task$y, weights, task$family, task$threads)$columns
    },
    function(fit, design, rows, family) {
      if (!fit$converged) {
        return(rep(NaN, length(rows)))
      }
      inverse_link(glm_eta(fit, design)[rows], family)
    },
    coefficients = glm_coefficients,
    compiled = TRUE,
    check = function(fits) check_tailored(list(columns = fits)),
    held_out = function(learner, options, task, weights, fold, path) {
      eta <- cpp_glm_held_out(
        task$design,
        task$y,
        weights,
        fold,
        task$family,
        task$threads
      )
      eta[] <- inverse_link(eta, task$family)
      eta
    },
    finish = estimate_coefficients
  )
}
