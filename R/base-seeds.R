# Random steps that can be repeated, and that leave the user's generator alone.

# One number from R's stream, from which a random step can be repeated.
draw_seed <- function() sample.int(.Machine$integer.max, 1L)

#' Run code on a stream of its own, of one kind whatever the user's is
#' @param seed Integer.
#' @param code The expression to evaluate.
#' @noRd
with_own_seed <- function(seed, code) {
  force(seed)
  # R restores the kind of generator only along with a seed.
  if (!exists(".Random.seed", globalenv())) {
    set.seed(NULL)
  }
  withr::with_preserve_seed({
    set.seed(seed, "Mersenne-Twister", "Inversion", "Rejection")
    code
  })
}
