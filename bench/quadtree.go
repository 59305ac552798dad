package bench

import (
	"slices"

	"github.com/weald-sim/weald/kernels"
)

// quadtree is the rival of segments, built as it would be for speed. It lasts
// from step to step, its leaves hold their stems side by side, and a search
// prunes by the largest crown under each node.
type quadtree struct {
	root  quad
	space kernels.Space
}

const leafStems = 24

type quad struct {
	// corner and side are in steps.
	corner kernels.Pos
	side   int32
	// count is the number of stems under it, and largest the greatest of their sizes.
	count    int
	largest  float32
	children *[4]quad
	stems    []stem
}

func newQuadtree(space kernels.Space) *quadtree {
	return &quadtree{space: space, root: quad{side: max(space.Size().X, space.Size().Y) + 1}}
}

func (q *quad) child(at kernels.Pos) *quad {
	i := 0
	if at.X >= q.children[3].corner.X {
		i++
	}
	if at.Y >= q.children[3].corner.Y {
		i += 2
	}
	return &q.children[i]
}

func (q *quad) insert(s stem) {
	for q.count++; q.children != nil; q.count++ {
		q = q.child(s.Pos)
	}
	if q.stems = append(q.stems, s); len(q.stems) <= leafStems || q.side == 1 {
		return
	}
	half, stems := (q.side+1)/2, q.stems
	q.children, q.stems = new([4]quad), nil
	for i := range int32(4) {
		q.children[i] = quad{corner: kernels.Pos{X: q.corner.X + i%2*half, Y: q.corner.Y + i/2*half}, side: half}
	}
	for _, s := range stems {
		q.child(s.Pos).insert(s)
	}
}

func (q *quad) remove(row kernels.Row) {
	if q.count--; q.children == nil {
		q.stems = slices.DeleteFunc(q.stems, func(s stem) bool { return s.ID == row.ID })
		return
	}
	if q.child(row.Pos).remove(row); q.count <= leafStems/2 {
		var stems []stem
		q.each(func(s *stem) { stems = append(stems, *s) })
		q.children, q.stems = nil, stems
	}
}

func (q *quad) each(visit func(*stem)) {
	for i := range q.stems {
		visit(&q.stems[i])
	}
	for i := 0; q.children != nil && i < len(q.children); i++ {
		q.children[i].each(visit)
	}
}

// measure brings largest up to date.
func (q *quad) measure() float32 {
	q.largest = 0
	for _, s := range q.stems {
		q.largest = max(q.largest, s.Size)
	}
	for i := 0; q.children != nil && i < len(q.children); i++ {
		q.largest = max(q.largest, q.children[i].measure())
	}
	return q.largest
}

// sumOverlaps runs the overlap rule, as plain Go, for every stem.
func (t *quadtree) sumOverlaps() {
	t.root.measure()
	step := t.space.Metres(kernels.Pos{X: 1}).X
	t.root.each(func(self *stem) {
		self.Result = 0
		t.root.search(self, step)
	})
}

func (q *quad) search(self *stem, step float32) {
	for i := range q.stems {
		other := &q.stems[i]
		d := kernels.Offset{X: float32(other.Pos.X - self.Pos.X), Y: float32(other.Pos.Y - self.Pos.Y)}.Times(step)
		if reach := self.Size + other.Size; d.Squared() <= reach*reach {
			overlap(self, *other, d)
		}
	}
	for i := 0; q.children != nil && i < len(q.children); i++ {
		c := &q.children[i]
		gap := kernels.Offset{
			X: float32(max(c.corner.X-self.Pos.X, self.Pos.X-c.corner.X-c.side, 0)),
			Y: float32(max(c.corner.Y-self.Pos.Y, self.Pos.Y-c.corner.Y-c.side, 0)),
		}.Times(step)
		if reach := self.Size + c.largest; c.count > 0 && gap.Squared() <= reach*reach {
			c.search(self, step)
		}
	}
}
