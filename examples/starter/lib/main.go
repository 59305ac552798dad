// This makes the model in model/ a C library, for C, Fortran, Python and R: go build -buildmode=c-shared -o libweald.so ./lib
package main

import (
	"github.com/weald-sim/weald/examples/starter/model"
	"github.com/weald-sim/weald/libweald"
)

func init() { libweald.Offer(model.Model) }

func main() {}
