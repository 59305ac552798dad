package modeller

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
)

// plot is a world of 100 m with two tables and a field of three cells in a row.
type plot struct {
	*testing.T
	*engine.World
	config        engine.Config
	trees, leaves *engine.Table[Plant]
	soil          *engine.Field
}

func newPlot(t *testing.T, config engine.Config) plot {
	config.Width, config.Height = 100, 100
	world := enginetest.NewWorld(t, config)
	return plot{t, world, config, engine.NewTable[Plant](world), engine.NewTable[Plant](world), must(world.NewField(engine.Raster{Columns: 3, Rows: 1}))}
}

func onEachDevice(t *testing.T, test func(plot)) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) { test(newPlot(t, engine.Config{Hardware: hardware})) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p plot) must(err error) {
	if p.Helper(); err != nil {
		p.Fatal(err)
	}
}

func (p plot) try(passes ...engine.Pass) error { return p.Step(p.Context(), passes...) }

func (p plot) step(passes ...engine.Pass) {
	p.Helper()
	p.must(p.try(passes...))
}

func (p plot) same(got, want any) {
	if p.Helper(); !reflect.DeepEqual(got, want) {
		p.Fatalf("\n got %+v\nwant %+v", got, want)
	}
}

func (p plot) fails(err error, says ...string) {
	p.Helper()
	for _, text := range says {
		if err == nil || !strings.Contains(err.Error(), text) {
			p.Errorf("got %v, want an error with %q", err, text)
		}
	}
}

func (p plot) checkpoint() *bytes.Buffer {
	var saved bytes.Buffer
	p.must(p.Save(p.Context(), &saved, nil))
	return &saved
}

// resumed returns another plot, which goes on from a checkpoint of this one.
func (p plot) resumed() plot {
	next, saved := newPlot(p.T, p.config), bytes.NewReader(p.checkpoint().Bytes())
	p.must(next.Load(p.Context(), must(engine.ReadCheckpoint(p.Context(), saved, saved.Size()))))
	return next
}
