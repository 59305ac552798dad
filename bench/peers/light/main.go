// Command light times weald light beside Embree, on 25 ha of forest, and gives the error of each. Run it with make peers-light.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"time"

	"github.com/weald-sim/weald/models/stand"
)

// forest returns 45,000 stems whose sizes fall off as in an old stand, and their crowns as the peer reads them.
func forest() (*stand.Stems, []byte) {
	stems, table, rng := &stand.Stems{}, []byte("x,y,z,radius\n"), rand.New(rand.NewPCG(1, 1))
	for range 45_000 {
		x, y, dbh := 500*rng.Float64(), 500*rng.Float64(), math.Pow(80, math.Pow(rng.Float64(), 2.5))
		radius, height := 0.3*math.Pow(dbh, 0.7), 2.5*math.Pow(dbh, 0.6)
		stems.X, stems.Y, stems.Height, stems.CrownRadius = append(stems.X, x), append(stems.Y, y), append(stems.Height, height), append(stems.CrownRadius, radius)
		table = fmt.Appendf(table, "%.4f,%.4f,%.4f,%.4f\n", x, y, height-radius, radius)
	}
	return stems, table
}

func weald(stems *stand.Stems, tolerance float64) (light []float32, seconds float64) {
	start := time.Now()
	lit, err := stand.Light(context.Background(), stems, stand.Lighting{Sky: stand.Sky{Diffuse: 1}, OpenEdges: true, Tolerance: tolerance})
	if err != nil {
		log.Fatal(err)
	}
	return lit.Results[0].Values, time.Since(start).Seconds()
}

func embree(table []byte, stems, rays int) (light []float32, seconds float64) {
	command := exec.CommandContext(context.Background(), "bin/peers/embree-leafy", "/dev/stdin", fmt.Sprint(rays))
	command.Stdin = bytes.NewReader(table)
	printed, err := command.Output()
	light, values := make([]float32, stems), []any{&seconds}
	for i := range light {
		values = append(values, &light[i])
	}
	if err == nil {
		_, err = fmt.Fscan(bytes.NewReader(printed), values...)
	}
	if err != nil {
		log.Fatal(err)
	}
	return light, seconds
}

func main() {
	stems, table := forest()
	converged, _ := weald(stems, 0.005)
	show := func(name string, light []float32, seconds float64) {
		misses := make([]float64, len(light))
		for i := range light {
			misses[i] = math.Abs(float64(light[i] - converged[i]))
		}
		slices.Sort(misses)
		fmt.Printf("%-20s %6.2f s, 99%% of stems within %.4f\n", name, seconds, misses[len(misses)*99/100])
	}
	for range 3 {
		light, seconds := weald(stems, stand.DefaultTolerance)
		show("Weald", light, seconds)
		for _, rays := range []int{512, 1024} {
			light, seconds = embree(table, stems.Len(), rays)
			show(fmt.Sprintf("Embree, %d rays", rays), light, seconds)
		}
	}
}
