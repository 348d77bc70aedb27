# Making a column mean the same in two tables that came from different systems.

#' Express a column of one table in the terms of another
#' @param x A plain column.
#' @param like The plain column that sets the type, units and spelling.
#' @param name String: the column.
#' @param tables Character: names of the tables of `like` and of `x`.
#' @return `x`, ready to be joined to `like` by `join_columns()`.
#' @noRd
conform_column <- function(x, like, name, tables) {
  if (is_spelt_as(x, like)) {
    return(x)
  }
  kinds <- c(column_kind(like), column_kind(x))
  if (is.na(x[1L]) && all(is.na(x))) {
    return(like[rep(NA_integer_, length(x))])
  }
  if (is.logical(like) && spells_flags(x)) {
    return(event_key(x) == "1")
  }
  if (kinds[1L] != kinds[2L]) {
    refuse_kinds(like, x, name, tables)
  }
  switch(
    kinds[1L],
    text = conform_labels(x, distinct_labels(like), name, tables),
    date = conform_date(x, like),
    duration = as.difftime(as.double(x, units(like)), units = units(like)),
    number = conform_number(x, like)
  )
}

spells_flags <- function(x) {
  is_text(x) && all(event_key(distinct_labels(x)) %in% 0:1)
}

#' @param first,second Columns, the second conformed to the first.
#' @return One column of the first's type. New levels follow the old.
#' @noRd
join_columns <- function(first, second) {
  if (is_bare_number(first)) {
    return(cpp_join(first, second))
  }
  if (is.character(first)) {
    return(c(as.character(first), as.character(second)))
  }
  if (is.factor(first)) {
    first <- as_factor(first, union(levels(first), distinct_labels(second)))
    second <- as_factor(second, levels(first))
  }
  joined <- if (is.factor(first)) {
    cpp_join(first, second)
  } else {
    c(unclass(first), unclass(second))
  }
  attributes(joined) <- attributes(unname(first))
  joined
}

column_kind <- function(x) {
  if (is_text(x)) {
    "text"
  } else if (inherits(x, c("Date", "POSIXct"))) {
    "date"
  } else if (inherits(x, "difftime")) {
    "duration"
  } else {
    "number"
  }
}

refuse_kinds <- function(like, x, name, tables) {
  kinds <- c(column_kind(like), column_kind(x))
  words <- c(
    text = "text or categories",
    date = "dates",
    duration = "durations",
    number = "numbers"
  )
  refuse(
    "type",
    c(
      "Column {.field {name}} holds {words[1]} in {.arg {tables[1]}}, such as
       {.val {examples[1]}}, but {words[2]} in {.arg {tables[2]}}, such as
       {.val {examples[2]}}.",
      i = "Convert one to the other's type.",
      i = if (setequal(kinds, c("text", "number"))) {
        "For decimal commas, read the file with {.code dec = \",\"}. For codes,
         use {.fn factor} with the same labels in both tables, or
         {.code haven::zap_labels()}."
      },
      i = if ("date" %in% kinds) {
        "Use {.fn as.Date}, with the {.arg format} of text or the {.arg origin}
         of day numbers."
      }
    ),
    words = words[kinds],
    examples = c(offending_value(like), offending_value(x))
  )
}

# The value most likely to show why a column was read as it was.
offending_value <- function(x) {
  values <- as.character(utils::head(unique(x[!is.na(x)]), 10000L))
  c(values[is.na(suppressWarnings(as.numeric(values)))], values)[1L]
}

conform_number <- function(x, like) {
  if (is.logical(like) && all(x %in% c(0, 1, NA))) {
    return(x == 1)
  }
  if (is.logical(x)) as.double(x) else x
}

# A date is the start of that day in the time zone of the date-times.
conform_date <- function(x, like) {
  if (inherits(x, "Date") == inherits(like, "Date")) {
    return(x)
  }
  if (inherits(x, "Date")) {
    return(as.POSIXct(format(x), tz = c(attr(like, "tzone"), "")[1L]))
  }
  clock <- as.POSIXlt(x)
  as.Date(clock) + (clock$hour + (clock$min + clock$sec / 60) / 60) / 24
}

# Whether a column needs no conforming to another.
is_spelt_as <- function(x, like) {
  if (is.factor(x) && is.factor(like)) {
    all(distinct_labels(x) %in% distinct_labels(like))
  } else {
    is_bare_number(x) && is_bare_number(like)
  }
}

conform_labels <- function(x, known, name, tables) {
  labels <- distinct_labels(x)
  spelling <- known[match(fold_label(labels), fold_label(known))]
  changed <- which(spelling != labels)
  if (length(changed) > 0L) {
    mention(
      "spelling",
      phrase(c(
        "In column {.field {name}}, {.val {labels[changed]}} in",
        "{.arg {tables[2]}} {cli::qty(length(changed))}{?was/were} matched to",
        "{.val {spelling[changed]}} in {.arg {tables[1]}}."
      ))
    )
  }
  ifelse(is.na(spelling), labels, spelling)[as_factor(x, labels)]
}

#' Refuse text that is not a clean set of categories
#' @param x A plain column.
#' @param name,label Strings naming the column and its table.
#' @noRd
check_categories <- function(x, name, label) {
  if (!is_text(x)) {
    return(invisible())
  }
  labels <- distinct_labels(x)
  if (is.character(x)) {
    check_not_dates(labels, name, label)
    check_not_numbers(labels, name, label)
  }
  check_label_count(labels, length(x), name, label)
  folded <- fold_label(labels)
  twice <- folded[duplicated(folded)]
  if (length(twice) > 0L) {
    refuse("level", c(
      "Column {.field {name}} of {.arg {label}} has labels that differ only in
       case or spaces: {.val {labels[folded == twice[1]]}}.",
      i = "Give them one spelling if they are one category, or distinct names
           if they are not."
    ))
  }
}

check_not_dates <- function(labels, name, label) {
  date <- "^([0-9]{4}|[0-9]{1,2})[-/.][0-9]{1,2}[-/.][0-9]{2,4}([ T]|$)"
  if (length(labels) > 10L && all(grepl(date, utils::head(labels, 100L)))) {
    refuse("type", c(
      "Column {.field {name}} of {.arg {label}} holds dates as text, such as
       {.val {labels[1]}}.",
      i = "Convert it with {.fn as.Date}, stating its {.arg format}."
    ))
  }
}

# Numbers that both tables hold as text would otherwise pass as categories.
check_not_numbers <- function(labels, name, label) {
  labels <- utils::head(labels, 10000L)
  numeric <- grepl("^\\s*[-+]?[0-9][0-9.,]*\\s*$", labels)
  fractions <- any(grepl("[.,]", labels[numeric]))
  if (sum(numeric) > (if (fractions) 2L else 10L) && mean(numeric) > 0.7) {
    refuse("type", c(
      "Column {.field {name}} of {.arg {label}} holds numbers as text, such as
       {.val {offending_value(labels)}}.",
      i = "Recode whatever is not a number and convert it; for decimal commas,
           read the file with {.code dec = \",\"}.",
      i = "If they are the codes of categories, use {.fn factor}."
    ))
  }
}

# What conform_column() needs to know of a column, with no row's value.
column_prototype <- function(x) {
  if (is.factor(x)) {
    return(factor(levels(x), levels(x), ordered = is.ordered(x)))
  }
  if (is.character(x)) sort(distinct_labels(x)) else x[0L]
}
