package engine

import "github.com/weald-sim/weald/kernels/contract"

// Division is how one size class of a table lay in its last sort. It differs between back ends, and changes no result.
type Division struct {
	// Table is the name of the rows' type.
	Table string
	// Discs says that it sorted the discs of a Cover, and not the rows for a Near.
	Discs bool
	// Class counts from 0, which has the rows that reach furthest.
	Class int
	// Raster's rows are the strips, and its cells their blocks.
	Raster

	starts     []uint32
	subdivided bool
}

// Held returns the number of rows in a block. Blocks are numbered as the cells of a field are.
func (d Division) Held(block int) int { return int(d.starts[block+1] - d.starts[block]) }

// Segments returns the number of segments, equally wide, that a block is cut into.
func (d Division) Segments(block int) int {
	if !d.subdivided {
		return 1
	}
	return int(d.starts[block+1]/2-d.starts[block]/2) + 1
}

// Divisions returns the size classes of each table that has been searched, for this rank's rows.
func (w *World) Divisions() ([]Division, error) {
	if w.err != nil {
		return nil, w.err
	}
	var divisions []Division
	for _, t := range w.tables {
		for _, index := range []*contract.Index{&t.index, &t.discIndex} {
			if index.State == nil {
				continue
			}
			layout, starts, err := w.backend.Blocks(index)
			if err != nil {
				return nil, err
			}
			d := Division{Table: t.name, Discs: index == &t.discIndex, subdivided: layout.Subdivided}
			if d.Extent = w.orWhole(Extent{}); d.Discs {
				d.Extent = t.discExtent
			}
			for number, class := range layout.Classes {
				d.Class, d.Rows, d.Columns, d.starts = number, class.Strips, class.BlocksPerStrip, starts[class.FirstBlock:]
				divisions = append(divisions, d)
			}
		}
	}
	return divisions, nil
}
