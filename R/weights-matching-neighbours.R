# Exact nearest neighbours, with every tie.

#' Link points to the sites of their nearest source rows
#' @param source From `occupied_sites()`.
#' @param points A matrix of coordinates.
#' @param k Integer: the rows to reach. Any tied with the last are added.
#' @param threads Integer.
#' @return A list. By link: the point that it is `from`, the site that it goes
#'   `to`, and that site's `share` of the point's neighbours by mass. By point:
#'   the distances of its `nearest` and `farthest` neighbour.
#' @noRd
nearest_links <- function(source, points, k, threads = 1L) {
  links <- cpp_find_neighbours(source$x, source$size, points, k, threads)
  mass <- source$mass[links$to]
  links$share <- mass / cpp_sum_by(mass, links$from, nrow(points))[links$from]
  links
}
