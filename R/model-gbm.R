# A boosted model from gbm, with the number of trees that its predict() uses.

#' @export
as_predictor.gbm <- function(model, ...) {
  rlang::check_installed("gbm")
  links <- c(
    bernoulli = "logit",
    poisson = "log",
    gaussian = "identity",
    laplace = "identity",
    tdist = "identity"
  )
  distribution <- model$distribution$name
  if (!distribution %in% names(links) || is.null(model$Terms)) {
    refuse_model(
      "gbm",
      paste("needs a formula, and a distribution among", toString(names(links)))
    )
  }
  inverse <- stats::make.link(links[[distribution]])$linkinv
  predict <- function(newdata, ...) {
    # It warns that it leaves the offset out, and says how many trees it uses.
    eta <- suppressMessages(suppressWarnings(stats::predict(
      model,
      newdata,
      ...
    )))
    inverse(eta + offset_values(model$Terms, newdata))
  }
  fitted_predictor(
    "gbm",
    predict,
    terms_formula(model$Terms),
    classes = if (distribution == "bernoulli") c("0", "1"),
    levels = stats::setNames(model$var.levels, model$var.names),
    y = model$data$y,
    fitted = inverse(
      model$fit + if (anyNA(model$data$offset)) 0 else model$data$offset
    ),
    as_fitted = function(newdata) predict(newdata, n.trees = model$n.trees),
    spread = family_spread(distribution)
  )
}

offset_values <- function(terms, newdata) {
  code <- as.list(attr(terms, "variables"))[-1L][attr(terms, "offset")]
  Reduce(`+`, lapply(code, eval, newdata, environment(terms)), 0)
}
