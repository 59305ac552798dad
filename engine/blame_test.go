package engine_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/internal/testrules"
)

func TestARuleErrorShowsItsLinesAndTheRowsValues(t *testing.T) {
	type values = map[string]any
	// Sort has given each plant its two neighbours in Least, and turned the table round.
	plant := func(id int, more values) values {
		more["X"], more["Y"], more["Size"], more["Outcome.Least"] = 3002.5-float64(id), 0.5, float32(0.3), int32(2)
		return more
	}
	cases := []struct {
		name, line string
		values     values
		spoil      func(*Plant)
		pass       func(*stage) engine.Pass
	}{
		{"Each", "p.East = 1 / p.Reach", plant(1501, values{"Reach": float32(0), "Outcome.East": float32(0), "Owner.Low": uint32(1501), "Outcome.Marked": false}), zeros, fail(Infinite)},
		{"Each that divides", "p.Count = 7 / p.Kind", plant(1501, values{"Kind": int32(0)}), zeros, fail(ZeroDivisor)},
		{"Each that moves", "p.Pos = space.Move(", plant(1501, values{}), zeros, fail(Outside)},
		{"Each of cells", "c.Value = 1 / c.Value", values{"Column": int32(2), "Row": int32(1), "Value": float32(0)}, zeros, func(st *stage) engine.Pass {
			return FailCellPass(st.field(raster{engine.Raster{Columns: 3, Rows: 2}, []float32{1, 1, 1, 1, 1, 0}}))
		}},
		{"Near", "self.Sum += 1 / other.Reach", plant(1500, values{"Reach": float32(1)}), func(p *Plant) { p.Reach = 0 }, failNear},
		{"scored Near", "return 1 / other.Reach", plant(1500, values{"Outcome.Count": int32(0)}), zeros, func(st *stage) engine.Pass { return FailScorePass(st.first, st.first) }},
		{"Cover", "return 1 / p.Reach", plant(1501, values{"Reach": float32(0)}), zeros, failBid},
		{"Link's term", "owner.Sum += row.Lean.X", plant(1501, values{"Lean.X": float32(1e9)}), func(p *Plant) { p.Lean.X = 1e9 }, func(st *stage) engine.Pass {
			return FeedPass(st.first, st.first)
		}},
		{"Link's sum", "owner.Kinds += row.Kind", plant(1501, values{"Kind": int32(math.MaxInt32), "Outcome.Kinds": int32(0)}), func(p *Plant) { p.Kind = math.MaxInt32 },
			func(st *stage) engine.Pass { return FeedPass(st.first, st.first) }},
		{"Spawn", "range brood.Add(parent.Kind * factor)", plant(1501, values{"Kind": int32(-1)}), func(p *Plant) { p.Kind = -1 }, func(st *stage) engine.Pass {
			return ScatterPass(st.first, engine.NewTable[Seed](st.World), 1)
		}},
		{"Spawn's child", "seed.Size = 1 / parent.Reach", values{"Y": 0.5, "Size": float32(math.Inf(1)), "Luck": float32(0)}, zeros, failChild(false)},
		{"Total", "s.Sum += 1 / p.Reach", plant(1501, values{"Reach": float32(0)}), zeros, failTotal},
		{"Total's key", "return p.Count", plant(1501, values{"Outcome.Count": int32(3)}), func(p *Plant) { p.Count = 3 }, failTotal},
		{"Total's sum", "s.Count += p.Most", values{}, huge, failTotal},
	}
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				st := queue(t, hardware, c.spoil)
				err := st.Step(t.Context(), SortPass(st.first, st.first), c.pass(st), DriftPass(st.first, 1), SortPass(st.first, st.first))
				failure, ok := errors.AsType[*engine.RuleError](err)
				if !ok || len(failure.Lines) != 1 || !strings.Contains(failure.Lines[0].Text, c.line) {
					t.Fatalf("got %v, want a RuleError at %q", err, c.line)
				}
				line := failure.Lines[0]
				refused(t, err, fmt.Sprintf("%s:%d: %s", line.File, line.Number, line.Text))
				if source, err := os.ReadFile("internal/testrules/" + line.File); err == nil { // a test may be carried away from its source
					same(t, "line", strings.TrimSpace(strings.Split(string(source), "\n")[line.Number-1]), line.Text)
				}
				for column, value := range c.values {
					if !slices.Contains(failure.Values, engine.ColumnValue{Column: column, Value: value}) {
						t.Errorf("%s is not %v in %v", column, value, err)
					}
				}
			})
		}
	})
}
