package engine_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/kernels"
)

func TestTurnoverHasEveryBirthAndDeath(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		start := func() (*engine.World, *engine.Table[Plant]) {
			world := enginetest.NewWorld(t, engine.Config{Width: 3100, Height: 37_745, Hardware: hardware})
			plants := sow(world, 5000)
			edge := Plant{Row: world.At(1, 37_745), Lean: kernels.Offset{Y: 1}, Kind: 2, Outcome: Outcome{Marked: true}}
			return world, must(plants, plants.Add(edge)) // its children are dropped, and so are not born
		}
		// The oracle looks at the table after each pass.
		world, plants := start()
		first := byID(must(plants.Rows()))
		same(t, "split", world.Run(t.Context(), SplitPass(plants, plants)), nil)
		between := byID(must(plants.Rows()))
		same(t, "drift", world.Step(t.Context(), DriftPass(plants, 1)), nil)
		last, digest := byID(must(plants.Rows())), must(world.Digest())
		wantBorn, wantDied, brief := 0, 0, 0
		for id := range between {
			_, old := first[id]
			_, alive := last[id]
			wantBorn, wantDied, brief = wantBorn+count(!old), wantDied+count(!alive), brief+count(!old && !alive)
		}
		for id := range first {
			_, split := between[id]
			wantDied += count(!split)
		}

		world, plants = start()
		_, _, err := plants.Turnover()
		refused(t, err, "Watch")
		same(t, "watch", errors.Join(plants.Watch(), world.Step(t.Context(), SplitPass(plants, plants), DriftPass(plants, 1))), nil)
		born, died, err := plants.Turnover()
		same(t, "turnover", err, nil)
		same(t, "births, deaths and brief lives", [3]any{len(born), len(died), brief > 0}, [3]any{wantBorn, wantDied, true})
		same(t, "digest", must(world.Digest()), digest)
		for i, p := range died {
			size := first[p.ID].Size/2 + 1
			if was, ok := between[p.ID]; ok {
				size = was.Size + 1
			}
			same(t, "size at death", p.Size, size)
			same(t, "in order, and gone", (i == 0 || died[i-1].ID.Less(p.ID)) && last[p.ID] == Plant{}, true)
		}
		for _, p := range born {
			same(t, "new, and as it is now", first[p.ID] == Plant{} && (p == last[p.ID] || slices.Contains(died, p)), true)
		}

		same(t, "afresh", errors.Join(plants.Watch(), plants.Clear()), nil)
		born, died, _ = plants.Turnover()
		same(t, "births and deaths of a clearing", [2]int{len(born), len(died)}, [2]int{0, len(last)})
	})
}

func count(truth bool) int {
	if truth {
		return 1
	}
	return 0
}

func TestUpdateChangesAllOrNothing(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		world, plants := sown(t, hardware, 1000)
		meet := func(w *engine.World, p *engine.Table[Plant]) string {
			same(t, "step", w.Step(t.Context(), NearSharedPass(p, p, 9)), nil)
			return must(w.Digest())
		}
		before, want := meet(world, plants), must(plants.Rows())
		ids := []kernels.ID{want[700].ID, want[3].ID}
		for cause, spoil := range map[string]func(p *Plant) error{
			"NaN":     func(p *Plant) error { p.Size = float32(math.NaN()); return nil },
			"outside": func(p *Plant) error { p.Pos.X = -1; return nil },
			"id 4: n": func(*Plant) error { return errors.New("no") },
		} {
			refused(t, plants.Update(ids, func(i int, p *Plant) error {
				if p.Kind++; i == 0 {
					return nil
				}
				return spoil(p)
			}), cause)
		}
		grow := func(_ int, p *Plant) error { p.Size++; return nil }
		refused(t, plants.Update(append(ids, ids[0]), grow), "twice")
		same(t, "no such row", errors.Is(plants.Update(append(ids, kernels.ID{}), grow), engine.ErrNoSuchRow), true)
		same(t, "digest", must(world.Digest()), before)

		change := func(i int, p *Plant) error {
			p.Pos, p.Lean.X, p.Marked = world.At(50, float64(i)).Pos, 2, !p.Marked // the lean was blank
			return nil
		}
		same(t, "update", errors.Join(plants.Update(ids, change), change(0, &want[700]), change(1, &want[3])), nil)
		same(t, "rows", slices.Equal(must(plants.Rows()), want), true)

		// A search finds the moved rows as it does in a table that they were added to.
		other := enginetest.NewWorld(t, world.Config())
		added := engine.NewTable[Plant](other)
		same(t, "add", errors.Join(added.Add(want...), other.Step(t.Context())), nil)
		same(t, "digest after a search", meet(world, plants), meet(other, added))
	})
}
