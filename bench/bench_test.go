package bench_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/engine"
)

var rows = flag.Int("rows", bench.StandardRows, "rows in each benchmark")

// BenchmarkCases times what weald bench does, on every device but software drivers.
func BenchmarkCases(b *testing.B) {
	devices, _ := engine.Devices()
	for _, c := range bench.Cases() {
		for _, shuffled := range []bool{false, true} {
			for _, device := range devices {
				if !device.Software && device.Problem == "" {
					b.Run(fmt.Sprintf("case=%s/shuffled=%t/isa=%s", c.Name, shuffled, device.ISA), func(b *testing.B) {
						benchmark(b, c, shuffled, device.Hardware)
					})
				}
			}
		}
	}
}

func benchmark(b *testing.B, c bench.Case, shuffled bool, hardware engine.Hardware) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	workload, err := c.Generate(*rows, 1, shuffled)
	must(err)
	trial, err := workload.Open(hardware)
	must(err)
	defer trial.Close()
	must(trial.Load())
	must(trial.Pass(b.Context()))
	for b.Loop() {
		b.StopTimer()
		must(trial.Load())
		b.StartTimer()
		must(trial.Pass(b.Context()))
	}
}
