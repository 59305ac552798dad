// Weald simulates plants one by one, and measures the competition in mapped stands.
package main

import (
	"github.com/weald-sim/weald"
	"github.com/weald-sim/weald/cli"
)

func main() { cli.Weald(weald.Source) }
