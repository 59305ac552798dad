open_small <- function(...) suppressMessages(weald_open("woodland", plants = 500, ...))

in_another_r <- function(...) {
  code <- paste("library(weald)", ..., sep = "; ")
  rscript <- file.path(R.home("bin"), "Rscript")
  suppressWarnings(system2(rscript, c("-e", shQuote(code)), stdout = TRUE, stderr = TRUE, timeout = 60))
}

test_that("settings can be spelt in each of R's ways", {
  event <- list(kind = "introduce", year = 1L, species = "oak", plants = 1e2)
  oak <- list(growth = c(`50%` = 0.1 + 0.2))
  models <- list(
    open_small(world.torus = FALSE, species.oak.growth = 0.1 + 0.2, events = list(event)),
    open_small(world = list(torus = FALSE), species = list(oak = oak), events = data.frame(event)),
    open_small()
  )
  digests <- vapply(models, function(model) weald_digest(weald_step(model, 2)), "")
  expect_identical(digests == digests[1], c(TRUE, TRUE, FALSE))
  expect_error(open_small(plnts = 3), "plnts", class = "weald_error")
  expect_error(open_small(seed = NA), "cannot be NA")
  expect_error(open_small(3), "needs a name")
})

test_that("a table can be given back whole, and IDs keep their 64 bits", {
  model <- weald_step(open_small(), 10)
  plants <- weald_table(model)
  expect_s3_class(plants$species, "factor")
  expect_type(plants$age, "integer")
  digest <- weald_digest(model)
  weald_write(model, plants[rev(seq_len(nrow(plants))), ])
  expect_identical(weald_digest(model), digest)

  last <- plants[nrow(plants), "id"]
  expect_gt(nchar(last), 18)
  weald_write(model, data.frame(id = last, dbh_cm = 12L, species = factor("oak", c("zebra", "oak"))))
  expect_equal(as.list(weald_table(model)[nrow(plants), c("dbh_cm", "id")]), list(dbh_cm = 12, id = last))
  expect_identical(as.character(weald_column(model, "species")[nrow(plants)]), "oak")
  expect_error(weald_remove(model, as.double(substring(last, 3))), "rounded")
  expect_error(weald_write(model, list(id = last, dbh_cm = NA)), "missing")
  expect_error(weald_write(model, list(id = last, species = 1L)), "must be text")
  expect_error(weald_write(model, list(id = plants$id, dbh_cm = 1:2)), "one length")
  weald_remove(model, plants[plants$dbh_cm < 0, ])
  weald_remove(model, last)
  expect_identical(weald_column(model, "id"), plants$id[-nrow(plants)])
})

test_that("births and deaths account for the next year's plants", {
  model <- weald_watch(weald_step(open_small(), 3))
  added <- weald_add(model, list(x = 1:2, y = 3, species = "oak", dbh_cm = 5, age = c(4L, NA)))
  before <- weald_column(model, "id")
  expect_true(all(added %in% before))
  weald_step(model)
  born <- weald_column(model, "id", "plants.born")
  died <- weald_column(model, "id", "plants.died")
  expect_gt(min(length(born), length(died)), 0)
  expect_setequal(weald_column(model, "id"), setdiff(c(before, born), died))
  expect_equal(weald_table(model, "summary")$plants, length(before) + length(born) - length(died))
})

test_that("a field's first index runs east", {
  model <- open_small(world = list(width = 60, height = 40), environment.moisture.value = 0.5)
  weald_set_field(model, "moisture", matrix(c(1, 1, NA, 1, 1, NA) / 2, 3, 2), c(0, 0, 60, 40))
  expect_identical(is.na(c(weald_field(model, "moisture"))), rep(c(FALSE, FALSE, TRUE), 2))
  expect_lt(max(weald_column(weald_step(model, 2), "x")), 40)
  expect_identical(dim(weald_field(model, "leaf_area")), c(3L, 2L))
  expect_error(weald_set_field(model, "moisture", matrix(1L, 2, 3)), "3 cells from west to east")
})

test_that("a state is carried by a file, and not by a copy", {
  model <- weald_step(open_small(), 2)
  path <- file.path(tempdir(), "for\u00eat \u6728.weald")
  weald_save(model, path)
  expect_identical(weald_digest(weald_step(weald_load(path), 2)), weald_digest(weald_step(model, 2)))
  expect_error(weald_step(unserialize(serialize(model, NULL))), "another session")
  expect_error(weald_step(model, 1.5), "whole number")
  weald_close(model)
  weald_close(model)
  expect_error(weald_step(model), "closed")
  expect_output(print(model), "closed")
})

test_that("competition is that of a plain loop, and rows that are left out get NA", {
  set.seed(1)
  trees <- data.frame(
    x = runif(60, 0, 30), y = runif(60, 0, 30), dbh = sample(5:60, 60, TRUE),
    status = factor(c("dead", rep("alive", 59))), seen = as.Date("2020-05-01"), note = c(NA, "a\nb"), marked = c(TRUE, NA)
  )
  trees$readings <- matrix(0, nrow(trees), 2)
  got <- suppressMessages(weald_compete(trees, index = c("hegyi", "count"), radius = 8, dbh_unit = "cm"))
  alive <- trees[-1, ]
  distance <- as.matrix(dist(alive[c("x", "y")]))
  terms <- ifelse(distance > 0 & distance <= 8, outer(1 / alive$dbh, alive$dbh) / distance, 0)
  expect_equal(got$hegyi, c(NA, unname(rowSums(terms))), tolerance = 1e-5)
  expect_type(got$edge, "logical")
  expect_identical(got[names(trees)], trees)
  lit <- suppressMessages(weald_light(trees, dbh_unit = "cm", elevation = 60, extent = c(0, 0, 30, 40), cell = 2, ground = TRUE))
  expect_identical(dim(attr(lit, "ground")), c(15L, 20L))
  tree <- data.frame(x = 0, y = 0, height = 20, crown_radius = 2)
  sensors <- data.frame(x = c(0, 0, 5), y = 0, height = c(1, 18, 1))
  lit <- suppressMessages(weald_light(tree, sensors = sensors, elevation = 90, open_edges = TRUE))
  expect_equal(lit, cbind(sensors, light = exp(c(-1, -0.5, 0))), tolerance = 1e-4)
})

test_that("a forked worker works until the library is loaded, and then fails at once", {
  work <- "parallel::mclapply(1:2, function(i) try(weald_digest(weald_open(plants = 50)), silent = TRUE), mc.cores = 2)"
  said <- in_another_r(sprintf("cat(nchar(%s[[1]]), '')", work), "m <- weald_open(plants = 50)", sprintf("cat(%s[[1]])", work))
  expect_match(paste(said, collapse = " "), "^32 .*makeCluster")
})

test_that("repeated interrupts stop a long step, under the profiler too, and leave a model that goes on", {
  said <- in_another_r(
    "m <- weald_open(plants = 2e4); Rprof(tempfile(), interval = 0.01)",
    "system(sprintf('(sleep 0.5; for i in 1 2 3 4 5; do kill -INT %d; done)', Sys.getpid()), wait = FALSE)",
    "invisible(tryCatch(weald_step(m, 1e9), interrupt = function(i) suspendInterrupts({ cat('interrupted ')",
    "steps <- as.integer(weald_about(m, 'step'))",
    "cat(weald_digest(weald_step(m)) == weald_digest(weald_step(weald_open(plants = 2e4), steps + 1))); quit() })))"
  )
  expect_match(paste(said, collapse = ""), "interrupted TRUE")
})
