# Data frames and lists of columns, without the cost of R's methods for them.

#' A data frame that shares its columns' memory and keeps their names as given
#' @param columns A named list.
#' @param rows Number of rows.
#' @noRd
new_frame <- function(columns, rows = NROW(columns[[1L]])) {
  attributes(columns) <- list(
    names = as.character(attr(columns, "names")),
    class = "data.frame",
    row.names = c(NA, -as.integer(rows))
  )
  columns
}

height <- function(frame) length(attr(frame, "row.names"))

#' @param columns A data frame, or a list of columns.
#' @param rows Integer positions.
#' @return A list of those rows of each column.
#' @noRd
slice_columns <- function(columns, rows) {
  columns <- c(unclass(columns))
  for (j in seq_along(columns)) {
    x <- columns[[j]]
    columns[j] <- list(
      if (is.null(dim(x))) x[rows] else x[rows, , drop = FALSE]
    )
  }
  columns
}

slice_frame <- function(frame, rows) {
  new_frame(slice_columns(frame, rows), length(rows))
}

#' @param tables A list of data frames, or of lists, with the same plain
#'   columns.
#' @return A list of each column, end to end.
#' @noRd
bind_columns <- function(tables) {
  columns <- c(unclass(tables[[1L]]))
  for (table in tables[-1L]) {
    for (name in names(columns)) {
      columns[[name]] <- c(columns[[name]], .subset2(table, name))
    }
  }
  columns
}

drop_columns <- function(frame, names) {
  dropped <- match(attr(frame, "names"), names, 0L) > 0L
  if (!any(dropped)) {
    return(frame)
  }
  kept <- new_frame(.subset(frame, !dropped), height(frame))
  `attr<-`(kept, "stored", attr(frame, "stored"))
}
