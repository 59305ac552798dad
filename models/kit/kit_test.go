package kit_test

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/kit"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open starts a model of one table, whose rows are given, and in which nothing happens.
func open[T any](t *testing.T, rows []T, species ...string) (models.Model, error) {
	model, err := kit.Define(kit.Plan[struct{}]{Name: "test", World: kit.World{Width: 10, Height: 10}, Build: func(m *kit.Model, _ *struct{}) error {
		table := kit.NewTable[T](m, "rows", species...)
		m.OnStart(func(context.Context) error { return table.Add(rows...) })
		m.OnStep(func(ctx context.Context) error { return m.World.Step(ctx) })
		return nil
	}}).Scenarios[0].Settings().Open(t.Context(), engine.Hardware{})
	if err == nil {
		t.Cleanup(model.Close)
	}
	return model, err
}

type Vigour struct{ MaxDBH float32 }

type beetle struct {
	kernels.Row
	Vigour
	Kind     int32          `draw:"species"`
	Stage    int32          `labels:"egg larva adult"`
	Length   float32        `list:"length_mm" draw:"radius*0.5 colour"`
	Course   kernels.Offset `draw:"heading"`
	DBHClass [2]int32
	Asleep   bool
	Scratch  float32 `list:"-"`
	Mate     kernels.ID
}

func TestTagsListAndDrawARow(t *testing.T) {
	row := beetle{Vigour: Vigour{7}, Kind: 1, Stage: 2, Length: 3, Course: kernels.Offset{X: -4}, DBHClass: [2]int32{5, 6}, Asleep: true}
	model := must(open(t, []beetle{row}, "stag", "dor"))
	listing := must(model.Listings())[0]
	cells := make([]models.Cell, len(listing.Columns))
	listing.Row(0, cells)
	var got []string
	for i, column := range listing.Columns {
		got = append(got, fmt.Sprint(column.Name, "=", []any{cells[i].Float, cells[i].Int, cells[i].Text}[column.Type]))
	}
	if want := "max_dbh=7 kind=dor stage=adult length_mm=3 course_x=-4 course_y=0 dbh_class_1=5 dbh_class_2=6 asleep=1"; strings.Join(got, " ") != want {
		t.Errorf("got %s\nwant %s", got, want)
	}

	var scene models.Scene
	about, err := model.About(), model.Sketch(&scene)
	if p := scene.Plants[0]; err != nil || p.Radius != 1.5 || about.Species[p.Species] != "dor" || scene.Headings[0] != (kernels.Offset{X: -1}) {
		t.Errorf("%v: %+v", err, scene)
	}
	if about.Colourings[0] != "length_mm" || scene.Columns[slices.Index(about.Columns, "length_mm")][0] != 3 {
		t.Errorf("%+v\n%+v", about, scene)
	}
}

func TestSummariesAreExactInAnyOrder(t *testing.T) {
	type row struct {
		kernels.Row
		Kind  int32   `draw:"species"`
		Value float32 `summary:"sum mean min max"`
		Count int32   `summary:"sum"`
	}
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]row, 200_000)
	sum, counts, values := new(big.Float).SetPrec(400), int64(0), []float64{}
	for i := range rows {
		rows[i] = row{Kind: int32(i % 2), Value: float32(math.Ldexp(random.NormFloat64(), random.IntN(80)-40)), Count: random.Int32()}
		if i%2 == 1 {
			sum.Add(sum, big.NewFloat(float64(rows[i].Value)))
			counts, values = counts+int64(rows[i].Count), append(values, float64(rows[i].Value))
		}
	}
	summary := must(open(t, rows, "a", "b", "none")).Summary()
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	if shuffled := must(open(t, rows, "a", "b", "none")).Summary(); fmt.Sprint(shuffled) != fmt.Sprint(summary) {
		t.Errorf("in another order, the summary is\n%v, not\n%v", shuffled, summary)
	}
	got := map[string]float64{}
	for _, measure := range summary {
		got[measure.Heading()] = measure.Value
	}
	exact, _ := sum.Float64()
	for heading, want := range map[string]float64{
		"rows": 200_000, "rows_b": 100_000, "rows_none": 0, "sum_value_b": exact, "mean_value_b": exact / 100_000,
		"min_value_b": slices.Min(values), "max_value_b": slices.Max(values), "sum_count_b": float64(counts),
	} {
		if value, ok := got[heading]; !ok || math.Abs(value-want) > 1e-14*math.Abs(want) {
			t.Errorf("%s is %v, want %v", heading, value, want)
		}
	}
	if !math.IsNaN(got["mean_value_none"]) || !math.IsNaN(got["min_value_none"]) {
		t.Errorf("no rows have a mean or a least value: %v", got)
	}
}

func failure[T any](t *testing.T, rows []T, species ...string) error {
	_, err := open(t, rows, species...)
	return err
}

func TestFaultyTablesNameTheCause(t *testing.T) {
	type (
		typo struct {
			kernels.Row
			Size float32 `draw:"raduis"`
		}
		clash struct {
			kernels.Row
			X float32
		}
		median struct {
			kernels.Row
			Size float32 `summary:"median"`
		}
		bits struct {
			kernels.Row
			Bits uint32 `summary:"sum"`
		}
	)
	for want, err := range map[string]error{
		`Size: a float32 cannot be drawn as "raduis"`: failure[typo](t, nil),
		`X: "x" is taken`:                             failure[clash](t, nil),
		"only mean, sum, min and max":                 failure[median](t, nil),
		"Bits: its tags need a column that is listed": failure[bits](t, nil),
		"species need both":                           failure[beetle](t, nil),
		"a name of its own":                           failure[beetle](t, nil, "stag", "stag"),
		"1 of the rows have a species that is not":    failure(t, []beetle{{Kind: -1}}, "stag"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func tryPlan[S any](t *testing.T, settings S, step func(m *kit.Model) error) error {
	model, err := kit.Define(kit.Plan[S]{Name: "test", World: kit.World{Width: 1, Height: 1}, Settings: settings, Build: func(m *kit.Model, _ *S) error {
		if step != nil {
			m.OnStep(func(context.Context) error { return step(m) })
		}
		return nil
	}}).Scenarios[0].Settings().Open(t.Context(), engine.Hardware{})
	if err != nil {
		return err
	}
	defer model.Close()
	return model.Step(t.Context())
}

func TestFaultyPlansNameTheCause(t *testing.T) {
	type optional struct {
		Rate float32 `toml:"rate,omitempty"`
	}
	type misnamed struct {
		Rain string `file:"Grid"`
	}
	type entry struct {
		Name string
		Size float32 `range:"0 1"`
	}
	for want, err := range map[string]error{
		"with OnStep":                      tryPlan(t, struct{}{}, nil),
		"Step 0 times":                     tryPlan(t, struct{}{}, func(m *kit.Model) error { return m.World.Run(t.Context()) }),
		"Seed needs another key":           tryPlan(t, struct{ Seed int }{}, nil),
		"a scenario file cannot hold":      tryPlan(t, struct{ Grow func() }{}, nil),
		"make it a slice of structs":       tryPlan(t, struct{ Kinds map[string]entry }{}, nil),
		"its default must be zero":         tryPlan(t, optional{1}, nil),
		"the file tag of Rain":             tryPlan(t, misnamed{}, nil),
		"Rate is not a number":             tryPlan(t, struct{ Rate float64 }{math.NaN()}, nil),
		"Kinds.big.Size is 2, but must be": tryPlan(t, struct{ Kinds []entry }{[]entry{{"big", 2}}}, nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
