\name{weald_field}
\alias{weald_field}
\alias{weald_set_field}
\title{Exchange Fields with a Model}
\description{A field is a matrix as \code{image} draws it: the first index runs east, and the second north. A cell without data is \code{NA}.}
\usage{
weald_field(model, name)
weald_set_field(model, name, values, extent = NULL)
}
\arguments{
  \item{model}{A model.}
  \item{name}{One of \code{weald_about(model, "fields")}.}
  \item{values}{A matrix of the field's shape, or with an extent of any shape.}
  \item{extent}{The left, bottom, width and height of the new cells, which must cover the world.}
}
\value{\code{weald_field} returns a matrix with the attribute \code{extent}.}
\examples{
model <- weald_open(plants = 1000, environment.moisture.value = 0.5)
extent <- attr(weald_field(model, "moisture"), "extent")
weald_set_field(model, "moisture", matrix(1:6 / 10, 3, 2), extent)
weald_step(model, 5)
weald_field(model, "leaf_area")
}
