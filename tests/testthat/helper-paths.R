# Runs a test with each set of vector instructions that the processor has.
test_each_path <- function(name, code) {
  code <- substitute(code)
  withr::defer(cpp_use_simd(cpp_simd_names()[1]))
  for (path in cpp_simd_names()) {
    cpp_use_simd(path)
    name_on_path <- paste0(name, " (", path, ")")
    rlang::inject(testthat::test_that(!!name_on_path, !!code), parent.frame())
  }
}
