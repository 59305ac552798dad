//go:build ignore

// Steps runs the scenario grazing in Go, and prints its digest and the seconds that its steps took: steps PLANTS STEPS
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
)

func main() {
	ctx := context.Background()
	scenario, err := files.LoadScenario("grazing", "seed=6", "plants="+os.Args[1], "steps="+os.Args[2])
	check(err)
	model, err := scenario.Open(ctx, engine.Hardware{Backend: engine.CPU})
	check(err)
	defer model.Close()
	began := time.Now()
	for range scenario.Steps {
		check(model.Step(ctx))
	}
	took := time.Since(began)
	digest, err := model.Engine().Digest()
	check(err)
	fmt.Println(digest, took.Seconds())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
