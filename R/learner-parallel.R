# Sharing out the folds and replicates of a learner.

#' Run a task for each of some folds or replicates
#'
#' The C++ solver takes them in blocks, on its own threads. Any other learner
#' takes them one at a time, through the user's future plan, each with its own
#' random stream.
#' @param learner A learner.
#' @param count Number of folds or replicates.
#' @param rows Number of rows in each.
#' @param task A function of some of their numbers, giving a list with a result
#'   for each.
#' @return A list of all the results.
#' @noRd
map_fits <- function(learner, count, rows, task) {
  if (learner_kind(learner)$compiled) {
    return(do.call(c, by_blocks(count, rows, task, "Cross-validating")))
  }
  force(task)
  needs <- workspace_needs(learner)
  # The rows must reach the workers, whatever their size.
  withr::local_options(
    future.globals.maxSize = getOption("future.globals.maxSize", Inf)
  )
  results <- with_own_seed(
    draw_seed(),
    future.apply::future_lapply(
      seq_len(count),
      # An error waits to be raised here, free of the plan's own remarks.
      function(j) tryCatch(task(j), error = identity),
      future.seed = TRUE,
      future.globals = needs$globals,
      future.packages = needs$packages
    )
  )
  for (problem in Filter(rlang::is_condition, results)) {
    stop(problem)
  }
  do.call(c, results)
}

# What a custom learner's functions use of the user's workspace and packages.
# No code names the S3 methods that it reaches, so all of those go too.
workspace_needs <- function(learner) {
  functions <- Filter(is.function, learner$options)
  if (length(functions) == 0L) {
    return(list(globals = FALSE))
  }
  names(functions) <- paste0(".learner", seq_along(functions))
  dotted <- utils::lsf.str(globalenv(), pattern = "[.]")
  methods <- Filter(is_workspace_method, as.character(dotted))
  future::getGlobalsAndPackages(
    as.call(c(quote(list), rlang::syms(c(names(functions), methods)))),
    list2env(functions, parent = globalenv()),
    maxSize = Inf
  )
}

is_workspace_method <- function(name) {
  dots <- gregexpr(".", name, fixed = TRUE)[[1L]]
  generics <- substring(name, 1L, dots[dots > 1L] - 1L)
  any(vapply(generics, exists, TRUE, envir = globalenv(), mode = "function"))
}
