package kernels

// Field is a raster that a rule reads: temperature, soil, light on the ground.
type Field struct {
	Grid
	// Cells holds the values row by row, from the lower left.
	Cells []float32
}

// At returns the value of the cell under a position, or of the nearest cell.
func (f Field) At(p Pos) float32 { return f.Cells[f.Index(p)] }

// Cell returns the value in a column and row. Beyond an edge it wraps if the field spans a torus, and otherwise the nearest cell stands in.
func (f Field) Cell(column, row int32) float32 { return f.Cells[f.Number(column, row)] }

// Smooth interpolates between the centres of the four cells around a position.
// It wraps where the field spans a torus.
func (f Field) Smooth(p Pos) float32 {
	column, row, across := f.Locate(p)
	left, right, east := f.x.straddle(column, across.X, f.Columns)
	below, above, north := f.y.straddle(row, across.Y, f.Rows)
	below, above = below*f.Columns, above*f.Columns
	return blend(
		blend(f.Cells[below+left], f.Cells[below+right], east),
		blend(f.Cells[above+left], f.Cells[above+right], east),
		north)
}

// straddle returns the cells whose centres lie either side of a point, and the weight of the second.
func (a axis) straddle(cell int32, across float32, cells int32) (first, second int32, weight float32) {
	weight = across - 0.5
	if weight < 0 {
		cell--
		weight++
	}
	first = wrap(cell, a.lap)
	second = int32(min(uint32(first+1), uint32(first+1-a.lap)))
	return clamp(first, cells-1), clamp(second, cells-1), weight
}

func blend(a, b, weight float32) float32 { return a + float32((b-a)*weight) }

// Cell is one cell of a field, for a rule that updates, links to, covers or totals a
// field. Only its Value can be changed.
type Cell struct {
	Value       float32
	Column, Row int32
	// Pos is the cell's centre.
	Pos Pos
}

// Site says where a cell lies. A struct that embeds it first is a cell of a field with layers,
// and its other fields are those layers. A rule takes one wherever it can take a [Cell].
type Site struct {
	Column, Row int32
	// Pos is the cell's centre.
	Pos Pos
}

// Layers is a field with layers that a rule reads. T embeds [Site] first.
type Layers[T any] struct {
	Grid
	// Cells holds the cells row by row, from the lower left.
	Cells []T
}

// At is as [Field.At].
func (l Layers[T]) At(p Pos) T { return l.Cells[l.Index(p)] }

// Cell is as [Field.Cell].
func (l Layers[T]) Cell(column, row int32) T { return l.Cells[l.Number(column, row)] }
