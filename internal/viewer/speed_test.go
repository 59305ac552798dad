package viewer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/picture"
)

const million = "plants=1e6"

// wander returns drafts as a page asks for them, in a window of 1440 by 900: anywhere, from the whole world down to 5 m across.
func wander(t tab) func(elevation float64) shot {
	whole, random := t.whole(1110, 800), rand.New(rand.NewPCG(1, 2))
	closest := 5 / float64(whole.Width)
	return func(elevation float64) shot {
		q := whole
		q.Scale = closest * math.Pow(whole.Scale/closest, random.Float64())
		room := 1 - q.Scale/whole.Scale
		q.X, q.Y = q.X*(1+room*(2*random.Float64()-1)), q.Y*(1+room*(2*random.Float64()-1))
		if q.Elevation, q.Colour = elevation, new(picture.Site).Colourings()[random.IntN(len(new(picture.Site).Colourings()))]; elevation != picture.Above {
			q.Turn, q.Z = 360*random.Float64(), min(10, 200*q.Scale)
		}
		return q
	}
}

var elevations = []float64{picture.Above, picture.Oblique, picture.Side}

// BenchmarkPaused fetches frames of a million plants over HTTP, one after another. Give it -benchtime 100x.
func BenchmarkPaused(b *testing.B) {
	t := view(b, onCPU, "woodland", million)
	t.step(3)
	next := wander(t)
	t.fetch("frame", next(picture.Above))
	for _, elevation := range elevations {
		b.Run(fmt.Sprint("elevation=", elevation), func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				tab{b, t.url}.fetch("frame", next(elevation))
				times = append(times, time.Since(began))
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
			b.ReportMetric(1000*slices.Max(times).Seconds(), "slowest-ms")
		})
	}
}

// BenchmarkWatched times 100 years of a million plants with no viewer, and then under a tab that asks for all it can get.
func BenchmarkWatched(b *testing.B) {
	const years = 100
	var alone, watched time.Duration
	frames := 0
	for b.Loop() {
		model := must(must(files.LoadScenario("woodland", million)).Open(b.Context(), onCPU))
		began := time.Now()
		for range years {
			if err := model.Step(b.Context()); err != nil {
				b.Fatal(err)
			}
		}
		alone += time.Since(began)
		model.Close()

		t := view(b, onCPU, "woodland", million, fmt.Sprint("steps=", years))
		next := wander(t)
		var watching sync.WaitGroup
		watching.Go(func() {
			for s := t.statusAfter(1); s.Step < years; s = t.statusAfter(0) {
				t.fetch("frame", next(elevations[frames%len(elevations)]))
				t.fetch("chart?measure=plants", nil)
				frames++
			}
		})
		began = time.Now()
		t.playOut()
		watched += time.Since(began)
		watching.Wait()
	}
	b.ReportMetric(100*(watched.Seconds()/alone.Seconds()-1), "%-slower")
	b.ReportMetric(float64(frames)/watched.Seconds(), "frames/s")
	b.ReportMetric(float64(b.N*years)/alone.Seconds(), "years/s-alone")
}
