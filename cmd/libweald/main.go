// Libweald is the C library of Weald's own models. Build it with go build -buildmode=c-shared, as make library does.
package main

import _ "github.com/weald-sim/weald/libweald"

func main() {}
