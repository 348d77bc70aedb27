# The rules of R/'s layers, checked on the source. See CONTRIBUTING.md.

layers <- c(
  "base",
  "term",
  "table",
  "study",
  "learner",
  "outcome",
  "weights",
  "metric",
  "model",
  "estimate",
  "run",
  "transport",
  "show"
)

#' @param file String: a path in R/.
#' @return Its top-level assignments, as code named by what they define.
read_definitions <- function(file) {
  code <- as.list(parse(file, keep.source = FALSE))
  code <- Filter(\(x) rlang::is_call(x, "<-"), code)
  stats::setNames(lapply(code, `[[`, 3L), lapply(code, `[[`, 2L))
}

files <- setdiff(dir("R", full.names = TRUE), "R/RcppExports.R")
definitions <- lapply(files, read_definitions)
home <- rep(files, lengths(definitions))
definitions <- do.call(c, definitions)
names(home) <- names(definitions)
level <- function(file) match(sub("[-.].*", "", basename(file)), layers)

#' @param name String: a definition.
#' @return Character: what it uses of a higher layer.
upward_calls <- function(name) {
  used <- codetools::findGlobals(as.function(definitions[name]))
  used <- home[intersect(used, names(home))]
  # A generic calls its methods.
  if ("UseMethod" %in% all.names(definitions[[name]])) {
    used <- c(used, home[startsWith(names(home), paste0(name, "."))])
  }
  above <- used[which(level(used) > level(home[[name]]))]
  sprintf("%s: %s calls up to %s", home[[name]], name, names(above))
}

# Patterns of `code` that only some `files` may hold.
owners <- list(
  `asks which kind of outcome it has` = list(
    code = c(
      "(outcome|cases|x)[$](binary|censored)\\b",
      "is_survival",
      '"outcome_(binary|censored|continuous)',
      "study[$]censoring"
    ),
    files = "^outcome"
  ),
  `asks which kind of table it has` = list(
    code = c(
      "(part|target)[$](survey|signed|summary|lazy|reduction)",
      '"(table_|tbl_lazy|survey[.])'
    ),
    files = "^table"
  ),
  `asks which kind of model it has` = list(
    code = c(
      "inherits[(](model|models|fit), ",
      'inherits, TRUE, "transport_model',
      "[$]recipe"
    ),
    files = "^model-|-candidates"
  ),
  `writes to a study` = list(
    code = "(^| )[a-z$]*study[$[][^ ]* <-",
    files = "^study"
  )
)

#' @inheritParams upward_calls
#' @return Character: the rules in `owners` that it breaks.
trespasses <- function(name) {
  code <- deparse(definitions[[name]], 500L)
  file <- basename(home[[name]])
  breaks <- function(rule) {
    !grepl(rule$files, file) &&
      any(grepl(paste(rule$code, collapse = "|"), code))
  }
  broken <- Filter(breaks, owners)
  # A migration knows every layout.
  if (!startsWith(file, "base-format")) {
    sprintf("%s: %s %s", file, name, names(broken))
  }
}

findings <- c(
  sprintf("%s is in no layer", files[is.na(level(files))]),
  sprintf("%s is defined twice", names(home)[duplicated(names(home))]),
  unlist(lapply(names(definitions), upward_calls)),
  unlist(lapply(names(definitions), trespasses))
)
writeLines(findings)
quit(status = as.integer(length(findings) > 0L))
