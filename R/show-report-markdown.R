# Markdown for reports. All text passes through md_text(), and the page is never
# knitted, so nothing in a label is markup or code.

# As character references, which no later step can read as anything else.
md_text <- function(x) {
  x <- gsub("[[:space:]]+", " ", enc2utf8(as.character(x)))
  marks <- gregexpr("[!-/:-@[-`{-~]", x, perl = TRUE)
  regmatches(x, marks) <- lapply(regmatches(x, marks), function(found) {
    sprintf("&#%d;", vapply(found, utf8ToInt, 0L))
  })
  x
}

md_heading <- function(text) c(paste("##", md_text(text)), "")

md_paragraphs <- function(text) c(rbind(md_text(text), rep("", length(text))))

md_list <- function(text) {
  if (length(text) > 0L) c(paste("-", md_text(text)), "")
}

md_fields <- function(fields) {
  c(sprintf("- **%s:** %s", md_text(names(fields)), md_text(fields)), "")
}

md_warnings <- function(text) {
  c(rbind(sprintf("> **Note.** %s", md_text(text)), rep("", length(text))))
}

#' @inheritParams print_table
#' @noRd
md_table <- function(columns, left = 1L) {
  line <- function(cells) {
    paste("|", do.call(paste, c(unname(cells), sep = " | ")), "|")
  }
  # Pandoc shares the page's width in proportion to these rules.
  widths <- mapply(\(name, x) max(nchar(c(name, x))), names(columns), columns)
  dashes <- strrep("-", pmin(widths, 30L) + 3L)
  rules <- ifelse(
    seq_along(columns) <= left,
    paste0(":", dashes),
    paste0(dashes, ":")
  )
  c(
    line(as.list(md_text(names(columns)))),
    line(as.list(rules)),
    line(lapply(columns, md_text)),
    ""
  )
}

#' @param directory String: where the page and its images are written.
#' @return A function of a ggplot, its caption and its height in inches, that
#'   saves it and gives its Markdown.
#' @noRd
md_figure <- function(directory) {
  count <- 0L
  function(plot, caption, height = 4) {
    count <<- count + 1L
    name <- sprintf("figure%d.png", count)
    ggplot2::ggsave(
      file.path(directory, name),
      plot,
      width = 6.5,
      height = min(height, 9),
      dpi = 150,
      bg = "white"
    )
    caption <- md_text(sprintf("Figure %d. %s", count, caption))
    c(sprintf("![%s](%s){width=6.5in}", caption, name), "")
  }
}
