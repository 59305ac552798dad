package woodland

import (
	"cmp"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// ground is the terrain as a grazer finds it.
type ground struct{ elevation, temperature, moisture, soil, barrier kernels.Field }

func (g ground) bars(at kernels.Pos) bool {
	return site{g.elevation.At(at), g.temperature.At(at), g.moisture.At(at), g.soil.At(at), g.barrier.At(at)}.isBarred()
}

// walkAmongBarriers takes a stride that is shorter than any cell, unless a barrier is
// in the way. A grazer that finds itself on one, as in a flood, walks off it.
//
//weald:each
//weald:reach how.Reach
func walkAmongBarriers(g *Grazer, how *gait, elevation, temperature, moisture, soil, barrier kernels.Field, space kernels.Space) {
	land := ground{elevation, temperature, moisture, soil, barrier}
	to, heading := how.next(*g, space)
	acrossX, acrossY := land.bars(kernels.Pos{X: to.X, Y: g.Pos.Y}), land.bars(kernels.Pos{X: g.Pos.X, Y: to.Y})
	// Cells that meet at a corner leave no gap.
	blocked := land.bars(to) || acrossX && acrossY
	switch {
	case !blocked || land.bars(g.Pos):
		g.Pos, g.Heading = to, heading
	case how.Stops:
	case acrossX == acrossY:
		g.Heading = g.Heading.Times(-1)
	case acrossX:
		g.Heading.X = -g.Heading.X
	default:
		g.Heading.Y = -g.Heading.Y
	}
}

//weald:each
func keepOffBarriers(g *Grazer, elevation, temperature, moisture, soil, barrier kernels.Field) (stays bool) {
	return !ground{elevation, temperature, moisture, soil, barrier}.bars(g.Pos)
}

// barringFields returns those that can bar a cell, in the order of [ground], with zeros in the
// place of the rest; and the shortest side of their cells in metres, which is infinite if there are none.
func (w *Woodland) barringFields() (fields [layerCount + 1]*engine.Field, cell float64) {
	fields[layerCount], cell = w.Barrier, math.Inf(1)
	for i, layer := range w.config.Environment.Layers() {
		if layer.given() {
			fields[i] = *w.layers()[i]
		}
	}
	for i, field := range fields {
		if field != nil {
			r := field.Raster()
			cell = min(cell, r.Width/float64(r.Columns), r.Height/float64(r.Rows))
		}
		fields[i] = cmp.Or(field, w.zero)
	}
	return fields, cell
}

// strides cuts a year's walk into passes, none of which can cross the world or leap a barrier.
func (w *Woodland) strides(grazers *engine.Table[Grazer]) ([]engine.Pass, error) {
	const mostStrides = 10_000
	c, world := w.config.Grazers, w.World.Config()
	stepsPerMetre := math.Pow10(int(w.World.Space().Decimals()))
	stride, longest := func(how *gait) engine.Pass { return walkPass(grazers, how) }, min(world.Width, world.Height)
	if f, cell := w.barringFields(); cell < math.Inf(1) && !c.CrossBarriers {
		stride = func(how *gait) engine.Pass { return walkAmongBarriersPass(grazers, how, f[0], f[1], f[2], f[3], f[4]) }
		longest = min(longest, 0.9*cell) // the margin is for the rounding of strides and of cells' borders
	}
	count := math.Floor(float64(c.Speed)/longest) + 1
	if count > mostStrides {
		return nil, models.Refuse("grazers.speed", "is %g, but must be under %.3g m among rasters this fine, unless cross_barriers is true", c.Speed, mostStrides*longest)
	}
	how := gait{Stops: c.Edge == StopAtEdge, Wraps: c.Edge == WrapAtEdge || c.Edge == AutoEdge && world.Torus}
	how.Reach = float32(2 * longest) // well beyond the rounding of a stride
	if how.Wraps && !world.Torus {
		how.Reach = float32(max(world.Width, world.Height))
	}
	passes := make([]engine.Pass, int(count))
	for i := range passes {
		how.From, how.To = how.To, float32(float64(i+1)/count*float64(c.Speed)*stepsPerMetre)
		passes[i] = stride(new(how))
	}
	return passes, nil
}
