weald_open <- function(scenario = "", ..., stems = NULL, threads = NULL, backend = NULL, flags = list()) {
  attach_library()
  options <- as_options(list(...), c(list(threads = threads, backend = backend), flags))
  say_notes(.Call(c_open_model, as_path(scenario), options, if (!is.null(stems)) as_columns(stems)))
}

weald_load <- function(path, ..., threads = NULL, backend = NULL, flags = list()) {
  attach_library()
  options <- as_options(list(...), c(list(threads = threads, backend = backend), flags))
  say_notes(.Call(c_load_model, as_path(path), options))
}

weald_save <- function(model, path) {
  .Call(c_save_model, model, as_path(path))
  invisible(model)
}

weald_close <- function(model) {
  invisible(.Call(c_close_handle, model))
}

weald_step <- function(model, steps = 1) {
  invisible(.Call(c_step, model, steps))
}

weald_about <- function(model, what) {
  strsplit(.Call(c_about, model, what), "\n", fixed = TRUE)[[1]]
}

weald_digest <- function(model) {
  weald_about(model, "digest")
}

print.weald_model <- function(x, ...) {
  listed <- function(what) paste0("\n  ", what, ": ", toString(weald_about(x, what)))
  cat(tryCatch(
    paste0("A Weald model at step ", weald_about(x, "step"), listed("tables"), listed("fields"), "\n"),
    error = function(e) "A closed Weald model\n"
  ))
  invisible(x)
}
