// Papers times rules that are written as a paper gives them against hand-tuned C++, and a sum by species against a plain one.
//
// Its compiled rules are not committed: make peers-papers writes them. The underscore keeps ./... out of this folder.
package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

var (
	drivers  = flag.String("drivers", "bin/peers", "the folder with the peers' programs")
	rows     = flag.Int("n", bench.StandardRows, "stems, at 0.1 a square metre")
	radius   = flag.Float64("radius", 10, "reach of the sectors and of the sums by species")
	shuffled = flag.Bool("shuffled", false, "give the stems in random order, not roughly by place")
	rounds   = flag.Int("rounds", 1, "how often to take turns; the round with the median ratio is printed")
	only     = flag.String("only", "", "a regular expression for the contests to run, matched against rule/against")
)

// timing is the median time of five runs after a warm-up, and the sum of all stems' results.
type timing struct{ MS, Sum float64 }

type entrant func(s stand, isa string) (timing, error)

type contest struct {
	rule, against, isa string
	ours, theirs       entrant
}

var contests = []contest{
	{"sectors", "celllist", "", skySectors, peer("sectors")},
	{"sectors", "celllist-avx2", "avx2", skySectors, peer("sectors")},
	{"field", "celllist", "", fieldOfNeighbourhood, peer("field")},
	{"field", "celllist-avx2", "avx2", fieldOfNeighbourhood, peer("field")},
	{"species", "plain", "", crowding(true), crowding(false)},
	{"species", "plain-avx2", "avx2", crowding(true), crowding(false)},
}

func main() {
	flag.Parse()
	log.SetFlags(0)
	if err := compareAll(); err != nil {
		log.Fatal(err)
	}
}

func compareAll() error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	s, err := newStand()
	if err != nil {
		return err
	}
	fmt.Printf("%-8s %-14s %9s %9s %7s\n", "rule", "against", "its ms", "rule's ms", "ratio")
	for _, c := range contests {
		if !wanted.MatchString(c.rule + "/" + c.against) {
			continue
		}
		if err := c.play(s); err != nil {
			return fmt.Errorf("%s against %s: %w", c.rule, c.against, err)
		}
	}
	return nil
}

func (c contest) play(s stand) error {
	type round struct{ theirs, ours float64 }
	played := make([]round, max(*rounds, 1))
	for i := range played {
		theirs, theirError := c.theirs(s, c.isa)
		ours, ourError := c.ours(s, c.isa)
		if err := errors.Join(theirError, ourError); err != nil {
			return err
		}
		const tolerance = 1e-4 // the peer holds positions in float32, and rounds loosely
		if !(math.Abs(ours.Sum-theirs.Sum) <= tolerance*theirs.Sum) {
			return fmt.Errorf("its sum is %g, and the rule's %g", theirs.Sum, ours.Sum)
		}
		played[i] = round{theirs.MS, ours.MS}
	}
	slices.SortFunc(played, func(a, b round) int { return cmp.Compare(a.theirs/a.ours, b.theirs/b.ours) })
	r := played[len(played)/2]
	fmt.Printf("%-8s %-14s %9.1f %9.1f %6.2fx\n", c.rule, c.against, r.theirs, r.ours, r.theirs/r.ours)
	return nil
}

// stand is the input of the case nci, as CSV and as x, y and dbh.
type stand struct {
	text  []byte
	stems [][3]float64
	side  float64
}

func newStand() (s stand, err error) {
	nci, err := bench.FindCase("nci")
	if err != nil {
		return s, err
	}
	workload, err := nci.Generate(*rows, 1, *shuffled)
	if err != nil {
		return s, err
	}
	var text bytes.Buffer
	if err := workload.Write(&text); err != nil {
		return s, err
	}
	s = stand{text: text.Bytes(), stems: make([][3]float64, *rows), side: math.Ceil(workload.Side)}
	lines, err := csv.NewReader(&text).ReadAll()
	for i := 1; i < len(lines) && err == nil; i++ {
		for column, cell := range lines[i] {
			s.stems[i-1][column], _ = strconv.ParseFloat(cell, 64) // it was just written
		}
	}
	return s, err
}

func peer(rule string) entrant {
	return func(s stand, isa string) (t timing, err error) {
		driver := filepath.Join(*drivers, "papers")
		if isa != "" {
			driver += "-" + isa
		}
		command := exec.Command(driver, rule, "/dev/stdin", fmt.Sprint(*radius))
		command.Stdin, command.Stderr = bytes.NewReader(s.text), os.Stderr
		output, err := command.Output()
		if err != nil {
			return t, err
		}
		err = json.Unmarshal(output, &t)
		return t, err
	}
}

// measure times a step, each time from rows in the input's order.
func measure[T any](s stand, isa string, tree func(kernels.Row, float32) T, passes func(*engine.Table[T]) []engine.Pass, result func(T) float32) (t timing, err error) {
	world, err := engine.NewWorld(engine.Config{Width: s.side, Height: s.side, Hardware: engine.Hardware{Backend: engine.CPU, ISA: isa}})
	if err != nil {
		return t, err
	}
	defer world.Close()
	table, trees := engine.NewTable[T](world), make([]T, len(s.stems))
	for i, stem := range s.stems {
		trees[i] = tree(world.At(stem[0], stem[1]), float32(stem[2]))
	}
	var times [6]float64
	for run := range times {
		if err := errors.Join(table.Clear(), table.Add(trees...)); err != nil {
			return t, err
		}
		start := time.Now()
		if err := world.Step(context.Background(), passes(table)...); err != nil {
			return t, err
		}
		times[run] = 1000 * time.Since(start).Seconds()
	}
	t.MS = slices.Sorted(slices.Values(times[1:]))[2]
	view, err := table.View()
	for row := range view.All() {
		t.Sum += float64(result(row))
	}
	return t, err
}

func skySectors(s stand, isa string) (timing, error) {
	var brightness [sectors]float32
	for sector := range sectors / 2 { // the southern half comes first
		brightness[sector], brightness[sectors/2+sector] = 1.4/sectors, 0.6/sectors
	}
	return measure(s, isa, func(row kernels.Row, dbh float32) skyTree { return skyTree{Row: row, DBH: dbh} },
		func(trees *engine.Table[skyTree]) []engine.Pass {
			return []engine.Pass{heightPass(trees), shadePass(trees, trees, float32(*radius)), lightPass(trees, &brightness)}
		}, func(t skyTree) float32 { return t.Light })
}

func fieldOfNeighbourhood(s stand, isa string) (timing, error) {
	return measure(s, isa, func(row kernels.Row, dbh float32) fieldTree { return fieldTree{Row: row, DBH: dbh} },
		func(trees *engine.Table[fieldTree]) []engine.Pass {
			return []engine.Pass{zonePass(trees), pressPass(trees, trees)}
		}, func(t fieldTree) float32 { return t.Pressure })
}

func crowding(bySpecies bool) entrant {
	tree := func(row kernels.Row, dbh float32) mixedTree {
		return mixedTree{Row: row, DBH: dbh, Species: int32(1000*dbh) % species}
	}
	passes := func(trees *engine.Table[mixedTree]) []engine.Pass {
		if bySpecies {
			return []engine.Pass{crowdBySpeciesPass(trees, trees, float32(*radius))}
		}
		return []engine.Pass{crowdPass(trees, trees, float32(*radius))}
	}
	total := func(t mixedTree) float32 {
		for _, part := range t.BySpecies {
			t.Crowding += part
		}
		return t.Crowding
	}
	return func(s stand, isa string) (timing, error) { return measure(s, isa, tree, passes, total) }
}
