skip_on_cran()

test_that("the cover holds every pair of parts that can go together", {
  grid <- contract_grid()
  cover <- contract_cover()
  for (pair in combn(names(contract_axes()), 2, simplify = FALSE)) {
    expect_setequal(do.call(paste, cover[pair]), do.call(paste, grid[pair]))
  }
  expect_setequal(cover$method, names(weight_methods()))
})

test_that("the cells of the cover keep the contract", {
  for (package in c(
    "callr",
    "glmnet",
    "mgcv",
    "mice",
    "ranger",
    "rgenoud",
    "survey"
  )) {
    skip_if_not_installed(package)
  }
  cores <- if (.Platform$OS.type == "unix") 2 else 1
  map <- function(...) parallel::mclapply(..., mc.cores = cores)
  cells <- contract_cover()
  if (Sys.getenv("TRANSPORTPRED_ALL_PAIRS") != "true") {
    has_new_part <- lapply(cells[names(contract_axes())], Negate(duplicated))
    cells <- cells[Reduce(`|`, has_new_part), ]
  }
  expect_equal(contract_breaches(cells, map), character())
})

test_that("a combination outside the grid is refused, not answered", {
  skip_if_not_installed("ranger")
  cell <- list(
    outcome = "binary",
    learner = "glm",
    validation = "cv",
    method = "logistic",
    design = "separate",
    subgroups = FALSE
  )
  for (change in list(
    list(learner = "ranger", validation = "optimism"),
    list(design = "table", method = "nearest"),
    list(design = "table", validation = "split")
  )) {
    other <- modifyList(cell, change)
    tables <- withr::with_seed(
      1,
      lapply(0:1, \(x) draw_contract(other, 200, x))
    )
    expect_error(
      quietly(judge_study(contract_study(other, tables[[1]], tables[[2]]))),
      class = "transportpred_error"
    )
  }
})
