#' @rdname learners
#' @export
learner_glm <- function() new_learner("glm")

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
    compiled = TRUE,
    check = function(fits) check_tailored(list(columns = fits)),
    finish = estimate_coefficients
  )
}
