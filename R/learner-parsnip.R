# A model specification from parsnip, as a learner.

#' @export
as_learner.model_spec <- function(x) {
  rlang::check_installed("parsnip")
  # Its arguments are promises, which would keep the workspace and follow it.
  settle <- function(code) {
    value <- with_cause(
      rlang::eval_tidy(code),
      "argument",
      "The arguments of a parsnip learner must have values."
    )
    if (rlang::is_call(value, "tune")) {
      refuse("argument", c(
        "A parsnip learner cannot hold {.fn tune}.",
        i = "Give it values. To choose among several, list one learner for each
             in {.fn transport_compare}."
      ))
    }
    rlang::new_quosure(freeze_value(value), emptyenv())
  }
  x$args[] <- lapply(x$args, settle)
  x$eng_args[] <- lapply(x$eng_args, settle)
  new_learner("parsnip", list(.spec = x))
}

parsnip_learner <- function() {
  matrix_learner(
    "parsnip learner",
    fit_parsnip,
    function(fit, x, offset, family) {
      rlang::check_installed("parsnip")
      x <- as.data.frame(numbered_columns(x))
      checked_means(parsnip_predict(fit, x, fit$lvl), x, family)
    },
    memorises = TRUE,
    foreign = TRUE,
    own_family = TRUE
  )
}

fit_parsnip <- function(rows, options) {
  spec <- options$.spec
  if (spec$mode == "unknown") {
    binary <- rows$family$distribution == "binomial"
    spec <- parsnip::set_mode(
      spec,
      if (binary) "classification" else "regression"
    )
  }
  check_takes_weights(parsnip::case_weights_allowed(spec))
  without_count_warning(parsnip::fit_xy(
    spec,
    as.data.frame(numbered_columns(rows$x)),
    learner_outcome(rows, spec$mode == "classification"),
    case_weights = parsnip::importance_weights(rows$weights)
  ))
}

# glm() takes a binary outcome's weights for counts of trials.
without_count_warning <- function(code) {
  text <- gettext("non-integer #successes in a %s glm!", domain = "R-stats")
  withCallingHandlers(code, warning = function(problem) {
    if (conditionMessage(problem) == sprintf(text, "binomial")) {
      rlang::cnd_muffle(problem)
    }
  })
}

parsnip_predict <- function(model, newdata, classes) {
  values <- stats::predict(
    model,
    newdata,
    type = if (is.null(classes)) "numeric" else "prob"
  )
  if (is.null(classes)) values[[1L]] else values
}
