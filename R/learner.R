# What a learner is. Users hold a specification, which is plain data; its
# definition is looked up by name.

learner_kinds <- once(function() {
  list(
    glm = glm_learner(),
    cox = cox_learner(),
    glmnet = glmnet_learner(),
    ranger = ranger_learner(),
    gam = gam_learner(),
    custom = custom_learner(),
    parsnip = parsnip_learner(),
    mlr3 = mlr3_learner()
  )
})

#' @param label String: its name in print.
#' @param train A `function(task, weights, options)` that gives a list with a
#'   fit for each column of `weights`.
#' @param predict A `function(fit, design, rows, family)` that gives the mean in
#'   those rows: a vector, or a matrix with a column for each value of `path`.
#' @param path `NULL`, or a function like `train`, for one column. It gives a
#'   named list of one option: values that a single fit can predict for.
#' @param coefficients `NULL`, or a function of a fit.
#' @param memorises Flag: whether it can reproduce its training rows.
#' @param foreign Flag: whether its fits are other people's, and may hold rows.
#' @param own_family Flag: whether it has one, and so cannot be given another.
#' @param compiled Flag: whether `train` shares its columns among threads.
#' @param censored Flag: whether it learns from censored rows itself.
#' @param check A function of what `train` gave, which refuses a failed fit.
#' @param held_out A function like `out_of_fold()`.
#' @param finish `NULL`, or a function like `finish_learner()` that gives the
#'   reported fit its standard errors.
#' @param identify A function like `check_identified()`.
#' @param predict_new A `function(fit, design, family, type)`, for `predict()`.
#' @param pools_links Flag: whether imputations are averaged on the link scale.
#' @param follow_up A function of a fit, giving the times that it covers.
#' @param equation A function of the reported fit, giving a `new_equation()`.
#' @param describe A function of the family, for print.
#' @param linear Flag: whether it fits only the columns that it is given, and no
#'   curves or interactions of them.
#' @param plain Flag: whether that description names the learner too.
#' @noRd
new_learner_kind <- function(
  label,
  train,
  predict,
  path = NULL,
  coefficients = NULL,
  memorises = FALSE,
  linear = FALSE,
  foreign = FALSE,
  own_family = FALSE,
  compiled = FALSE,
  censored = FALSE,
  check = identity,
  held_out = out_of_fold,
  finish = NULL,
  identify = nothing,
  predict_new = on_either_scale(predict),
  pools_links = FALSE,
  follow_up = nothing,
  equation = function(fit, family, pooled) {
    link_equation(fit$coefficients, family$link)
  },
  describe = function(family) {
    sprintf("%s, %s link", family$distribution, family$link)
  },
  plain = FALSE
) {
  as.list(environment())
}

#' @param name String: among `learner_kinds()`.
#' @param options A named list: the arguments that are fixed.
#' @param grid The user's `grid`.
#' @param allowed Character or `NULL`: the arguments that may be set.
#' @noRd
new_learner <- function(name, options = list(), grid = NULL, allowed = NULL) {
  grid <- check_grid(grid)
  if (length(options) > 0L && !rlang::is_named(options)) {
    refuse("argument", "A learner's options must be named.")
  }
  given <- c(names(options), names(grid))
  unknown <- if (!is.null(allowed)) setdiff(given, allowed)
  if (length(unknown) > 0L) {
    refuse("argument", c(
      "This learner cannot be given {.arg {unknown}}.",
      i = "It takes {.arg {allowed}}."
    ))
  }
  several <- setdiff(
    names(which(lengths(options) != 1L)),
    c("lambda", "penalty.factor")
  )
  if (!is.null(allowed) && length(several) > 0L) {
    refuse("argument", c(
      "{.arg {several[1]}} must be one value.",
      i = "To tune it, use {.code grid = list({several[1]} = ...)}."
    ))
  }
  if (anyDuplicated(given) > 0L) {
    refuse("argument", "{.arg {given[duplicated(given)]}} is given twice.")
  }
  structure(
    list(name = name, options = options, grid = grid),
    class = "transport_learner"
  )
}

check_grid <- function(grid) {
  if (is.null(grid)) {
    return(NULL)
  }
  is_values <- function(x) is.atomic(x) && length(x) > 0L && !anyNA(x)
  if (
    !is.list(grid) || !rlang::is_named(grid) || !all(sapply(grid, is_values))
  ) {
    refuse_argument("grid", "a named list of values, or a data frame")
  }
  size <- if (is.data.frame(grid)) nrow(grid) else prod(lengths(grid))
  if (size > limits$grid) {
    refuse("limit", "{.arg grid} can have at most {limits$grid} combinations.")
  }
  if (!is.data.frame(grid)) {
    grid <- expand.grid(grid, stringsAsFactors = FALSE)
  }
  new_frame(lapply(grid, as.vector))
}

#' @param x Anything.
#' @return A `transport_learner`, or `NULL` if `x` is no way of fitting a model.
#' @noRd
as_learner <- function(x) UseMethod("as_learner")

#' @export
as_learner.default <- function(x) if (inherits(x, "transport_learner")) x

is_learner <- function(x) !is.null(as_learner(x))

check_learner <- function(learner) {
  learner <- as_learner(learner) %||%
    refuse_argument("learner", "a call such as learner_glmnet(); see ?learners")
  learner$options <- freeze_value(learner$options)
  learner
}

learner_kind <- function(learner) learner_kinds()[[.subset2(learner, "name")]]

learner_text <- function(learner) learner_kind(learner)$label

#' What a learner is to learn
#' @param study A study, for its clusters and counts.
#' @param design A design.
#' @param y Double, by row.
#' @param family A list of `distribution` and `link`.
#' @param threads Integer.
#' @noRd
new_task <- function(study, design, y, family, threads) {
  list(
    study = study,
    design = design,
    y = y,
    family = family,
    threads = threads
  )
}

#' @param learner A learner.
#' @param fit One of its fits.
#' @inheritParams new_task
#' @param rows Integer positions.
#' @return As its kind's `predict`.
#' @noRd
predict_learner <- function(
  learner,
  fit,
  design,
  family,
  rows = seq_len(design$rows)
) {
  learner_kind(learner)$predict(fit, design, rows, family)
}

#' @param x What a model returned.
#' @param event String or `NULL`: the column to take from class probabilities.
#' @return A double vector.
#' @noRd
as_prediction <- function(x, event) {
  if (is_plain(x)) {
    return(x)
  }
  if (NCOL(x) > 1L) {
    classes <- event_key(sub("^\\.pred_", "", colnames(x)))
    column <- which(classes %in% event_key(event))
    if (length(column) != 1L) {
      refuse("prediction", c(
        "The model gave {ncol(x)} columns, and none is named for the event.",
        i = "Pass a function that gives one number a row; or, to judge several
               classes, make the outcome a factor."
      ))
    }
    x <- x[, column, drop = TRUE]
  }
  if (is.data.frame(x)) {
    x <- x[[1L]]
  }
  if (!is.numeric(x) && !is.logical(x)) {
    refuse("prediction", c(
      "Predictions must be numbers, not of class {.cls {class(x)[1]}}.",
      i = "Pass a {.code function(newdata)} that gives one number a row: for a
           binary outcome, the probability of the event."
    ))
  }
  # as.double() would copy the rows' names, and so spell each one out.
  if (is.object(x)) as.double(x) else cpp_pad(x, length(x), length(x))
}

on_either_scale <- function(predict) {
  function(fit, design, family, type) {
    means <- predict(fit, design, seq_len(design$rows), family)
    if (type == "link") stats::make.link(family$link)$linkfun(means) else means
  }
}
