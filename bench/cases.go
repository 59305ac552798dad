// Package bench times Weald's back ends against each other and against its peers.
package bench

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/contract"
)

// StandardRows is the size at which cases are compared with peers.
const StandardRows = 1_000_000

// Task is what a case works out.
type Task string

// The tasks, by the names that the peers know them by.
const (
	Hegyi    Task = "hegyi"
	NCI      Task = "nci"
	Overlap  Task = "overlap"
	Sunlight Task = "sunlight"
)

var taskColumns = map[Task][]string{
	Hegyi: {"x", "y", "dbh"}, NCI: {"x", "y", "dbh"}, Overlap: {"x", "y", "crown_radius"}, Sunlight: {"x", "y", "z", "radius"},
}

// The exponents of dbh and of distance in the task NCI.
const Alpha, Beta = 1.8, 0.7

// Case is a kind of input and a task.
type Case struct {
	// About says in a sentence what it works out, and for what rows.
	Name, About string
	Task        Task
	// Radius is the reach of Hegyi's or Canham's index. Side and Spacing lay out the photons; Side is that of StandardRows.
	Radius, Side, Spacing float64

	// scatter returns rows within a square.
	scatter func(rng *rand.Rand, rows int, side float64) []record
}

// record is a row of the task's columns.
type record [4]float64

// Cases lists the standard cases.
func Cases() []Case {
	return []Case{
		{Name: "even", Task: Hegyi, Radius: 3.2, Side: 1000, scatter: evenStems, About: "Hegyi's competition index for evenly scattered stems."},
		{Name: "dense", Task: Hegyi, Radius: 8, Side: 1000, scatter: evenStems, About: "Hegyi's index over a longer reach, so with many more neighbours."},
		{Name: "clumped", Task: Hegyi, Radius: 3.2, Side: 1000, scatter: clumpedStems, About: "Hegyi's index for stems that stand in tight clusters."},
		{Name: "nci", Task: NCI, Radius: 10, Side: 1000 * math.Sqrt(10), scatter: evenStems, About: "Canham's index, which needs powers of diameter and distance."},
		{Name: "mixed", Task: Overlap, Side: 500, scatter: mixedCrowns, About: "The overlap of crowns, among many herbs and a few trees."},
		{Name: "leaves", Task: Sunlight, Side: 256, Spacing: 0.0625, scatter: leaves, About: "Which leaf each photon meets first, in trees of many small leaves."},
		{Name: "crowns", Task: Sunlight, Side: 2000, Spacing: 0.5, scatter: crowns, About: "Which crown each photon meets first, in trees of all heights."},
	}
}

// FindCase returns the standard case with a name.
func FindCase(name string) (Case, error) {
	var names []string
	for _, c := range Cases() {
		if names = append(names, c.Name); c.Name == name {
			return c, nil
		}
	}
	return Case{}, fmt.Errorf("there is no case %q, only %s", name, strings.Join(names, ", "))
}

// Workload is a case with its rows.
type Workload struct {
	Case
	// Shuffled says that the rows come in random order, and not roughly by place.
	Shuffled bool
	records  []record
}

// Rows returns the number of rows.
func (w Workload) Rows() int { return len(w.records) }

// Generate returns a number of rows at the case's density, to the millimetre.
func (c Case) Generate(rows int, seed uint64, shuffled bool) (Workload, error) {
	const mostRows = contract.MostRows / 4
	if rows < 1 || rows > mostRows {
		return Workload{}, fmt.Errorf("a case has from 1 to %d rows, not %d", mostRows, rows)
	}
	c.Side *= math.Sqrt(float64(rows) / StandardRows)
	if c.Spacing > 0 {
		c.Side = max(1, math.Round(c.Side/c.Spacing)) * c.Spacing
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	records := c.scatter(rng, rows, c.Side)
	for i := range records {
		for column, value := range records[i] {
			records[i][column] = math.Round(value*1000) / 1000
		}
	}
	if shuffled {
		rng.Shuffle(rows, func(i, j int) { records[i], records[j] = records[j], records[i] })
	} else {
		records = byPlace(records, c.Side)
	}
	return Workload{Case: c, Shuffled: shuffled, records: records}, nil
}

// byPlace orders rows by squares of about a hundred, as a survey would.
func byPlace(records []record, side float64) []record {
	across := int(math.Sqrt(float64(len(records)))/10) + 1
	line := func(at float64) int { return max(0, min(int(at/side*float64(across)), across-1)) }
	starts := make([]int, across*across+1)
	for _, r := range records {
		starts[line(r[1])*across+line(r[0])+1]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	ordered := make([]record, len(records))
	for _, r := range records {
		next := &starts[line(r[1])*across+line(r[0])]
		ordered[*next] = r
		*next++
	}
	return ordered
}

// bounds returns whole metres that hold all rows.
func (w Workload) bounds() (left, bottom, right, top float64) {
	by := func(column int) func(a, b record) int {
		return func(a, b record) int { return cmp.Compare(a[column], b[column]) }
	}
	return math.Floor(slices.MinFunc(w.records, by(0))[0]), math.Floor(slices.MinFunc(w.records, by(1))[1]),
		math.Floor(slices.MaxFunc(w.records, by(0))[0]) + 1, math.Floor(slices.MaxFunc(w.records, by(1))[1]) + 1
}

func between(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }

func fill(rows int, next func(i int) record) []record {
	records := make([]record, rows)
	for i := range records {
		records[i] = next(i)
	}
	return records
}

func evenStems(rng *rand.Rand, rows int, side float64) []record {
	return fill(rows, func(int) record { return record{between(rng, 0, side), between(rng, 0, side), between(rng, 5, 60)} })
}

func clumpedStems(rng *rand.Rand, rows int, side float64) []record {
	const clump, spread = 500, 4
	var x, y float64
	near := func(centre float64) float64 {
		return math.Mod(math.Mod(centre+spread*rng.NormFloat64(), side)+side, side)
	}
	return fill(rows, func(i int) record {
		if i%clump == 0 {
			x, y = between(rng, 0, side), between(rng, 0, side)
		}
		return record{near(x), near(y), between(rng, 5, 60)}
	})
}

func mixedCrowns(rng *rand.Rand, rows int, side float64) []record {
	return fill(rows, func(i int) record {
		radius := between(rng, 0.1, 0.4)
		if i%200 == 0 {
			radius = between(rng, 2, 8)
		}
		return record{between(rng, 0, side), between(rng, 0, side), radius}
	})
}

func leaves(rng *rand.Rand, rows int, side float64) []record {
	const perTree, radius = 243, 0.25
	var x, y, height float64
	return fill(rows, func(i int) record {
		if i%perTree == 0 {
			x, y, height = between(rng, 0, side), between(rng, 0, side), between(rng, 6, 24)
		}
		for {
			dx, dy, dz := between(rng, -1, 1), between(rng, -1, 1), between(rng, -1, 1)
			if dx*dx+dy*dy+dz*dz <= 1 {
				return record{x + dx*height/6, y + dy*height/6, height + dz*height/6, radius}
			}
		}
	})
}

func crowns(rng *rand.Rand, rows int, side float64) []record {
	return fill(rows, func(int) record {
		height := 3 + 27*math.Pow(rng.Float64(), 3)
		return record{between(rng, 0, side), between(rng, 0, side), height, height/8 + 0.5}
	})
}
