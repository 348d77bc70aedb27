#' @rdname learners
#' @export
learner_glmnet <- function(..., grid = NULL) {
  rlang::check_installed("glmnet", "for penalised regression.")
  allowed <- c(
    "alpha",
    "lambda",
    "nlambda",
    "lambda.min.ratio",
    "penalty.factor",
    "standardize",
    "thresh",
    "maxit"
  )
  learner <- new_learner("glmnet", list(...), grid, allowed)
  for (alpha in c(learner$options$alpha, learner$grid$alpha)) {
    check_number(alpha, 0, 1)
  }
  for (lambda in c(learner$options[["lambda"]], learner$grid[["lambda"]])) {
    check_number(lambda, 0, Inf)
  }
  learner
}

glmnet_learner <- function() {
  matrix_learner(
    "penalised GLM",
    fit_glmnet,
    function(fit, x, offset, family) {
      eta <- cbind(1, x) %*% fit + (offset %||% 0)
      matrix(inverse_link(eta, family), nrow(x))
    },
    path = function(rows, options) {
      options$nlambda <- options$nlambda %||% 50L
      list(lambda = options[["lambda"]] %||% call_glmnet(rows, options)$lambda)
    },
    coefficients = function(fit) fit[, 1L],
    offsets = TRUE,
    linear = TRUE
  )
}

# The coefficients, with a column for each penalty.
fit_glmnet <- function(rows, options) {
  penalties <- options[["lambda"]]
  # glmnet converges best when it comes down from larger penalties.
  options$lambda <- unique(c(max(penalties) * 2^(5:1), penalties))
  path <- call_glmnet(rows, options)
  coefficients <- as.matrix(stats::coef(path, s = penalties))
  coefficients[seq_len(ncol(rows$x) + 1L), , drop = FALSE]
}

call_glmnet <- function(rows, options) {
  native <- c(gaussian = "identity", binomial = "logit", poisson = "log")
  name <- rows$family$distribution
  family <- if (rows$family$link %in% native[name]) {
    name
  } else {
    r_family(rows$family)
  }
  options$penalty.factor <- penalty_factors(options$penalty.factor, rows$x)
  # With no column to penalise, every penalty gives the plain fit.
  varies <- vapply(matrix_columns(rows$x), \(x) any(x != x[1L]), TRUE)
  if (all(options$penalty.factor[which(varies)] %||% 1 == 0)) {
    options[c("penalty.factor", "lambda")] <- list(NULL, 0)
    options$thresh <- options$thresh %||% 1e-12
  }
  options <- with_glmnet_control(Filter(Negate(is.null), options))
  # glmnet needs two columns, and takes a rare event only as two counts.
  x <- cbind(rows$x, matrix(0, nrow(rows$x), max(2L - ncol(rows$x), 0L)))
  y <- if (identical(family, "binomial")) cbind(1 - rows$y, rows$y) else rows$y
  rlang::inject(glmnet::glmnet(
    x,
    y,
    family,
    rows$weights,
    rows$offset,
    !!!options
  ))
}

# Users do not see the matrix, so factors go by its columns' names.
penalty_factors <- function(given, x) {
  if (is.null(given)) {
    return(NULL)
  }
  if (!rlang::is_dictionaryish(given) || !all(names(given) %in% colnames(x))) {
    refuse("argument", "{.arg penalty.factor} must be named by the model's
                        columns, which are {.val {colnames(x)}}.")
  }
  factors <- rep(1, max(ncol(x), 2L))
  replace(factors, match(names(given), colnames(x)), given)
}

# From version 5, glmnet takes these in a list.
with_glmnet_control <- function(options) {
  moved <- among(names(options), c("thresh", "maxit"))
  if (length(moved) == 0L || !"control" %in% names(formals(glmnet::glmnet))) {
    return(options)
  }
  c(options[without(names(options), moved)], list(control = options[moved]))
}
