test_that("work that is due shows the bar of the loop that it is in", {
  withr::local_options(
    cli.progress_show_after = 0,
    cli.progress_handlers_only = "logger"
  )
  step <- function(patience) {
    with_progress(list(1), \(x) show_progress(), "Step", patience)
  }
  expect_silent(step(Inf))
  expect_output(step(0), "0/NA")
  shown <- capture.output(x <- with_progress(c(0, 0, 0), step, "Loop", 0))
  expect_match(shown, "/3")
  withr::with_options(list(knitr.in.progress = TRUE), expect_silent(step(0)))
  expect_error(with_progress("stopped", stop, "Loop"), "stopped")
  expect_null(running$show)
})

test_that("the core shows progress while it works", {
  shown <- 0
  rlang::local_bindings(show = \() shown <<- shown + 1, .env = running)
  # It asks at most once in 50 ms.
  Sys.sleep(0.06)
  design <- new_design(list(), 2L)
  solve_glm(design, c(0, 1), cbind(c(1, 1)), response_families$binary, 1L)
  expect_gt(shown, 0)
})
