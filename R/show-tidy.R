# Methods that several classes of result share.

# nolint start: object_name_linter. These names are base R's.
as_tidy_frame <- function(
  x,
  row.names = NULL,
  optional = FALSE,
  ...,
  stringsAsFactors = FALSE
) {
  tidy(x, ...)
}
# nolint end

#' @export
as.data.frame.transport_comparison <- as_tidy_frame

#' @export
as.data.frame.transport_curve <- as_tidy_frame

#' @export
as.data.frame.transport_model <- as_tidy_frame

#' @export
as.data.frame.transport_modifiers <- as_tidy_frame

#' @export
as.data.frame.transport_performance <- as_tidy_frame

#' @export
as.data.frame.transport_tilt <- as_tidy_frame

#' @export
as.data.frame.transport_monitor <- as_tidy_frame

#' @export
as.data.frame.transport_sample <- as_tidy_frame

#' @export
as.data.frame.transport_sites <- as_tidy_frame
