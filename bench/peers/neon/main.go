// Neon estimates how much faster NEON is than portable Go, without an arm64 machine.
//
// It runs each job under qemu, notes the instructions of the job's kernels as they run, and has llvm-mca time
// samples of them. That leaves out caches, wrong guesses of branches, and all that the engine does around the kernels.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models/woodland"
)

const rows = 400

var (
	cores = []string{"apple-m1", "neoverse-n1", "neoverse-v2"}
	// jobs have a workload, and the start of their kernels' names.
	jobs = []struct{ name, workload, kernels string }{
		{"even", "even", ""}, {"nci", "nci", ""},
		{"crowd", "woodland", "crowd"}, {"meetCrowns", "woodland", "meetCrowns"}, {"catchPhotons", "woodland", "catchPhotons"},
	}
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	flag.Parse()
	if flag.NArg() == 2 {
		must(0, work(flag.Arg(0), engine.Hardware{Backend: engine.CPU, ISA: flag.Arg(1), Threads: 1}))
		return
	}
	if flag.NArg() != 1 {
		log.Fatal("usage: neon PROGRAM, which is this one built for arm64; run make neon-estimate")
	}
	program := disassemble(flag.Arg(0))
	fmt.Printf("Cycles for each row, as portable Go and as NEON\n%-14s%26s", "", "instructions")
	for _, core := range cores {
		fmt.Printf("%26s", core)
	}
	for _, job := range jobs {
		fmt.Printf("\n%-14s", job.name)
		portable, neon := program.trace(job.kernels, job.workload, "portable"), program.trace(job.kernels, job.workload, "neon")
		for _, core := range slices.Concat([]string{""}, cores) {
			slow, fast := float64(len(portable))/rows, float64(len(neon))/rows
			if core != "" {
				slow, fast = slow*program.pace(portable, core), fast*program.pace(neon, core)
			}
			fmt.Printf("%12.0f %6.0f %5.1fx", slow, fast, slow/fast)
		}
	}
	fmt.Println()
}

// work does one pass of a benchmark, or one year of the woodland.
func work(workload string, hardware engine.Hardware) error {
	ctx := context.Background()
	if workload == "woodland" {
		config := woodland.Default()
		config.Plants = rows
		return must(woodland.New(ctx, config, hardware)).Step(ctx)
	}
	trial := must(must(must(bench.FindCase(workload)).Generate(rows, 1, false)).Open(hardware))
	return errors.Join(trial.Load(), trial.Pass(ctx))
}
