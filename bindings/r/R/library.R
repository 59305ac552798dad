state <- new.env()

attach_library <- function() {
  if (is.null(state$attached)) {
    own <- system.file("lib", "libweald.so", package = "weald")
    .Call(c_attach, as_path(Sys.getenv("WEALD_LIBRARY", own)))
    state$attached <- TRUE
  }
}

# The C code calls these two.
failed <- function(cause) {
  stop(errorCondition(cause, class = "weald_error"))
}

interrupted <- function(cause) {
  signalCondition(structure(list(message = cause), class = c("interrupt", "condition")))
  invokeRestart("abort")
}

# Text of an unknown encoding that is valid UTF-8 already stays as it is, since a C locale would garble it.
as_utf8 <- function(text) {
  foreign <- !is.na(text) & (Encoding(text) == "latin1" | !validUTF8(text))
  text[foreign] <- enc2utf8(text[foreign])
  Encoding(text) <- "UTF-8"
  text
}

as_path <- function(path) {
  if (startsWith(path, "~")) path <- path.expand(path)
  as_utf8(path)
}

say_notes <- function(handle) {
  for (note in weald_about(handle, "notes")) message("weald: ", note)
  handle
}
