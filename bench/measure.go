package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/weald-sim/weald/kernels/compete"
	"github.com/weald-sim/weald/models/stand"

	"github.com/weald-sim/weald/engine"
)

// timedRuns follow one run that warms up.
const timedRuns = 5

// Result is the timing of one workload on one device. Times are in milliseconds.
type Result struct {
	Case     string `json:"case"`
	Backend  string `json:"backend"`
	ISA      string `json:"isa"`
	Device   string `json:"device"`
	Software bool   `json:"software"`
	Threads  int    `json:"threads,omitempty"`
	Rows     int    `json:"n"`
	Shuffled bool   `json:"shuffled"`

	// Median, Fastest and Slowest are of sorting and the pass, with the rows already where they are used.
	Median  float64 `json:"ms"`
	Fastest float64 `json:"min_ms"`
	Slowest float64 `json:"max_ms"`
	// WithTransfers includes adding the rows from Go structs and reading all of them back: a median on a GPU, and one run on the CPU.
	WithTransfers float64 `json:"with_transfers_ms"`
	// Startup is opening the world, and what the first run took beyond the median.
	Startup float64 `json:"startup_ms"`

	// Sum is that of all rows' results, and Digest that of the world.
	Sum    float64 `json:"sum"`
	Digest string  `json:"digest"`
}

// Label names the hardware briefly.
func (r Result) Label() string {
	switch {
	case r.Software:
		return r.Device + " [software, not a GPU]"
	case r.Backend == string(engine.GPU):
		return r.Device
	}
	return fmt.Sprintf("%s × %d", r.ISA, r.Threads)
}

// Trial is a workload in a world, ready to be timed.
type Trial struct {
	*engine.World
	// Load puts the rows back in the input's order, so that nothing is kept from the run before.
	Load func() error
	// Sum reads the rows back, and adds up their results.
	Sum func() (float64, error)
	// Pass sorts the rows and runs the task.
	Pass func(context.Context) error
}

// Open prepares a trial, which must be closed.
func (w Workload) Open(hardware engine.Hardware) (*Trial, error) {
	left, bottom, right, top := w.bounds()
	world, err := engine.NewWorld(engine.Config{OriginX: left, OriginY: bottom, Width: right - left, Height: top - bottom, Hardware: hardware})
	if err != nil {
		return nil, err
	}
	t := &Trial{World: world}
	if w.Task == NCI {
		t.runsNCI(w)
		return t, nil
	}
	if w.Task != Sunlight {
		stems := table(t, w, func(r record) stem { return stem{Row: world.At(r[0], r[1]), Size: float32(r[2])} },
			func(s stem) float64 { return float64(s.Result) })
		if t.runs(overlapPass(stems, stems)); w.Task == Hegyi {
			t.runs(hegyiPass(stems, stems, float32(w.Radius)))
		}
		return t, nil
	}
	photons, err := world.NewLattice(engine.LatticeConfig{Spacing: w.Spacing, Extent: engine.Extent{Width: w.Side, Height: w.Side}})
	if err != nil {
		world.Close()
		return nil, err
	}
	spheres := table(t, w, func(r record) sphere {
		return sphere{Row: world.At(r[0], r[1]), Height: float32(r[2]), Radius: float32(r[3])}
	}, func(s sphere) float64 { return float64(s.Hits) })
	t.runs(sunlightPass(spheres, photons))
	return t, nil
}

func table[T any](t *Trial, w Workload, row func(record) T, result func(T) float64) *engine.Table[T] {
	table, rows := engine.NewTable[T](t.World), make([]T, w.Rows())
	for i, r := range w.records {
		rows[i] = row(r)
	}
	t.Load = func() error { return errors.Join(table.Clear(), table.Add(rows...)) }
	t.Sum = func() (sum float64, err error) {
		view, err := table.View()
		for row := range view.All() {
			sum += result(row)
		}
		return sum, err
	}
	return table
}

