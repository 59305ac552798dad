# Times the R package: timing.R steps PLANTS STEPS, timing.R columns, or timing.R compete TREES FILE.
library(weald)

seconds <- function(work) {
  began <- Sys.time()
  force(work)
  as.double(Sys.time() - began, units = "secs")
}

steps <- function(plants, count) {
  model <- weald_open("grazing", seed = 6, plants = as.double(plants), backend = "cpu")
  step <- weald_step
  count <- as.integer(count)
  took <- seconds(lapply(seq_len(count), function(i) step(model)))
  cat(weald_digest(model), took, "\n")
}

columns <- function() {
  model <- weald_open(plants = 1e6, backend = "cpu")
  names <- c("dbh_cm", "light", "height_m", "x", "id", "species")
  times <- replicate(11, {
    weald_step(model)
    vapply(names, function(name) seconds(weald_column(model, name)), 0)
  })
  medians <- toString(sprintf("%s %.1f", names, 1000 * apply(times, 1, median)))
  cat("R, ms for a column of", weald_table(model, "summary")$plants, "plants, the first straight after a step:", medians, "\n")
}

by_spatstat <- function(trees, side) {
  pattern <- spatstat.geom::ppp(trees$x, trees$y, c(0, side), c(0, side), check = FALSE)
  pairs <- spatstat.geom::closepairs(pattern, 10, what = "ijd")
  sums <- rowsum(trees$dbh_cm[pairs$j] / pairs$d, pairs$i, reorder = FALSE)
  replace(numeric(nrow(trees)), unique(pairs$i), sums) / trees$dbh_cm
}

# The stand has 1,000 trees a hectare, and so 31 within 10 m of each. It is also written to a file, for Python.
compete <- function(count, path) {
  set.seed(1)
  count <- as.double(count)
  side <- sqrt(10 * count)
  trees <- data.frame(x = runif(count, 0, side), y = runif(count, 0, side), dbh_cm = round(5 + rexp(count, 0.1), 1))
  write.csv(trees, path, row.names = FALSE)
  by_weald <- function() suppressMessages(weald_compete(trees, radius = 10))$hegyi
  agreeing <- mean(abs(by_weald() / by_spatstat(trees, side) - 1) < 1e-3, na.rm = TRUE)
  times <- apply(replicate(3, c(seconds(by_weald()), seconds(by_spatstat(trees, side)))), 1, min)
  cat(sprintf("R, Hegyi's index of %.0f trees: %.3f s, and by spatstat %.3f s;", count, times[1], times[2]))
  cat(sprintf(" %.2f%% agree to 0.1%%\n", 100 * agreeing))
}

arguments <- commandArgs(trailingOnly = TRUE)
do.call(arguments[1], as.list(arguments[-1]))
