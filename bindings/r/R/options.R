# Spells settings and flags as the library's options, which have a line each.
as_options <- function(settings, flags) {
  lines <- as_utf8(as.character(c(setting_lines(named(settings)), flag_lines(named(flags)))))
  if (any(grepl("\n", lines, fixed = TRUE))) failed("an option cannot have a line break")
  paste(lines, collapse = "\n")
}

named <- function(values) {
  if (sum(nzchar(names(values))) != length(values)) failed("every setting and flag needs a name")
  values
}

is_table <- function(value) !is.data.frame(value) && length(value) > 0 && !is.null(names(value))

is_single <- function(value) is.atomic(value) && length(value) == 1 && !inherits(value, "AsIs")

# A single named number, as quantile returns, is a number and not a table.
has_keys <- function(value) is_table(value) && (is.list(value) || is.character(value) || length(value) > 1)

word <- function(value) {
  if (is.na(value)) failed("a setting or a flag cannot be NA")
  if (is.logical(value)) return(tolower(value))
  if (!is.numeric(value) || inherits(value, "integer64")) return(as_utf8(as.character(value)))
  value <- as.double(value)
  spellings <- c(if (abs(value) < 2^53) sprintf("%.0f", value), sprintf("%.15g", value), sprintf("%.17g", value))
  tolower(spellings[c(which(as.double(spellings) == value), length(spellings))[1]])
}

quoted <- function(text) paste0('"', gsub("\n", "\\n", gsub('(["\\\\])', "\\\\\\1", text), fixed = TRUE), '"')

toml <- function(value) {
  if (is.data.frame(value)) {
    value <- lapply(seq_len(nrow(value)), function(row) Filter(Negate(anyNA), lapply(value, `[[`, row)))
  }
  if (has_keys(value)) {
    value <- Filter(Negate(is.null), value)
    return(paste0("{", paste(quoted(as_utf8(names(value))), "=", vapply(value, toml, ""), collapse = ", "), "}"))
  }
  if (!is_single(value)) return(paste0("[", paste(vapply(as.list(unclass(value)), toml, ""), collapse = ", "), "]"))
  if (is.numeric(value) || is.logical(value)) word(value) else quoted(word(value))
}

setting_lines <- function(settings, prefix = "") {
  unlist(Map(function(key, value) {
    if (has_keys(value)) return(setting_lines(as.list(named(value)), paste0(key, ".")))
    paste0(key, "=", if (is.null(value)) "" else if (is_single(value)) word(value) else toml(value))
  }, paste0(prefix, as_utf8(as.character(names(settings))), recycle0 = TRUE), settings))
}

flag_lines <- function(flags) {
  unlist(Map(function(name, values) {
    keys <- if (is.list(values) && is_table(values)) paste0(names(values), "=") else ""
    paste0("--", name, "=", keys, vapply(as.list(values), word, ""), recycle0 = TRUE)
  }, as.character(names(flags)), flags))
}
