#' @rdname weights_methods
#' @export
weights_kernel <- function(bandwidth = NULL, exact = NULL) {
  new_method(
    "kernel",
    list(
      bandwidth = if (!is.null(bandwidth)) check_number(bandwidth, 1e-3, 1e6),
      exact = check_exact(exact)
    )
  )
}

kernel_method <- function() {
  matching_method(
    function(options) {
      width <- if (is.null(options$bandwidth)) {
        "automatic"
      } else {
        signif(options$bandwidth, 2L)
      }
      sprintf("Gaussian kernel (bandwidth %s)", width)
    },
    function(options, threads, search) {
      function(source, target) {
        cpp_spread_by_kernel(source, target, options$bandwidth, threads)
      }
    },
    function(options, strata) {
      check_pair_count(strata)
      options$bandwidth <- options$bandwidth %||% automatic_bandwidth(strata)
      options
    }
  )
}

#' The bandwidth at which a typical target row's fifth neighbour has 1 / e of
#' its first neighbour's kernel
#'
#' A bandwidth that is best for estimating a density would leave a bias as large
#' as the standard error. This one is far smaller, yet removes most of the noise
#' of a single match.
#' @param strata From `occupied_strata()`.
#' @noRd
automatic_bandwidth <- function(strata) {
  gaps <- lapply(strata, function(stratum) {
    links <- nearest_links(stratum$source, stratum$target$x, 5L)
    links$farthest^2 - links$nearest^2
  })
  mass <- lapply(strata, function(stratum) stratum$target$mass)
  max(sqrt(weighted_median(c(0, unlist(gaps)), c(0, unlist(mass))) / 2), 1e-3)
}

check_pair_count <- function(strata) {
  pairs <- sum(vapply(
    strata,
    function(x) as.double(nrow(x$source$x)) * nrow(x$target$x),
    0
  ))
  if (pairs > limits$pairs) {
    refuse("limit", c(
      "Kernel weights would compare {count_text(pairs)} pairs of distinct rows,
       and the limit is {count_text(limits$pairs)}.",
      i = "Use a sample of the target, or {.code method = \"nearest\"}."
    ))
  }
}
