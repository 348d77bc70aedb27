# Users' functions, cut loose from the workspace in which they were written.

#' Copy a value, and every function in it with the values that it uses
#'
#' The copy then gives the same answers whatever happens to the workspace, and
#' does not carry the tables that lay beside it into a saved result.
#' @param value Anything.
#' @param done An environment that lists the `originals` so far and their
#'   `copies`, so that functions can call one another.
#' @noRd
freeze_value <- function(value, done = new.env()) {
  if (is.function(value)) {
    return(freeze_function(value, done))
  }
  if (inherits(value, "formula") && !is.null(environment(value))) {
    home <- environment(value)
    environment(value) <- new.env(parent = topenv(home))
    small <- small_names(all.names(value), home)
    bind_names(small, "any", home, environment(value), done)
  } else if (is.list(value) && !is.object(value)) {
    value[] <- lapply(value, freeze_value, done)
  }
  value
}

freeze_function <- function(fn, done) {
  home <- environment(fn)
  if (is.null(home) || isNamespace(home) || identical(home, baseenv())) {
    return(fn)
  }
  earlier <- Position(function(x) identical(x, fn), done$originals)
  if (!is.na(earlier)) {
    return(done$copies[[earlier]])
  }
  packaged <- is_package_code(fn)
  copy <- if (packaged) fn else utils::removeSource(fn)
  if (!packaged) {
    used <- free_names(copy)
    free <- without(used$read, c(used$changed, used$assigned))
    body(copy) <- fold_summaries(body(copy), free, home)
  }
  used <- free_names(copy)
  environment(copy) <- if (packaged) {
    clone_frames(home)
  } else {
    new_scope(used, home)
  }
  done$originals <- c(done$originals, fn)
  done$copies <- c(done$copies, copy)
  if (packaged) {
    freeze_frames(environment(copy), done)
  } else {
    fill_scope(environment(copy), used, home, done)
  }
  kept <- attributes(fn)
  attributes(copy) <- freeze_value(kept[without(names(kept), "srcref")], done)
  copy
}

# What a package's factory made, such as splinefun() or Vectorize(), keeps all
# of its frames. Code that is run inside this package, as its tests are, is a
# user's.
is_package_code <- function(fn) {
  top <- topenv(environment(fn))
  isNamespace(top) && getNamespaceName(top) != "transportpred"
}

clone_frames <- function(env) {
  if (isNamespace(env)) {
    env
  } else {
    rlang::env_clone(env, clone_frames(parent.env(env)))
  }
}

freeze_frames <- function(env, done) {
  while (!isNamespace(env)) {
    for (name in without(names(env), "...")) {
      value <- value_of(name, env)
      if (is.function(value) || is.list(value)) {
        env[[name]] <- freeze_value(value, done)
      }
    }
    env <- parent.env(env)
  }
}

#' @param used From `free_names()`.
#' @param home The function's environment.
#' @noRd
new_scope <- function(used, home) {
  # What a function assigns outside itself must stay where it is.
  parent <- if (length(used$shared) > 0L) home else topenv(home)
  if (!any(grepl("^[.][.]([.]|[0-9]+)$", used$read))) {
    return(new.env(parent = parent))
  }
  frame <- as.function(alist(... = , environment()), parent)
  do.call(
    frame,
    freeze_value(eval(quote(list(...)), home)),
    quote = TRUE,
    envir = baseenv()
  )
}

fill_scope <- function(scope, used, home, done) {
  free <- function(names) without(names, c(used$shared, "..."))
  called <- c(used$called, workspace_methods(used$called, home))
  read <- c(used$read, small_names(used$mentioned, home))
  bind_names(free(read), "any", home, scope, done)
  bind_names(free(called), "function", home, scope, done)
  # An environment that is only read from is a list of settings.
  written <- if ("assign" %in% used$called) used$read else used$changed
  for (name in without(names(scope), c(written, "..."))) {
    value <- scope[[name]]
    if (
      is.environment(value) &&
        !is.object(value) &&
        !nzchar(environmentName(value))
    ) {
      scope[[name]] <- list2env(
        freeze_value(as.list(value, TRUE), done),
        parent = topenv(value)
      )
    }
  }
}

#' @param names Character.
#' @param mode String: as in `get()`.
#' @param home The environment in which to look them up.
#' @param scope The environment to bind them in.
#' @inheritParams freeze_value
#' @noRd
bind_names <- function(names, mode, home, scope, done = new.env()) {
  for (name in without(distinct(names), names(scope))) {
    value <- value_of(name, home, mode)
    is_null <- is.null(value) && mode == "any" && exists(name, home)
    if (
      is_null ||
        (!is.null(value) && !identical(value, get0(name, baseenv(), mode)))
    ) {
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
    assign(name, freeze_value(value, done), scope)
  }
}

# `NULL` for an argument that was never given, too.
value_of <- function(name, env, mode = "any") {
  tryCatch(get0(name, env, mode), error = function(problem) NULL)
}

# A name that may only happen to match must not bring a table along.
small_names <- function(names, home) {
  Filter(function(name) !is_bulky(value_of(name, home)), names)
}

is_bulky <- function(x) {
  is.data.frame(x) ||
    is.environment(x) ||
    NROW(x) > 50L ||
    (is.list(x) && any(vapply(x, is_bulky, TRUE)))
}

# No code names the S3 methods that it reaches.
workspace_methods <- function(generics, home) {
  top <- topenv(home)
  envs <- c(home, if (!identical(home, top)) rlang::env_parents(home, top))
  names <- unlist(lapply(Filter(Negate(isNamespace), envs), ls))
  Filter(\(x) any(startsWith(x, paste0(generics, "."))), names)
}

#' Replace each summary of a table, such as `mean(cohort$age)`, by its value
#' @param code Part of a function's body.
#' @param free Character: the names that the function reads from outside.
#' @param home The function's environment.
#' @noRd
fold_summaries <- function(code, free, home) {
  if (!is.call(code) || rlang::is_call(code, c("~", "quote", "function"))) {
    return(code)
  }
  value <- summary_value(code, free, home)
  if (is.numeric(value)) {
    return(value)
  }
  for (j in which(vapply(as.list(code), is.call, TRUE))) {
    code[[j]] <- fold_summaries(code[[j]], free, home)
  }
  code
}

# A bare name might be a column of some other table, so only `table$column` is
# taken for one of the workspace.
summary_value <- function(code, free, home) {
  summaries <- c(
    "mean",
    "median",
    "sd",
    "var",
    "min",
    "max",
    "range",
    "quantile"
  )
  if (
    rlang::is_call(code, summaries) &&
      rlang::is_call(as.list(code)[2L][[1L]], "$")
  ) {
    read <- free_names(as.function(list(code)))$read
    table <- if (length(read) == 1L && read %in% free) value_of(read, home)
    if (is.data.frame(table)) try(eval(code, home), silent = TRUE)
  }
}
