\name{weald_compete}
\alias{weald_compete}
\alias{weald_light}
\title{Competition and Light in a Mapped Stand}
\description{Run the commands \command{weald compete} and \command{weald light} on a data frame, whose columns they know by the same names as a file's.}
\usage{
weald_compete(data, ...)
weald_light(data, ..., sensors = NULL, ground = FALSE)
}
\arguments{
  \item{data}{A data frame with a row for each stem.}
  \item{...}{The command's flags, with \code{_} for \code{-}: \code{dbh_unit = "cm"} stands for \code{--dbh-unit cm}.}
  \item{sensors}{A data frame of points, with their x, y and height. If it is given, it is returned in place of \code{data}, with the light at each.}
  \item{ground}{Whether to return the light on the ground too, as the attribute \code{ground}. See \code{\link{weald_field}}.}
}
\value{The data frame, with a column for each result. Rows that were left out have \code{NA}.}
\examples{
trees <- data.frame(x = c(0, 3, 5), y = c(0, 4, 1), dbh_cm = c(30, 15, 22))
weald_compete(trees, index = c("hegyi", "bal"), radius = 6)
weald_light(trees, latitude = 50)
}
