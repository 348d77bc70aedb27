# Data frames and lists of columns, without the cost of R's methods for them.

#' A plain data frame that shares its columns' memory and keeps their names
#' @param columns A named list, or a data frame of any class.
#' @param rows Integer.
#' @noRd
new_frame <- function(columns, rows = NULL) {
  new_data_frame(.subset(columns, seq_along(columns)), rows)
}

# Unlike a data frame's, some of these columns may be `NULL`.
slice_columns <- function(columns, rows) {
  lapply(columns, function(x) if (!is.null(x)) vec_slice(x, rows))
}

bind_rows <- function(tables) do.call(vec_rbind, unname(tables))

keep_columns <- function(frame, names) {
  new_frame(.subset(frame, names), vec_size(frame))
}

drop_columns <- function(frame, names) {
  dropped <- match(attr(frame, "names"), names, 0L) > 0L
  if (!any(dropped)) {
    return(frame)
  }
  `attr<-`(keep_columns(frame, !dropped), "stored", attr(frame, "stored"))
}

# Numbers the distinct rows of some columns, in order of appearance.
row_patterns <- function(columns, rows = NULL) {
  as.vector(vec_group_id(new_frame(columns, rows)))
}
