weald_field <- function(model, name) {
  values <- .Call(c_read_field, model, as_utf8(name))
  names(attr(values, "extent")) <- c("left", "bottom", "width", "height")
  values
}

weald_set_field <- function(model, name, values, extent = NULL) {
  if (!is.matrix(values) || !is.numeric(values) && !is.logical(values)) failed("a field's values must be a matrix of numbers")
  if (is.null(extent)) extent <- numeric(4)
  if (!is.numeric(extent) || length(extent) != 4) failed("an extent must be four numbers: left, bottom, width and height")
  storage.mode(values) <- "double"
  .Call(c_write_field, model, as_utf8(name), values, as.double(extent))
  invisible(model)
}
