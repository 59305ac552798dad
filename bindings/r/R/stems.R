weald_compete <- function(data, ...) {
  measure("compete", data, list(...))
}

weald_light <- function(data, ..., ground = FALSE) {
  measure("light", data, c(list(...), if (isTRUE(ground)) list(ground = "-")))
}

measure <- function(command, data, flags) {
  attach_library()
  results <- say_notes(.Call(c_measure, command, as_options(list(), flags), as_columns(data)))
  on.exit(weald_close(results))
  if (is.matrix(data)) data <- as.data.frame(data)
  columns <- weald_table(results)
  data[names(columns)] <- columns
  for (field in weald_about(results, "fields")) attr(data, field) <- weald_field(results, field)
  data
}
