# Predictions from models that lack two parts of the source, by which
# `refit_terms()` measures how the parts' errors depend on one another.

# The source is cut into at most this many blocks, whatever the folds. Ten
# would take four times as many fits, and cover no better.
pair_blocks <- 5L

#' @param study A cross-validated study with one model's predictions.
#' @param trainer As in `held_out_predictions()`.
#' @return A list: each row's `block`; and `scenarios`, as from `pool_folds()`.
#'   In the first, a source row's model lacks its own block. In each of the rest
#'   it lacks one more. `NULL` if the source has under three units.
#' @noRd
paired_predictions <- function(study, trainer) {
  block <- pair_block(study)
  blocks <- seq_len(max(block))
  if (length(blocks) < 3L) {
    return(NULL)
  }
  sets <- c(as.list(blocks), utils::combn(blocks, 2L, simplify = FALSE))
  jobs <- lapply(sets, function(set) {
    out <- block %in% set
    list(out = which(out), rows = which(out & study$rows$labelled))
  })
  populations <- reference_populations(study)
  parts <- refit_without(study, trainer, 1, jobs, populations)
  part_of <- function(own, other) {
    part <- parts[[match(list(sort(unique(c(own, other)))), sets)]]
    kept <- block[part$rows] == own
    part[c("rows", "values")] <- list(part$rows[kept], part$values[kept])
    part
  }
  scenario <- function(other) {
    pool_folds(study, lapply(blocks, part_of, other), populations)
  }
  list(block = block, scenarios = lapply(c(list(NULL), blocks), scenario))
}

pair_block <- function(study) {
  fold <- study$rows$fold
  # Without both of two folds, nothing would be left to fit to.
  if (max(fold) < 3L) {
    return(assign_folds(study, pair_blocks) * (fold > 0L))
  }
  ((fold - 1L) %% pair_blocks + 1L) * (fold > 0L)
}
