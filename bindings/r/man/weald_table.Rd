\name{weald_table}
\alias{weald_table}
\alias{weald_column}
\alias{weald_write}
\alias{weald_add}
\alias{weald_remove}
\alias{weald_watch}
\title{Read and Change a Model's Plants}
\description{Rows come in the order of their IDs, which are text such as \code{"id17"}. Each change does all or nothing.}
\usage{
weald_table(model, table = NULL, columns = NULL)
weald_column(model, column, table = NULL)
weald_write(model, rows, table = NULL)
weald_add(model, rows, table = NULL)
weald_remove(model, ids, table = NULL)
weald_watch(model, table = NULL)
}
\arguments{
  \item{model}{A model.}
  \item{table}{A table's name, such as \code{"grazers"} or \code{"summary"}. By default it is the plants.
    After \code{weald_watch}, \code{"plants.born"} and \code{"plants.died"} have the births and deaths of the last step.}
  \item{columns, column}{The names of the columns to read. Leave \code{id} out if it is not needed, since text is slow to make.}
  \item{rows}{A data frame, or a list of columns. Rows to write have a column \code{id}.}
  \item{ids}{IDs, or rows that have them.}
}
\value{\code{weald_table} returns a data frame, \code{weald_column} a vector, and \code{weald_add} the new IDs.}
\examples{
model <- weald_open(plants = 1000)
plants <- weald_table(model)
weald_remove(model, plants[plants$dbh_cm > 40, ])
id <- weald_add(model, list(x = 10, y = 10, species = "oak", dbh_cm = 5))
weald_write(model, list(id = id, dbh_cm = 8))

weald_watch(model)
weald_step(model)
table(weald_column(model, "species", "plants.died"))
}
