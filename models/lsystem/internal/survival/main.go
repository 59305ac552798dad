// Survival measures which angles and ratios survive in the lsystem model, and prints tables from which docs/lsystem.md quotes.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models/lsystem"
	"gonum.org/v1/gonum/stat"
)

const snowChance = 0.2

// stages are the parts of the trees at which a stand is looked at. Survival by class is that to stage tabled.
var stages = [...]float64{0.1, 0.01, 0.001}

const tabled = 1

// trait is divided into classes of equal width.
type trait struct {
	name              string
	low, width        float64
	classes, decimals int
	of                func(lsystem.Plant) float32
}

var traits = [...]trait{
	{"Angle", 5, 10, 8, 1, func(p lsystem.Plant) float32 { return p.Angle }},
	{"Ratio", 0.7, 0.05, 6, 4, func(p lsystem.Plant) float32 { return p.Ratio }},
}

func (t trait) count(plants []lsystem.Plant, into map[int]int) {
	for _, p := range plants {
		into[min(int((float64(t.of(p))-t.low)/t.width), t.classes-1)]++
	}
}

// outcome is what became of a trait in all stands of a treatment.
type outcome struct {
	saplings, survivors map[int]int
	// means has a value for each stand that had trees at a stage.
	means [len(stages)][]float64
}

type treatment struct {
	name     string
	config   lsystem.Config
	outcomes [len(traits)]outcome
}

func main() {
	plants, seeds := flag.Int("plants", 20_000, "saplings in a stand"), flag.Int("seeds", 30, "stands of each treatment")
	flag.Parse()
	if err := study(context.Background(), os.Stdout, *plants, *seeds); err != nil {
		log.Fatal(err)
	}
}

func study(ctx context.Context, out io.Writer, plants, seeds int) error {
	treatments := []treatment{
		{name: "3D", config: lsystem.Default()}, {name: "3D, snow", config: lsystem.Default()},
		{name: "Flat", config: lsystem.Flat()}, {name: "Flat, snow", config: lsystem.Flat()},
	}
	for i := range treatments {
		t := &treatments[i]
		t.config.Plants, t.config.Snow.Chance = plants, snowChance*float32(i%2)
		for j := range t.outcomes {
			t.outcomes[j] = outcome{saplings: map[int]int{}, survivors: map[int]int{}}
		}
		for seed := range seeds {
			t.config.Seed = uint64(seed + 1)
			if err := t.grow(ctx); err != nil {
				return err
			}
		}
	}
	for i := range traits {
		printTables(out, i, treatments)
	}
	return nil
}

func (t *treatment) grow(ctx context.Context) error {
	forest, err := lsystem.New(ctx, t.config, engine.Hardware{})
	if err != nil {
		return err
	}
	defer forest.Close()
	saplings, err := forest.Plants.Rows()
	if err != nil {
		return err
	}
	for stage, part := range stages {
		for float64(forest.Plants.Len()) >= part*float64(len(saplings)) {
			if forest.Finished() {
				return nil
			}
			if err := forest.Step(ctx); err != nil {
				return err
			}
		}
		trees, err := forest.Plants.Rows()
		if err != nil || len(trees) == 0 {
			return err
		}
		for i, trait := range traits {
			o, sum := &t.outcomes[i], 0.0
			for _, tree := range trees {
				sum += float64(trait.of(tree))
			}
			o.means[stage] = append(o.means[stage], sum/float64(len(trees)))
			if stage == tabled {
				trait.count(saplings, o.saplings)
				trait.count(trees, o.survivors)
			}
		}
	}
	return nil
}

func printTables(out io.Writer, i int, treatments []treatment) {
	trait := traits[i]
	row := func(label string, cell func(treatment) string) {
		fmt.Fprint(out, "| ", label)
		for _, t := range treatments {
			fmt.Fprint(out, " | ", cell(t))
		}
		fmt.Fprintln(out, " |")
	}
	row(trait.name, func(t treatment) string { return t.name })
	fmt.Fprintln(out, strings.Repeat("| --- ", len(treatments)+1)+"|")
	for class := range trait.classes {
		low := trait.low + float64(class)*trait.width
		row(fmt.Sprintf("%.3g to %.3g", low, low+trait.width), func(t treatment) string {
			return fmt.Sprintf("%.1f", 1000*float64(t.outcomes[i].survivors[class])/float64(t.outcomes[i].saplings[class]))
		})
	}
	for stage, part := range stages {
		row(fmt.Sprintf("Mean at %g%%", 100*part), func(t treatment) string {
			means := t.outcomes[i].means[stage]
			mean, deviation := stat.MeanStdDev(means, nil)
			return fmt.Sprintf("%.*f ± %.*f", trait.decimals, mean, trait.decimals, stat.StdErr(deviation, float64(len(means))))
		})
	}
	fmt.Fprintln(out)
}