func (t *Trial) runs(pass engine.Pass) {
	t.Pass = func(ctx context.Context) error { return t.Step(ctx, pass) }
}

// runsNCI has the trial do what weald compete does.
func (t *Trial) runsNCI(w Workload) {
	search := stand.Rivals{Circle: compete.Circle{Radius: float32(w.Radius)}, Exponents: []stand.Exponents{{Alpha: Alpha, Beta: Beta}}, LeastDBH: math.MaxFloat32}
	var index func(compete.Rival) float32
	trees := int32(0)
	rivals := table(t, w, func(r record) compete.Rival {
		trees, search.LeastDBH = trees+1, min(search.LeastDBH, float32(r[2]))
		return compete.Rival{Row: t.At(r[0], r[1]), Tree: trees, LogDBH: float32(math.Log(r[2]))}
	}, func(r compete.Rival) float64 { return float64(index(r)) })
	t.Pass = func(ctx context.Context) (err error) {
		index, err = search.Run(ctx, t.World, rivals)
		return err
	}
}

// warmer returns what to call just before each timed pass, and what to call at the end.
//
// While rows are loaded a card lowers its clock to a fifth, and the driver's code leaves the host's caches. Neither happens in a
// simulation. So on a real GPU, a twin of the trial runs untimed passes up to the moment of timing. The CUDA peer does the same.
func (w Workload) warmer(ctx context.Context, hardware engine.Hardware, on engine.Choice) (warm func() error, done func(), err error) {
	if on.Backend != engine.GPU || on.Software {
		return func() error { return nil }, func() {}, nil
	}
	twin, err := w.Open(hardware)
	if err != nil {
		return nil, nil, err
	}
	if err := twin.Load(); err != nil {
		twin.Close()
		return nil, nil, err
	}
	return func() (err error) {
		const busy = 100 * time.Millisecond
		for start := time.Now(); err == nil && time.Since(start) < busy; {
			err = twin.Pass(ctx)
		}
		return err
	}, twin.Close, nil
}

// Measure times a workload on some hardware.
func (w Workload) Measure(ctx context.Context, hardware engine.Hardware) (Result, error) {
	start := time.Now()
	empty, err := engine.NewWorld(engine.Config{Width: 1, Height: 1, Hardware: hardware})
	if err != nil {
		return Result{}, err
	}
	opening := since(start)
	empty.Close()
	trial, err := w.Open(hardware)
	if err != nil {
		return Result{}, err
	}
	defer trial.Close()

	choice := trial.Choice()
	r := Result{
		Case: w.Name, Rows: w.Rows(), Shuffled: w.Shuffled,
		Backend: string(choice.Backend), ISA: choice.ISA, Device: choice.Device, Software: choice.Software, Threads: choice.Threads,
	}
	warm, done, err := w.warmer(ctx, hardware, choice)
	if err != nil {
		return r, err
	}
	defer done()
	var resident, whole [1 + timedRuns]float64
	for run := range resident {
		loading := time.Now()
		if err := trial.Load(); err != nil {
			return r, err
		}
		whole[run] = since(loading)
		if run > 0 { // the first run shows what starting costs
			if err := warm(); err != nil {
				return r, err
			}
		}
		passing := time.Now()
		if err := trial.Pass(ctx); err != nil {
			return r, err
		}
		resident[run] = since(passing)
		if choice.Backend == engine.GPU || run == timedRuns {
			if r.Sum, err = trial.Sum(); err != nil {
				return r, err
			}
		}
		whole[run] += since(passing)
	}
	r.Median, r.Fastest, r.Slowest = median(resident[1:]), slices.Min(resident[1:]), slices.Max(resident[1:])
	r.WithTransfers, r.Startup = whole[timedRuns], opening+max(resident[0]-r.Median, 0)
	if choice.Backend == engine.GPU {
		r.WithTransfers = median(whole[1:])
	}
	r.Digest, err = trial.Digest()
	return r, err
}

func since(start time.Time) float64 { return milliseconds(time.Since(start)) }

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
