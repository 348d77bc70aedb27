# Exact nearest neighbours, with every tie.

#' Link points to the sites of their nearest source rows
#' @param source From `occupied_sites()`.
#' @param points A matrix of coordinates.
#' @param k Integer: the rows to reach. Any tied with the last are added.
#' @return A list. By link: the point that it is `from`, the site that it goes
#'   `to`, and that site's `share` of the point's neighbours by mass. By point:
#'   the distances of its `nearest` and `farthest` neighbour.
#' @noRd
nearest_links <- function(source, points, k) {
  # The search cannot be interrupted, and slows steeply with the columns.
  batch <- max(500, 1e6 %/% ncol(points)^2)
  # Points that are searched in order of place find the tree in the cache.
  sorted <- do.call(order, matrix_columns(round(points)))
  links <- lapply(seq(1L, nrow(points), by = batch), function(first) {
    rows <- sorted[first:min(first + batch - 1, nrow(points))]
    search_links(source, points, rows, k, k + 1L)
  })
  links <- do.call(Map, c(list(c), links))
  mass <- source$mass[links$to]
  list(
    from = links$from,
    to = links$to,
    share = mass / cpp_sum_by(mass, links$from, nrow(points))[links$from],
    nearest = links$nearest[order(sorted)],
    farthest = links$farthest[order(sorted)]
  )
}

#' @inheritParams nearest_links
#' @param rows Integer: the points to link.
#' @param width Integer: the sites to look at. It grows for points whose ties
#'   may go on beyond them.
#' @noRd
search_links <- function(source, points, rows, k, width) {
  width <- min(width, nrow(source$x))
  found <- RANN::nn2(source$x, points[rows, , drop = FALSE], width)
  reached <- numeric(length(rows))
  farthest <- found$nn.dists[, 1L]
  for (j in seq_len(min(k, width))) {
    short <- reached < k
    farthest[short] <- found$nn.dists[short, j]
    reached <- reached + source$size[found$nn.idx[, j]]
  }
  within <- found$nn.dists <= farthest + 1e-10
  open <- within[, width] & width < nrow(source$x)
  within[open, ] <- FALSE
  more <- if (any(open)) search_links(source, points, rows[open], k, 4L * width)
  list(
    from = c(rows[row(within)[within]], more$from),
    to = c(found$nn.idx[within], more$to),
    nearest = found$nn.dists[, 1L],
    farthest = farthest
  )
}
