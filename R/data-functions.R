# Users' functions, cut loose from the workspace in which they were written.

#' Copy a function, with the values that it uses and nothing else
#'
#' It then gives the same answers whatever happens to the workspace, and does
#' not carry the tables that lay beside it into a saved result.
#' @param fn A function.
#' @param done An environment that lists the copies made so far, so that
#'   functions can call one another.
#' @return A function.
#' @noRd
freeze_function <- function(fn, done = new.env()) {
  home <- environment(fn)
  if (is.null(home) || isNamespace(home) || identical(home, baseenv())) {
    return(fn)
  }
  earlier <- Position(function(x) identical(x, fn), done$originals)
  if (!is.na(earlier)) {
    return(done$copies[[earlier]])
  }
  copy <- utils::removeSource(fn)
  body(copy) <- fold_summaries(body(copy), local_names(copy), home)
  # What a function assigns outside itself must stay where it is.
  shared <- assigned_outside(body(copy))
  dots <- "..." %in% setdiff(all.names(body(copy)), local_names(copy))
  scope <- new.env(
    parent = if (length(shared) > 0L || dots) home else topenv(home)
  )
  environment(copy) <- scope
  mostattributes(copy) <- attributes(utils::removeSource(fn))
  done$originals <- c(done$originals, fn)
  done$copies <- c(done$copies, copy)
  used <- free_names(`environment<-`(copy, home))
  called <- c(used$functions, workspace_methods(used$functions, home))
  bind_names(without(called, shared), "function", home, scope, done)
  bind_names(without(used$variables, shared), "any", home, scope, done)
  copy
}

#' @param names Character.
#' @param mode String: as in `get()`.
#' @param home The environment in which to look them up.
#' @param scope The environment to bind them in.
#' @inheritParams freeze_function
#' @noRd
bind_names <- function(names, mode, home, scope, done = new.env()) {
  # The scope inherits these, wherever it is opened.
  given <- if (isNamespace(parent.env(scope))) parent.env(scope) else baseenv()
  for (name in without(names, names(scope))) {
    # An argument that was never given has no value.
    value <- tryCatch(get0(name, home, mode), error = function(problem) NULL)
    own <- get0(name, given, mode, FALSE) %||% get0(name, baseenv(), mode)
    if (!is.null(value) && !identical(value, own)) {
      bind_value(name, value, scope, done)
    }
  }
}

# A package's function is stored by name, so a saved fit uses the installed one.
bind_value <- function(name, value, scope, done = new.env()) {
  home <- if (is.function(value)) environment(value)
  if (
    isNamespace(home) &&
      name %in% getNamespaceExports(home) &&
      identical(value, getExportedValue(home, name))
  ) {
    lookup <- call("::", as.name(getNamespaceName(home)), as.name(name))
    makeActiveBinding(name, as.function(list(lookup), baseenv()), scope)
  } else {
    scope[[name]] <- freeze_value(value, done)
  }
}

freeze_value <- function(value, done = new.env()) {
  if (is.function(value)) {
    return(freeze_function(value, done))
  }
  if (inherits(value, "formula") && !is.null(environment(value))) {
    home <- environment(value)
    names <- Filter(\(x) !is_bulky(get0(x, home)), all.names(value))
    environment(value) <- new.env(parent = topenv(home))
    bind_names(names, "any", home, environment(value), done)
  } else if (is.list(value) && !is.object(value)) {
    value[] <- lapply(value, freeze_value, done)
  }
  value
}

local_names <- function(fn) {
  c(names(formals(fn)), codetools::findFuncLocals(formals(fn), body(fn)))
}

#' @param fn A function.
#' @return A list of the `functions` and `variables` that it looks up outside.
#' @noRd
free_names <- function(fn) {
  used <- suppressWarnings(codetools::findGlobals(fn, merge = FALSE))
  # codetools does not look inside a formula.
  formulas <- calls_to(body(fn), "~")
  inside <- without(unlist(lapply(formulas, all.names)), local_names(fn))
  small <- Filter(\(x) !is_bulky(get0(x, environment(fn))), inside)
  list(functions = used$functions, variables = union(used$variables, small))
}

calls_to <- function(code, name) {
  if (is.call(code)) {
    inner <- lapply(Filter(is.call, as.list(code)), calls_to, name)
    c(if (rlang::is_call(code, name)) list(code), do.call(c, inner))
  }
}

assigned_outside <- function(code) {
  vapply(calls_to(code, "<<-"), function(x) all.vars(x[[2L]])[1L], "")
}

# No code names the S3 methods that it reaches.
workspace_methods <- function(generics, home) {
  envs <- c(
    home,
    if (!identical(home, topenv(home))) rlang::env_parents(home, topenv(home))
  )
  names <- unlist(lapply(Filter(Negate(isNamespace), envs), ls))
  Filter(\(x) any(startsWith(x, paste0(generics, "."))), names)
}

is_bulky <- function(x) is.data.frame(x) || NROW(x) > 50L

#' Replace each summary of a table, such as `mean(cohort$age)`, by its value
#' @param code Part of a function's body.
#' @param locals Character: the names that are the function's own there.
#' @param home The function's environment.
#' @noRd
fold_summaries <- function(code, locals, home) {
  if (!is.call(code) || rlang::is_call(code, c("~", "quote"))) {
    return(code)
  }
  if (rlang::is_call(code, "function")) {
    locals <- c(locals, names(code[[2L]]))
  }
  value <- summary_value(code, locals, home)
  if (!is.null(value)) {
    return(value)
  }
  for (j in which(vapply(as.list(code), is.call, TRUE))) {
    code[[j]] <- fold_summaries(code[[j]], locals, home)
  }
  code
}

summary_value <- function(code, locals, home) {
  is_table <- function(name) {
    tryCatch(is_bulky(get0(name, home)), error = function(problem) FALSE)
  }
  if (
    any(c("<-", "<<-", "=") %in% all.names(code)) ||
      !any(vapply(without(all.vars(code), locals), is_table, TRUE))
  ) {
    return(NULL)
  }
  used <- unlist(free_names(as.function(list(code), home)))
  if (any(c(used, all.names(code)[all.names(code) == "..."]) %in% locals)) {
    return(NULL)
  }
  values <- withr::with_preserve_seed(lapply(1:2, function(turn) {
    tryCatch(eval(code, home), error = function(problem) NULL)
  }))
  value <- values[[1L]]
  if (is.atomic(value) && !is_bulky(value) && identical(value, values[[2L]])) {
    value
  }
}
