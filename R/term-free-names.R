# Which names a function looks up outside itself.

#' Walk a function's code in the order in which it runs
#'
#' A name is free if it can be read before the function has assigned it.
#' @param fn A function.
#' @return A list of character vectors: the names that are `called`, `read`,
#'   `assigned`, `changed` in part and `shared` by `<<-`; and those only
#'   `mentioned`, in a formula or as text.
#' @noRd
free_names <- function(fn) {
  found <- new.env()
  note <- function(kind, names, own) {
    found[[kind]] <- union(found[[kind]], without(names, c(own, "")))
    own
  }
  # Each gives the function's own names once that code has run.
  walk <- function(code, own) {
    if (is.name(code)) {
      return(note("read", as.character(code), own))
    }
    if (is.character(code)) {
      return(note(
        "mentioned",
        code[validEnc(code) & nchar(code, "bytes") < 99],
        own
      ))
    }
    if (is.call(code)) walk_call(code, own) else own
  }
  walk_all <- function(codes, own) {
    for (j in seq_along(codes)) {
      own <- walk(codes[[j]], own)
    }
    own
  }
  walk_function <- function(arguments, code, own) {
    walk_all(c(as.list(arguments), list(code)), c(own, names(arguments)))
    own
  }
  walk_assignment <- function(code, own, outward) {
    own <- walk(code[[3L]], own)
    name <- c(all.vars(code[[2L]]), as.character(code[[2L]]))[1L]
    if (is.call(code[[2L]])) {
      note("changed", name, walk(code[[2L]], own))
      note("called", paste0(code_text(code[[2L]][[1L]]), "<-"), own)
    }
    if (outward) {
      note("shared", name, own)
    } else {
      c(note("assigned", name, own), name)
    }
  }
  walk_call <- function(code, own) {
    head <- if (is.name(code[[1L]])) as.character(code[[1L]]) else ""
    switch(
      head,
      `function` = walk_function(code[[2L]], code[[3L]], own),
      `<-` = ,
      `=` = walk_assignment(code, own, FALSE),
      `<<-` = walk_assignment(code, own, TRUE),
      `for` = walk(
        code[[4L]],
        c(walk(code[[3L]], own), as.character(code[[2L]]))
      ),
      `~` = note("mentioned", all.names(code), own),
      `::` = ,
      `:::` = own,
      `$` = ,
      `@` = if (identical(code[[2L]], quote(.env))) {
        walk(code[[3L]], own)
      } else {
        walk(code[[2L]], own)
      },
      {
        # A call passes over an argument of the same name that is no function.
        note("called", head, NULL)
        walk_all(as.list(code)[if (nzchar(head)) -1L else TRUE], own)
      }
    )
  }
  walk_function(formals(fn), body(fn), character())
  as.list(found)
}
