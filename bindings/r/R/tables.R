# Gives each column one of the four types that the C code takes. Lists, such as sf's geometry, and wide matrices are left out.
as_columns <- function(rows) {
  if (is.matrix(rows)) rows <- as.data.frame(rows)
  if (!is.list(rows) || is.null(names(rows))) failed("rows must be a data frame, or a named list of columns")
  columns <- lapply(Filter(function(values) is.atomic(values) && NCOL(values) == 1, as.list(rows)), as_column)
  sizes <- unique(lengths(columns))
  if (length(setdiff(sizes, 1)) > 1) failed(paste("columns must have one length, but have", toString(sizes)))
  count <- c(setdiff(sizes, 1), 1)[1]
  names(columns) <- as_utf8(names(columns))
  lapply(columns, function(values) if (length(values) == count) values else rep(values, count))
}

as_column <- function(values) {
  if (is.logical(values) || is.numeric(values) && !inherits(values, "integer64")) return(values)
  if (!is.factor(values)) {
    values <- as.character(values)
    texts <- unique(values)
    values <- structure(match(values, texts, incomparables = NA), levels = texts)
  }
  structure(as.integer(values), levels = as_utf8(attr(values, "levels")), class = "factor")
}

table_name <- function(model, table) {
  if (is.null(table)) weald_about(model, "tables")[1] else as_utf8(table)
}

weald_table <- function(model, table = NULL, columns = NULL) {
  table <- table_name(model, table)
  known <- .Call(c_column_names, model, table)
  if (is.null(columns)) columns <- known
  indices <- match(as_utf8(columns), known)
  if (anyNA(indices)) failed(sprintf('there is no column "%s": choose from %s', columns[is.na(indices)][1], toString(known)))
  values <- lapply(indices, function(index) .Call(c_read_column, model, table, index))
  list2DF(structure(values, names = known[indices]))
}

weald_column <- function(model, column, table = NULL) {
  if (length(column) != 1) failed("give one column, or use weald_table")
  weald_table(model, table, column)[[1]]
}

weald_write <- function(model, rows, table = NULL) {
  .Call(c_write_rows, model, table_name(model, table), as_columns(rows))
  invisible(model)
}

weald_add <- function(model, rows, table = NULL) {
  .Call(c_add_rows, model, table_name(model, table), as_columns(rows))
}

weald_remove <- function(model, ids, table = NULL) {
  if (is.list(ids)) ids <- ids[["id"]]
  if (is.null(ids)) failed("give the ids, or rows with a column id")
  .Call(c_remove_rows, model, table_name(model, table), as_columns(list(id = ids)))
  invisible(model)
}

weald_watch <- function(model, table = NULL) {
  .Call(c_watch, model, table_name(model, table))
  invisible(model)
}
