// This program gives the model in model/ Weald's commands. Try: go run . help
package main

import (
	"github.com/weald-sim/weald/cli"
	"github.com/weald-sim/weald/examples/starter/model"
)

func main() { cli.Main(model.Model) }
