library(testthat)
library(weald)

test_check("weald")
