# Labels are matched whatever their case, but code such as `sex == "M"` is not.
# So the source is given the spelling that the user's code was written for, and
# the target follows it.

#' @param compute A function of a data frame, giving a value a row.
#' @param columns Character: the columns that it reads.
#' @param code Its code, or the function itself.
#' @param env Where that code's other names are bound.
#' @return A reader.
#' @noRd
new_reader <- function(compute, columns, code, env) {
  list(compute = compute, columns = columns, code = code, env = env)
}

term_readers <- function(formula) {
  env <- attr(formula, ".Environment")
  lapply(parse_formula(formula)$computed, function(term) {
    new_reader(\(rows) eval(term, rows, env), all.vars(term), term, env)
  })
}

#' @param source,target Named lists of plain columns.
#' @param readers A list of readers.
#' @param table A function that gives the source's rows as a reader needs them.
#' @return `source`.
#' @noRd
respell_source <- function(source, target, readers, table) {
  for (name in names(Filter(is_text, source))) {
    own <- Filter(function(reader) name %in% reader$columns, readers)
    if (length(own) == 0L) {
      next
    }
    x <- source[[name]]
    labels <- if (is.factor(x)) levels(x) else distinct_labels(x)
    words <- lapply(own, function(x) strings_in(x$code, x$env))
    other <- if (is_text(target[[name]])) distinct_labels(target[[name]])
    spellings <- unique(lapply(
      c(list(labels, other, unlist(words)), words),
      respell,
      labels = labels
    ))
    if (length(spellings) > 1L) {
      spelling <- choose_spelling(spellings, own, table(), name)
      source[[name]] <- relabel(x, labels, spelling, name)
    }
  }
  source
}

respell <- function(like, labels) {
  spelling <- as.character(like)[match(fold_label(labels), fold_label(like))]
  ifelse(is.na(spelling) | labels %in% like, labels, spelling)
}

relabel <- function(x, labels, spelling, name) {
  changed <- spelling != labels
  if (any(changed)) {
    mention(
      "spelling",
      phrase(c(
        "In column {.field {name}}, {.val {labels[changed]}}",
        "{?was/were} read as {.val {spelling[changed]}}, as the model or",
        "formula spells {cli::qty(sum(changed))}{?it/them}."
      ))
    )
  }
  if (is.factor(x)) `levels<-`(x, spelling) else spelling[match(x, labels)]
}

#' The spelling under which the readers tell the most labels apart
#' @param spellings A list of character vectors, the source's own first.
#' @inheritParams respell_source
#' @param table A data frame: some rows of the source.
#' @param name String: the column.
#' @noRd
choose_spelling <- function(spellings, readers, table, name) {
  told_apart <- function(spelling, reader) {
    # A label that no code knows shows what an unrecognised one gets.
    labels <- c(spelling, "\r")
    answers <- lapply(labels, function(label) {
      rows <- table
      rows[[name]] <- rep(label, nrow(table))
      if (is.factor(table[[name]])) {
        rows[[name]] <- factor(rows[[name]], union(spelling, label))
      }
      rlang::try_fetch(
        as.character(unlist(suppressWarnings(reader$compute(rows)))),
        error = function(problem) NA
      )
    })
    answered <- !vapply(answers, function(x) all(is.na(x)), TRUE)
    length(unique(answers[answered])) - sum(!utils::head(answered, -1L))
  }
  counts <- vapply(
    readers,
    \(x) vapply(spellings, told_apart, 0, x),
    numeric(length(spellings))
  )
  best <- apply(counts, 2L, function(x) x == max(x))
  agreed <- which(rowSums(!best) == 0L)
  if (length(agreed) == 0L) {
    refuse("level", c(
      "The models or terms expect different spellings of the labels in
       {.field {name}}: {.val {unique(unlist(spellings))}}.",
      i = "Write them all with one spelling."
    ))
  }
  spellings[[agreed[1L]]]
}

#' The text in some code, and in the constants and functions that it names
#' @inheritParams new_reader
#' @param depth Integer: how many more names to follow.
#' @noRd
strings_in <- function(code, env, depth = 4L) {
  if (is.name(code)) {
    value <- if (depth > 0L && nzchar(code)) value_of(as.character(code), env)
    if (!is.language(value)) strings_in(value, env, depth - 1L)
  } else if (is.function(code)) {
    strings_in(own_code(code), environment(code), depth)
  } else if (is_searchable(code)) {
    c(names(code), unlist(lapply(as.list(code), strings_in, env, depth)))
  } else if (is.atomic(code)) {
    labels_named(code)
  }
}

own_code <- function(fn) {
  home <- environment(fn)
  if (!is.null(home) && !isNamespace(home)) c(formals(fn), body(fn))
}

is_searchable <- function(x) {
  if (is.object(x)) is.data.frame(x) else is.call(x) || is.list(x)
}

labels_named <- function(x) {
  if (length(x) > limits$columns) {
    return(levels(x))
  }
  text <- c(character(), names(x), levels(x), if (is.character(x)) x)
  text <- text[validEnc(text)]
  # A pattern such as "^M|^F" names labels too.
  c(text, unlist(strsplit(text, "[$^|()]")))
}
