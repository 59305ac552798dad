package engine_test

import (
	"flag"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
)

var (
	cpuScenes    = flag.Int("scenes", 12, "random scenes for each test on the CPU")
	vulkanScenes = flag.Int("vulkan-scenes", 2, "how many of those also run on Vulkan")
	firstScene   = flag.Int("first-scene", 0, "seed of the first random scene")
)

// stage is a scene in a world.
type stage struct {
	scene
	*engine.World
	t *testing.T
	// sown and sownOthers are what the tables began with.
	sown, sownOthers []Plant
	first, second    *engine.Table[Plant]
}

func (s scene) stage(t *testing.T, hardware engine.Hardware) *stage {
	config := s.Config
	config.Hardware = hardware
	world := enginetest.NewWorld(t, config)
	st := &stage{scene: s, World: world, t: t, first: engine.NewTable[Plant](world), second: engine.NewTable[Plant](world)}
	st.sown, st.sownOthers = s.sow(world, s.plants, 1), s.sow(world, s.others, 2)
	st.must(st.first.Add(st.sown...))
	st.must(st.second.Add(st.sownOthers...))
	return st
}

func (st *stage) must(err error) {
	if st.t.Helper(); err != nil {
		st.t.Fatal(err)
	}
}

// step takes a step, and returns a table's rows.
func (st *stage) step(table *engine.Table[Plant], passes ...engine.Pass) []Plant {
	st.t.Helper()
	st.must(st.Step(st.t.Context(), passes...))
	return must(table.Rows())
}

// must is for calls that only fail if an earlier one, which was checked, has.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sowing is what an oracle starts from.
type sowing struct {
	geometry
	plants, others []Plant
}

// agree plays every scene on one portable thread and has an oracle check what it
// gives. Each device must then give the same bits, however it divides the work.
func agree[R any](t *testing.T, play func(*stage) R, oracle func(*testing.T, sowing, R)) {
	if !*underMPI { // whose ranks must keep in step
		t.Parallel()
	}
	scenes := slices.Clone(awkwardScenes)
	for seed := *firstScene; seed < *firstScene+*cpuScenes; seed++ {
		scenes = append(scenes, randomScene.Example(seed))
		scenes[len(scenes)-1].name = fmt.Sprint("random ", seed)
	}
	if testing.Short() { // as suits the race detector
		scenes = slices.DeleteFunc(scenes[:len(awkwardScenes)], func(s scene) bool { return s.others > 10_000 })
	}
	type outcome struct {
		Result R
		Digest string
	}
	playOn := func(t *testing.T, s scene, hardware engine.Hardware) (sowing, outcome) {
		t.Logf("%s; %d threads, %d segments", s, hardware.Threads, hardware.Segments)
		st := s.stage(t, hardware)
		defer st.Close()
		result := play(st)
		return sowing{s.geometry(), st.sown, st.sownOthers}, outcome{result, must(st.Digest())}
	}

	wanted := make([]*outcome, len(scenes))
	reference := func(t *testing.T, i int) outcome {
		if wanted[i] == nil {
			sown, got := playOn(t, scenes[i], engine.Hardware{Backend: engine.CPU, ISA: "portable", Threads: 1})
			wanted[i] = &got
			oracle(t, sown, got.Result)
		}
		return *wanted[i]
	}
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for i, s := range scenes {
			divisions := [][2]int{{2, 0}, {7, 12}, {1, 1 + i%3}}
			if s.others > 10_000 {
				divisions = divisions[1:2]
			}
			if hardware.Backend == engine.GPU {
				if i >= len(awkwardScenes)+*vulkanScenes {
					return
				}
				divisions = [][2]int{{0, [...]int{12, 0, 0, 2, 0, 1}[i%6]}}
			}
			if *underMPI {
				divisions = nil
			}
			t.Run(s.name, func(t *testing.T) {
				want := reference(t, i)
				for _, division := range divisions {
					hardware.Threads, hardware.Segments = division[0], division[1]
					if _, got := playOn(t, s, hardware); !reflect.DeepEqual(got, want) {
						t.Fatal("differs from one portable thread at", difference(reflect.ValueOf(got), reflect.ValueOf(want)))
					}
				}
				hardware.Threads, hardware.Segments = 1, 0
				acrossRanks(t, i, hardware, func(team *ranks.Team) {
					spread := hardware
					spread.Ranks = team
					if _, got := playOn(t, s, spread); !reflect.DeepEqual(got, want) {
						t.Fatal("rank", team.Rank(), "of", team.Size(), "differs from one process at", difference(reflect.ValueOf(got), reflect.ValueOf(want)))
					}
				})
			})
		}
	})
}

// difference returns the path to the first part in which two values differ.
func difference(got, want reflect.Value) string {
	var part func(reflect.Value, int) reflect.Value
	var count int
	switch kind := got.Kind(); {
	case kind == reflect.Struct && got.Type() != reflect.TypeFor[Plant]():
		part, count = reflect.Value.Field, got.NumField()
	case (kind == reflect.Slice || kind == reflect.Array) && got.Len() == want.Len():
		part, count = reflect.Value.Index, got.Len()
	case kind == reflect.Slice:
		return fmt.Sprintf(": %d elements, want %d", got.Len(), want.Len())
	}
	for i := range count {
		if fmt.Sprint(part(got, i)) != fmt.Sprint(part(want, i)) {
			return fmt.Sprintf("[%d]%s", i, difference(part(got, i), part(want, i)))
		}
	}
	return fmt.Sprintf(":\n got %+v\nwant %+v", got, want)
}

// sum is an oracle's sum, with the error that float32 terms and fixed point may add to it.
type sum struct{ value, slack float64 }

func (s *sum) add(term float64) {
	s.value += term
	s.slack += 0x1p-25 + 6e-7*math.Abs(term)
}

// settle returns got if it is near enough, and otherwise the sum, so that whole rows can be compared.
func (s sum) settle(got float32) float32 {
	if math.Abs(float64(got)-s.value) <= s.slack {
		return got
	}
	return float32(s.value)
}

// extreme is the highest or lowest of some terms, or zero if there are none.
type extreme[T int32 | float32 | float64] struct {
	value T
	any   bool
}

func (e *extreme[T]) raise(term T) {
	if !e.any || term > e.value {
		*e = extreme[T]{term, true}
	}
}

func (e *extreme[T]) lower(term T) {
	if !e.any || term < e.value {
		*e = extreme[T]{term, true}
	}
}

func nearly(value float64) sum { return sum{value, 4e-7 * math.Abs(value)} }

func same[T comparable](t *testing.T, what string, got, want T) {
	if t.Helper(); got != want {
		t.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func byID(plants []Plant) map[kernels.ID]Plant {
	index := make(map[kernels.ID]Plant, len(plants))
	for _, p := range plants {
		index[p.ID] = p
	}
	return index
}
