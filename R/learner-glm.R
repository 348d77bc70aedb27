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
    linear = TRUE,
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
    finish = estimate_coefficients,
    identify = check_identified,
    predict_new = predict_glm,
    pools_links = TRUE,
    plain = TRUE
  )
}

check_tailored <- function(fit) {
  check_converged(
    fit,
    "model",
    paste(
      "Its best fit may lie at the edge of what the link allows. Use the",
      "family's default link, or fewer terms."
    )
  )
}

check_identified <- function(solution, design, where) {
  rows <- unidentified_rows(solution, design)
  if (length(rows) > 0L) {
    refuse(
      "support",
      c(
        "The model cannot predict {rows_text(length(rows))} of {where}:
         {.code {dropped}} {?is/are} constant or collinear in the source, but
         not there.",
        i = "Drop the term, or leave those rows out."
      ),
      dropped = design$names[apply(solution$null_space != 0, 2L, function(x) {
        max(which(x))
      })]
    )
  }
}

predict_glm <- function(fit, design, family, type) {
  check_identified(fit, design, "`newdata`")
  eta <- glm_eta(fit, design)
  eta[missing_rows(eta)] <- NA
  if (type == "link") eta else inverse_link(eta, family)
}
