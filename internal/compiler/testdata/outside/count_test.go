package tutorial

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels/compete"
)

// BenchmarkOwnAgainstBuiltIn takes turns, so that both rules meet the same machine. Each sorts a million stems, and counts 32 neighbours a stem.
func BenchmarkOwnAgainstBuiltIn(b *testing.B) {
	devices, _ := engine.Devices()
	for _, device := range devices {
		if device.Software || device.Problem != "" {
			continue
		}
		b.Run(device.ISA, func(b *testing.B) {
			world := enginetest.NewWorld(b, engine.Config{Width: 1000, Height: 1000, Hardware: device.Hardware})
			own, builtIn := engine.NewTable[stem](world), engine.NewTable[compete.Stem](world)
			ownRows, builtInRows := make([]stem, 1e6), make([]compete.Stem, 1e6)
			for i := range ownRows {
				ownRows[i] = stem{Row: world.At(1000*rand.Float64(), 1000*rand.Float64()), Tree: int32(i)}
				builtInRows[i] = compete.Stem{Row: ownRows[i].Row, Tree: int32(i)}
			}
			var ratios []float64
			for b.Loop() {
				ratios = append(ratios, seconds(b, world, own, ownRows, countPass(own, own, 3.2))/
					seconds(b, world, builtIn, builtInRows, compete.CountPass(builtIn, builtIn, compete.Circle{Radius: 3.2})))
			}
			slices.Sort(ratios)
			b.ReportMetric(ratios[len(ratios)/2], "own/built-in")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func seconds[T any](b *testing.B, world *engine.World, table *engine.Table[T], rows []T, pass engine.Pass) float64 {
	check(table.Clear())
	check(table.Add(rows...))
	start := time.Now()
	check(world.Run(b.Context(), pass))
	return time.Since(start).Seconds()
}
