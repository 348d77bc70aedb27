#' @rdname weights_methods
#' @export
weights_nearest <- function(k = 1L, exact = NULL) {
  new_method(
    "nearest",
    list(k = check_whole(k, 1L, 1000L), exact = check_exact(exact))
  )
}

nearest_method <- function() {
  matching_method(
    function(options) phrase("{options$k} nearest neighbour{?s}"),
    function(options, threads, search) {
      function(source, target) {
        spread_to_nearest(source, target, options$k, search)
      }
    }
  )
}

#' Share each target site's mass among its nearest source rows
#' @param source,target From `occupied_sites()`.
#' @param k Integer.
#' @param search `nearest_links()`, or a function like it.
#' @return What each source site receives.
#' @noRd
spread_to_nearest <- function(source, target, k, search = nearest_links) {
  links <- search(source, target$x, k)
  cpp_sum_by(target$mass[links$from] * links$share, links$to, nrow(source$x))
}
