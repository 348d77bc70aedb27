#' Errors, warnings and messages
#'
#' Every error has class `transportpred_error` and a subclass for its cause,
#' such as `transportpred_error_missing`. Warnings (`transportpred_warning`) and
#' messages (`transportpred_message`) follow the same pattern.
#'
#' | Error | Cause |
#' |---|---|
#' | `argument` | An argument is unknown, absent or of the wrong kind. |
#' | `column` | A column is absent, or two share a name. |
#' | `type` | A column's type is unusable, or differs between the tables. |
#' | `level` | A label is spelt in two ways, or is new to a fitted model. |
#' | `missing` | A value that the analysis needs is missing or infinite. |
#' | `rows` | A table has too few rows or clusters. |
#' | `weights` | Sampling weights, given weights or counts are invalid. |
#' | `term` | A term cannot be computed, or depends on other rows. |
#' | `outcome` | The outcome or its event is unclear or unsuitable. |
#' | `prediction` | The model's predictions are unusable. |
#' | `validation` | The model was trained on the rows that would judge it. |
#' | `support` | Some target rows or means have no counterpart in the source. |
#' | `convergence` | A model could not be fitted. |
#' | `database` | The target's database did not answer, or its rows changed. |
#' | `file` | A report's file exists already, or cannot be written. |
#' | `limit` | The input is past a limit on size. |
#' | `format` | A saved object is from a newer version, or lacks its rows. |
#'
#' | Warning | Cause |
#' |---|---|
#' | `overlap` | The source stands in poorly for the target. |
#' | `estimate` | An estimate or interval is withheld or out of range. |
#' | `separation` | Some coefficients of the tailored model are infinite. |
#' | `clusters` | There are too few clusters to trust the interval. |
#' | `censoring` | Follow-up is thin, or risks seem to be on another scale. |
#' | `validation` | The model fits the source as if it was trained on it. |
#' | `sites` | There are too few sites for a new-site interval. |
#' | `bootstrap` | Some replicates failed. |
#' | `rows` | Your own code has kept many values in a stripped result. |
#'
#' @examples
#' tryCatch(
#'   transport_weights(data.frame(age = 1:9), data.frame(Age = 3:7), ~age),
#'   transportpred_error_column = conditionMessage
#' )
#' @name transportpred-conditions
NULL

#' Signal a classed condition
#'
#' Users' text enters a message only through `{}`, so cli never evaluates it.
#' @param cause String: the subclass.
#' @param .message Character: a cli template.
#' @param ... Named values for the template, beside the caller's variables.
#' @param .parent The condition that led to this one, or `NULL`.
#' @noRd
refuse <- function(cause, .message, ..., .parent = NULL) {
  cli::cli_abort(
    .message,
    class = condition_classes("error", cause),
    call = user_call(),
    parent = .parent,
    .envir = list2env(list(...), parent = parent.frame())
  )
}

#' @param cause String: the subclass.
#' @param text Character: finished text, as from `phrase()`.
#' @noRd
caution <- function(cause, text) {
  rlang::warn(text, class = condition_classes("warning", cause))
}

#' @inheritParams caution
#' @noRd
mention <- function(cause, text) {
  for (each in text) {
    rlang::inform(each, class = condition_classes("message", cause))
  }
}

caution_each <- function(cause, texts) {
  for (text in texts) {
    caution(cause, text)
  }
}

#' Plain text from a cli template, fit to be stored in a result
#' @inheritParams refuse
#' @return A string.
#' @noRd
phrase <- function(.message, ...) {
  values <- list2env(list(...), parent = parent.frame())
  text <- cli::format_inline(paste(.message, collapse = " "), .envir = values)
  as.character(cli::ansi_strip(text))
}

condition_classes <- function(kind, cause) {
  paste0("transportpred_", kind, c(paste0("_", cause), ""))
}

#' The outermost call into this package among the current call's ancestors
#' @return A call.
#' @noRd
user_call <- function() {
  parents <- sys.parents()
  frame <- sys.nframe()
  outermost <- frame
  while (frame > 0L) {
    if (identical(environment(sys.function(frame)), environment(user_call))) {
      outermost <- frame
    }
    frame <- if (parents[frame] < frame) parents[frame] else 0L
  }
  sys.call(outermost)[1L]
}

#' Run code that users wrote, and give its failure one of our classes
#' @param code The expression to evaluate.
#' @inheritParams refuse
#' @noRd
with_cause <- function(code, cause, .message, ...) {
  tryCatch(code, error = function(problem) {
    if (inherits(problem, "transportpred_error")) {
      stop(problem)
    }
    refuse(cause, .message, ..., .parent = problem)
  })
}

#' Say which of several models an error is about
#' @param name String, or `NULL` if there is one model.
#' @param code The expression to evaluate.
#' @noRd
about_model <- function(name, code) {
  if (is.null(name)) {
    return(code)
  }
  withCallingHandlers(code, transportpred_error = function(problem) {
    problem$body <- c(problem$body, i = phrase("The model is {.val {name}}."))
    stop(problem)
  })
}

#' @param analyse A function.
#' @return That function, silent about any kind of warning or message that an
#'   earlier call of it raised.
#' @noRd
without_repeats <- function(analyse) {
  force(analyse)
  raised <- character()
  function(...) {
    earlier <- raised
    pass_once <- function(condition) {
      raised <<- c(raised, class(condition)[1L])
      if (class(condition)[1L] %in% earlier) rlang::cnd_muffle(condition)
    }
    withCallingHandlers(
      analyse(...),
      transportpred_warning = pass_once,
      transportpred_message = pass_once
    )
  }
}

# For a step whose remarks on the rows and their overlap are made elsewhere.
without_remarks <- function(code) {
  suppressWarnings(
    suppressMessages(code, "transportpred_message"),
    paste0("transportpred_warning_", c("overlap", "censoring", "clusters"))
  )
}

# One of our errors, as a clause that follows a colon.
reason_text <- function(problem) {
  text <- gsub("\\s+", " ", cli::ansi_strip(problem$message[[1L]]))
  sub("^([A-Z][a-z ])", "\\L\\1", sub("[.]$", "", text), perl = TRUE)
}
