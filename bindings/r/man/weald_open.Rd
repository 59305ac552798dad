\name{weald_open}
\alias{weald_open}
\alias{weald_load}
\alias{weald_save}
\alias{weald_close}
\alias{weald_step}
\alias{weald_digest}
\alias{weald_about}
\title{Run a Model}
\description{Start a model, step it, save it and load it. A model changes in place, and is freed when it is closed or collected.}
\usage{
weald_open(scenario = "", ..., stems = NULL, threads = NULL, backend = NULL,
           flags = list())
weald_load(path, ..., threads = NULL, backend = NULL, flags = list())
weald_save(model, path)
weald_close(model)
weald_step(model, steps = 1)
weald_digest(model)
weald_about(model, what)
}
\arguments{
  \item{scenario}{The name of a built-in scenario, or the path of a TOML file.}
  \item{...}{The scenario's settings, such as \code{plants = 4100}, \code{world.torus = FALSE} or \code{world = list(torus = FALSE)}.
    A list of tables, such as \code{events}, can be a data frame. Write a list of one value as \code{list(value)}.}
  \item{stems}{A data frame with the first plants. Its own ids are then in the table \code{"stem_map"}.}
  \item{threads, backend}{What to run on. They never change the results.}
  \item{flags}{Any other flags of \command{weald run}, such as \code{list(dbh_unit = "cm")}.}
  \item{path}{A file for the state. \code{weald_load} also takes the folder of a run.}
  \item{model}{A model.}
  \item{steps}{How many steps to take. An interrupt stops the model between two of them.}
  \item{what}{One of \code{"step"}, \code{"last_step"}, \code{"ending"}, \code{"scenario"}, \code{"tables"}, \code{"fields"} and \code{"version"}.}
}
\details{Once a model has been opened, a forked worker cannot use Weald. Use \code{parallel::makeCluster} in place of \code{mclapply}.}
\value{\code{weald_open} and \code{weald_load} return a model, and \code{weald_digest} and \code{weald_about} return text.
  What Weald refuses raises an error of class \code{weald_error}.}
\examples{
model <- weald_open("grazing", plants = 4100, seed = 6)
weald_step(model, 13)
weald_digest(model)
weald_close(model)
}
