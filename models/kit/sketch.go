package kit

import (
	"cmp"
	"math"
	"slices"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/models"
)

const rowsPerTask = 1 << 15

// Sketch implements [models.Model]. The rows of all tables are the scene's Plants, so that each can be coloured and picked.
func (m *Model) Sketch(scene *models.Scene) error {
	readers, rows := make([]reader, len(m.tables)), 0
	for i, t := range m.tables {
		readers[i] = t.read()
		rows += readers[i].Len()
	}
	columns := slices.Grow(scene.Columns[:0], len(m.about.Columns))[:len(m.about.Columns)]
	for i := range columns {
		columns[i] = bulk.Resize(columns[i], rows)
	}
	*scene = models.Scene{Plants: bulk.Resize(scene.Plants, rows), Headings: bulk.Resize(scene.Headings, rows), Columns: columns, Ranks: m.World.Ranks()}
	first, kinds := 0, 0
	for i, t := range m.tables {
		if err := m.sketch(scene, t, readers[i], first, kinds); err != nil {
			return err
		}
		first, kinds = first+readers[i].Len(), kinds+len(t.described().kinds())
	}
	return nil
}

// sketch fills the scene from its first row on, and from its first kind.
func (m *Model) sketch(scene *models.Scene, t table, rows reader, first, firstKind int) error {
	d, space := t.described(), m.World.Space()
	kindOf, headingOf, plain := d.kindOf(rows), d.headingOf(rows), m.plainRadius(t.len())
	heightOf := d.lengthOf(rows, height, func(int) float32 { return 0 })
	radiusOf := d.lengthOf(rows, radius, func(i int) float32 { return cmp.Or(heightOf(i)/4, plain) })
	stemOf := d.lengthOf(rows, stem, func(i int) float32 { return heightOf(i) / 40 })
	values := make([]func(int) float64, len(m.about.Columns))
	for i, name := range m.about.Columns {
		values[i] = func(int) float64 { return math.NaN() }
		if own := slices.IndexFunc(d.columns, func(c column) bool { return c.name == name && c.labels == nil }); own >= 0 {
			values[i] = rows.values(d.columns[own].word)
		}
	}
	m.World.Threads().Split(rows.Len(), rowsPerTask, func(from, to int) {
		for i := from; i < to; i++ {
			at := space.Metres(rows.Pos(i))
			scene.Plants[first+i] = models.Plant{
				ID: rows.ID(i), X: at.X, Y: at.Y, Species: int32(firstKind + int(kindOf(i))), Height: heightOf(i), Radius: radiusOf(i), Stem: stemOf(i),
			}
			scene.Headings[first+i] = headingOf(i)
		}
		for column, value := range values {
			for i := from; i < to; i++ {
				scene.Columns[column][first+i] = float32(value(i))
			}
		}
	})
	return rows.Err()
}

// plainRadius is for rows that have no size: large enough to see, and small enough to leave the ground in sight.
func (m *Model) plainRadius(rows int) float32 {
	c := m.World.Config()
	return float32(min(max(c.Width, c.Height)/130, math.Sqrt(c.Width*c.Height/float64(rows))/4))
}

func (d *description) lengthOf(rows reader, r role, otherwise func(i int) float32) func(i int) float32 {
	const longest = 1e9
	drawn, ok := d.roles[r]
	if !ok {
		return otherwise
	}
	value := rows.values(drawn.word)
	return func(i int) float32 { return float32(min(max(value(i)*drawn.factor, 0), longest)) }
}

// headingOf has an animal that stands still face north, since a row without a heading is no animal.
func (d *description) headingOf(rows reader) func(i int) kernels.Offset {
	if drawn, ok := d.roles[heading]; ok {
		angle := rows.values(drawn.word)
		return func(i int) kernels.Offset {
			sin, cos := fmath.Sincos(float32(math.Mod(angle(i), 2*math.Pi)))
			return kernels.Offset{X: cos, Y: sin}
		}
	}
	if _, ok := d.roles[eastward]; !ok {
		return func(int) kernels.Offset { return kernels.Offset{} }
	}
	east, north := rows.values(d.roles[eastward].word), rows.values(d.roles[northward].word)
	return func(i int) kernels.Offset {
		length := math.Hypot(east(i), north(i))
		if length == 0 {
			return kernels.Offset{Y: 1}
		}
		return kernels.Offset{X: float32(east(i) / length), Y: float32(north(i) / length)}
	}
}
