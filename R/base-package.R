#' @keywords internal
#' @importFrom Rcpp sourceCpp
#' @importFrom rlang %||% .data
#' @importFrom vctrs new_data_frame vec_group_id vec_rbind vec_size vec_slice
#' @importFrom stats coef confint nobs predict vcov weights
#' @useDynLib transportpred, .registration = TRUE
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment
