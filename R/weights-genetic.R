#' @rdname weights_methods
#' @export
weights_genetic <- function(
  k = 1L,
  exact = NULL,
  population = 50L,
  generations = 10L
) {
  rlang::check_installed("rgenoud", "for genetic matching.")
  search <- list(
    population = check_whole(population, 10L, 10000L),
    generations = check_whole(generations, 1L, 1000L)
  )
  new_method("genetic", c(weights_nearest(k, exact)$options, search))
}

genetic_method <- function() {
  matching_method(
    function(options) phrase("genetic matching ({options$k} neighbour{?s})"),
    function(options, threads, search) {
      stretched_spread(options$importance, options$k)
    },
    function(options, strata) {
      options$importance <- search_importance(options, strata)
      options
    }
  )
}

# Nearest neighbours, with a weight on each whitened column's squared distance.
stretched_spread <- function(importance, k) {
  stretch <- function(sites) {
    sites$x <- sites$x * rep(sqrt(importance), each = nrow(sites$x))
    sites
  }
  function(source, target) {
    spread_to_nearest(stretch(source), stretch(target), k)
  }
}

#' The importances whose matches leave the best worst-case balance
#'
#' The search starts from equal ones, so it never ends worse than Mahalanobis
#' matching.
#' @param options The method's options.
#' @param strata From `occupied_strata()`.
#' @noRd
search_importance <- function(options, strata) {
  columns <- if (length(strata) > 0L) ncol(strata[[1L]]$source$x) else 1L
  if (columns == 1L) {
    return(1)
  }
  imbalance <- worst_imbalance(strata)
  found <- suppressWarnings(rgenoud::genoud(
    function(log_importance) {
      spread <- stretched_spread(exp(log_importance), options$k)
      imbalance(unlist(lapply(strata, function(x) spread(x$source, x$target))))
    },
    nvars = columns,
    pop.size = options$population,
    max.generations = options$generations,
    wait.generations = 4L,
    starting.values = numeric(columns),
    Domains = cbind(rep(-3.5, columns), 3.5),
    boundary.enforcement = 2L,
    BFGS = FALSE,
    gradient.check = FALSE,
    P9 = 0,
    print.level = 0L,
    unif.seed = draw_seed(),
    int.seed = draw_seed()
  ))
  exp(found$par)
}

#' @inheritParams search_importance
#' @return A function of what each source site receives: the largest
#'   standardised difference or Kolmogorov-Smirnov distance in any column.
#' @noRd
worst_imbalance <- function(strata) {
  gather <- function(side, field) lapply(strata, \(x) x[[side]][[field]])
  x <- do.call(rbind, c(gather("source", "plain"), gather("target", "plain")))
  target <- unlist(gather("target", "mass"))
  orders <- lapply(matrix_columns(x), order)
  steps <- Map(\(x, i) which(diff(x[i]) > 0), matrix_columns(x), orders)
  function(received) {
    excess <- c(received, -target) / sum(target)
    distances <- Map(\(i, ends) cumsum(excess[i])[ends], orders, steps)
    max(abs(c(crossprod(x, excess), unlist(distances))))
  }
}
