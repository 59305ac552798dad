// Fields times rules between rows and cells against loops in plain Go, on one thread each.
//
// Its compiled rules are not committed: make peers-fields writes them. The underscore keeps ./... out of this folder.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"time"

	"github.com/weald-sim/weald/engine"
)

var (
	rounds = flag.Int("rounds", 15, "how often to take turns; the shortest time of each side is printed")
	only   = flag.String("only", "", "a regular expression for the contests to run")
	isa    = flag.String("isa", "", "the instruction set, by default the fastest")
	stages = flag.Bool("stages", false, "also print the times of the last step's stages")
)

// contest is one model written twice. Each side has a step, and a sum of its results by which they are compared.
type contest struct {
	world          *engine.World
	passes         []engine.Pass
	plain          func()
	sum, plainsSum func() float64
}

var contests = []struct {
	name string
	open func() (contest, error)
}{
	{"diffusion-100", func() (contest, error) { return diffusion(100) }},
	{"diffusion-300", func() (contest, error) { return diffusion(300) }},
	{"diffusion-1000", func() (contest, error) { return diffusion(1000) }},
	{"diffusion-4000", func() (contest, error) { return diffusion(4000) }},
	{"neighbourhood", neighbourhood},
	{"canopy", canopy},
}

func main() {
	flag.Parse()
	log.SetFlags(0)
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%-15s %11s %9s %7s\n", "model", "plain Go ms", "rules ms", "ratio")
	for _, entry := range contests {
		if !wanted.MatchString(entry.name) {
			continue
		}
		c, err := entry.open()
		if err == nil {
			err = c.play(entry.name)
		}
		if err != nil {
			log.Fatalf("%s: %v", entry.name, err)
		}
	}
}

func (c contest) play(name string) error {
	const steps = 3 // the first brings a side's memory back into the cache
	defer c.world.Close()
	var ours, theirs []float64
	var errs []error
	for range max(*rounds, 1) {
		for range steps {
			theirs = append(theirs, milliseconds(c.plain))
		}
		for range steps {
			c.world.TakeCosts()
			ours = append(ours, milliseconds(func() { errs = append(errs, c.world.Step(context.Background(), c.passes...)) }))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	const tolerance = 1e-4 // the plain loops hold positions in float32
	if sum, plain := c.sum(), c.plainsSum(); !(math.Abs(sum-plain) <= tolerance*plain) {
		return fmt.Errorf("the rules' sum is %g, and plain Go's %g", sum, plain)
	}
	fmt.Printf("%-15s %11.3f %9.3f %6.2fx\n", name, slices.Min(theirs), slices.Min(ours), slices.Min(theirs)/slices.Min(ours))
	for _, cost := range c.world.TakeCosts() {
		fmt.Printf("    %s %s %v\n", cost.Rule, cost.Stage, cost.Time)
	}
	return nil
}

func milliseconds(work func()) float64 {
	start := time.Now()
	work()
	return 1000 * time.Since(start).Seconds()
}

func newWorld(metres float64, torus bool) (*engine.World, error) {
	return engine.NewWorld(engine.Config{Width: metres, Height: metres, Torus: torus, Hardware: engine.Hardware{Backend: engine.CPU, ISA: *isa, Threads: 1, Profile: *stages}})
}

func diffusion(side int) (c contest, err error) {
	const rate = 0.2
	if c.world, err = newWorld(100, true); err != nil {
		return c, err
	}
	cells, spare, rng := make([]float32, side*side), make([]float32, side*side), rand.New(rand.NewPCG(1, 1))
	for i := range cells {
		cells[i] = rng.Float32()
	}
	field, err := c.world.NewField(engine.Raster{Columns: side, Rows: side})
	if err != nil {
		return c, err
	}
	unevenness := func(cells []float32) (sum float64) { // the plain sum never changes
		for _, value := range cells {
			sum += math.Abs(float64(value) - 0.5)
		}
		return sum
	}
	c.passes = []engine.Pass{diffusePass(field, field, rate)}
	c.plain = func() {
		diffusePlainly(spare, cells, side, rate)
		cells, spare = spare, cells
	}
	c.plainsSum = func() float64 { return unevenness(cells) }
	c.sum = func() float64 {
		values, _ := field.Cells() // if it fails, the sums differ
		return unevenness(values)
	}
	return c, field.Set(cells)
}

// stand is 25 ha of trees of mixed sizes, at 0.1 a square metre, with cells of half a metre.
type stand struct {
	contest
	trees *engine.Table[tree]
	twins []plainTree
}

const metres, cellSize, side = 500, 0.5, 1000

var raster = engine.Raster{Columns: side, Rows: side}

func newStand() (s *stand, err error) {
	s = &stand{}
	if s.world, err = newWorld(metres, false); err != nil {
		return s, err
	}
	rng, rows := rand.New(rand.NewPCG(1, 2)), make([]tree, metres*metres/10)
	for i := range rows {
		// They come from south to north, which keeps the plain loops in the cache.
		x, y, dbh := metres*rng.Float32(), metres*float32(i)/float32(len(rows)), 5+15*rng.ExpFloat64()
		rows[i] = tree{
			Row: s.world.At(float64(x), float64(y)), Stem: float32(dbh / 200), Zone: float32(10 * math.Sqrt(dbh/200)),
			Crown: float32(0.8 + 0.08*dbh), Height: float32(1.35 + 30*(1-math.Exp(-0.04*dbh))),
		}
		s.twins = append(s.twins, plainTree{rows[i], x, y})
	}
	s.trees = engine.NewTable[tree](s.world)
	s.sum = func() (sum float64) {
		rows, _ := s.trees.Rows() // if it fails, the sums differ
		for _, t := range rows {
			sum += float64(t.Felt)
		}
		return sum
	}
	s.plainsSum = func() (sum float64) {
		for _, t := range s.twins {
			sum += float64(t.Felt)
		}
		return sum
	}
	return s, s.trees.Add(rows...)
}

func neighbourhood() (contest, error) {
	s, err := newStand()
	if err != nil {
		return s.contest, err
	}
	field, err := s.world.NewField(raster)
	cells := make([]float32, side*side)
	s.passes = []engine.Pass{pressPass(s.trees, field), feelPass(s.trees, field)}
	s.plain = func() { fieldPlainly(s.twins, cells, side, cellSize) }
	return s.contest, err
}

func canopy() (contest, error) {
	s, err := newStand()
	if err != nil {
		return s.contest, err
	}
	columns, err := engine.NewLayers[air](s.world, raster)
	leaves, light := make([][layers]float32, side*side), make([][layers]float32, side*side)
	s.passes = []engine.Pass{foliatePass(s.trees, columns), dimPass(columns), absorbPass(s.trees, columns)}
	s.plain = func() { canopyPlainly(s.twins, leaves, light, side, cellSize) }
	return s.contest, err
}
