library(testthat)
library(transportpred)

test_check("transportpred")
