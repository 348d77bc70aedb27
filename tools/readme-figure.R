# Runs the README's first example, and redraws its figure.
#
#   Rscript tools/readme-figure.R
lines <- readLines("README.md")
fences <- grep("^```", lines)
first <- match("```r", lines)
code <- lines[(first + 1):(fences[fences > first][1] - 1)]
figure <- eval(parse(text = code))
ggplot2::ggsave(
  "man/figures/readme.png",
  figure,
  width = 7,
  height = 2,
  dpi = 110
)
