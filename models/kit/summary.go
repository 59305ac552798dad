package kit

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/models"
)

type measure struct {
	name  string
	value func() float64
}

// OnCount adds a function that brings the model's totals up to date, as by running a Total pass. It is called after the
// start, each step, a host's change and the loading of a checkpoint, so it must change nothing in the world.
func (m *Model) OnCount(count func(context.Context) error) { m.counts = append(m.counts, count) }

// Measure adds a column to the summary, whose name ends in its unit if it has one. The value is asked for after the functions of [Model.OnCount].
func (m *Model) Measure(name string, value func() float64) {
	m.checkName("measure", name, name == "step")
	m.measures = append(m.measures, measure{name, value})
}

// Summary implements [models.Model]. It has each table's rows, then the summaries of their columns, and at the end the model's measures.
func (m *Model) Summary() []models.Measure { return m.summary }

// Recount brings the summary up to date, for a host that has changed the world between steps.
func (m *Model) Recount(ctx context.Context) error {
	for _, count := range m.counts {
		if err := count(ctx); err != nil {
			return err
		}
	}
	var summary, ofColumns []models.Measure
	for _, t := range m.tables {
		measures, err := m.summarise(t)
		if err != nil {
			return err
		}
		counts := 1 + len(t.described().species)
		summary, ofColumns = append(summary, measures[:counts]...), append(ofColumns, measures[counts:]...)
	}
	summary = append(summary, ofColumns...)
	for _, measure := range m.measures {
		summary = append(summary, models.Measure{Name: measure.name, Value: measure.value()})
	}
	isFirst := m.summary == nil
	if m.summary = summary; isFirst {
		return checkHeadings(summary)
	}
	return nil
}

func checkHeadings(summary []models.Measure) error {
	seen := map[string]bool{}
	for _, measure := range summary {
		if seen[measure.Heading()] {
			return fmt.Errorf("the model's Build: the summary would have two columns called %s", measure.Heading())
		}
		seen[measure.Heading()] = true
	}
	return nil
}

// summarise returns the counts first: that of the table, and then of each species.
func (m *Model) summarise(t table) (measures []models.Measure, err error) {
	d := t.described()
	summarised := slices.DeleteFunc(slices.Clone(d.columns), func(c column) bool { return c.summaries == nil })
	if d.species == nil && len(summarised) == 0 {
		return []models.Measure{{Name: d.name, Value: float64(t.len()), Count: true}}, nil
	}
	rows := t.read()
	kindOf := d.kindOf(rows)
	add := func(name string, tallies []tally, isCount bool, statistic func(*tally) float64) {
		var all tally
		for i := range tallies {
			all.merge(&tallies[i])
		}
		measures = append(measures, models.Measure{Name: name, Value: statistic(&all), Count: isCount})
		for i, kind := range d.species {
			measures = append(measures, models.Measure{Name: name, Species: kind, Value: statistic(&tallies[i]), Count: isCount})
		}
	}
	counts, err := m.tally(d, rows, kindOf, nil, false)
	if err != nil {
		return nil, err
	}
	add(d.name, counts, true, func(t *tally) float64 { return float64(t.rows) })
	for _, c := range summarised {
		tallies, err := m.tally(d, rows, kindOf, rows.values(c.word), c.kind != reflect.Float32)
		if err != nil {
			return nil, err
		}
		for _, statistic := range c.summaries {
			name := statistic + "_" + c.name
			if len(m.tables) > 1 {
				name = d.name + "_" + name
			}
			add(name, tallies, statistic == "sum" && c.kind != reflect.Float32, statistics[statistic])
		}
	}
	return measures, nil
}

// kindOf returns each row's index among the table's kinds.
func (d *description) kindOf(rows reader) func(i int) float64 {
	if drawn, ok := d.roles[species]; ok {
		return rows.values(drawn.word)
	}
	return func(int) float64 { return 0 }
}

// tally returns one for each kind of row. Without values, it only counts them.
func (m *Model) tally(d *description, rows reader, kindOf, value func(i int) float64, isWhole bool) ([]tally, error) {
	kinds := len(d.kinds())
	// The last tally is for rows of no known species.
	parts := bulk.Gather(m.World.Threads(), rows.Len(), max(1<<16, kinds<<10), func(from, to int) []tally {
		tallies := make([]tally, kinds+1)
		for i := from; i < to; i++ {
			t := &tallies[min(uint(int(kindOf(i))), uint(kinds))]
			if t.rows++; value != nil {
				t.add(value(i), isWhole)
			}
		}
		return tallies
	})
	tallies := make([]tally, kinds+1)
	for _, part := range parts {
		for i := range part {
			tallies[i].merge(&part[i])
		}
	}
	merged := func(a, b tally) tally {
		a.merge(&b)
		return a
	}
	if err := ranks.Combine(m.World.Ranks(), tallies, merged); err != nil {
		return nil, err
	}
	if strays := tallies[kinds].rows; strays > 0 {
		return nil, fmt.Errorf("%d of the %s have a species that is not from 0 to %d, for which the table has names", strays, d.name, kinds-1)
	}
	return tallies[:kinds], rows.Err()
}

// tally sums numbers exactly, so that the order of the rows, which differs between back ends, makes no difference.
type tally struct {
	rows        int
	least, most float64
	whole       int64
	real        bulk.Sum
}

// add takes the value of a row that has been counted.
func (t *tally) add(value float64, isWhole bool) {
	if t.rows == 1 || value < t.least {
		t.least = value
	}
	if t.rows == 1 || value > t.most {
		t.most = value
	}
	if isWhole {
		t.whole += int64(value)
	} else {
		t.real.Add(float32(value))
	}
}

func (t *tally) merge(other *tally) {
	if other.rows == 0 {
		return
	}
	if t.rows == 0 {
		t.least, t.most = other.least, other.most
	}
	t.rows, t.whole, t.least, t.most = t.rows+other.rows, t.whole+other.whole, min(t.least, other.least), max(t.most, other.most)
	t.real = t.real.Plus(other.real)
}

func (t *tally) sum() float64 { return float64(t.whole) + t.real.Value() }

// orNaN is for what does not exist without rows.
func (t *tally) orNaN(value float64) float64 {
	if t.rows == 0 {
		return math.NaN()
	}
	return value
}

var statistics = map[string]func(*tally) float64{
	"sum":  (*tally).sum,
	"mean": func(t *tally) float64 { return t.orNaN(t.sum() / float64(t.rows)) },
	"min":  func(t *tally) float64 { return t.orNaN(t.least) },
	"max":  func(t *tally) float64 { return t.orNaN(t.most) },
}
