weald_compete <- function(data, ...) {
  measure("compete", data, list(...))
}

weald_light <- function(data, ..., sensors = NULL, ground = FALSE) {
  measure("light", data, c(list(...), if (isTRUE(ground)) list(ground = "-")), sensors)
}

measure <- function(command, data, flags, sensors = NULL) {
  attach_library()
  given <- as_options(list(), flags)
  if (is.null(sensors)) {
    results <- say_notes(.Call(c_measure, command, given, as_columns(data)))
  } else {
    results <- say_notes(.Call(c_light_at, given, as_columns(data), as_columns(sensors)))
    data <- sensors
  }
  on.exit(weald_close(results))
  if (is.matrix(data)) data <- as.data.frame(data)
  columns <- weald_table(results)
  data[names(columns)] <- columns
  for (field in weald_about(results, "fields")) attr(data, field) <- weald_field(results, field)
  data
}
