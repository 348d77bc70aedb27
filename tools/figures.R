# Remakes what needs the stroke trial's data, which are downloaded: the figure
# of the README's first example, and the vignette on outcome shift.
#
#   Rscript tools/figures.R
options(cli.progress_show_after = Inf)
lines <- readLines("README.md")
fences <- grep("^```", lines)
first <- match("```r", lines)
code <- lines[(first + 1):(fences[fences > first][1] - 1)]
figure <- eval(parse(text = code))
ggplot2::ggsave(
  "man/figures/readme.png",
  figure,
  width = 7,
  height = 5.5,
  dpi = 110
)

withr::with_dir(
  "vignettes",
  knitr::knit("../tools/outcome-shift.Rmd", "outcome-shift.Rmd", quiet = TRUE)
)
