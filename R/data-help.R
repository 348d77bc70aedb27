#' What the package does with your tables
#'
#' To be written.
#' @name transportpred-data
NULL
