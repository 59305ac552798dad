package files

import (
	"math"
)

// grouping is how one column splits some sampled rows.
type grouping struct {
	column int
	rows   []sampledRow
	// of holds each row's group, or noGroup where its cell is missing.
	of     []int32
	values []string
	sizes  []int
}

const noGroup = -1

func (m *StemMap) groupBy(rows []sampledRow, column int) *grouping {
	return newGrouping(rows, column, func(row int) (string, bool) {
		return rows[row].cells[column], !m.numbers.isMissing(rows[row].cells[column])
	})
}

func newGrouping(rows []sampledRow, column int, valueOf func(row int) (string, bool)) *grouping {
	g, known := &grouping{column: column, rows: rows, of: make([]int32, len(rows))}, map[string]int32{}
	for row := range rows {
		value, ok := valueOf(row)
		if !ok {
			g.of[row] = noGroup
			continue
		}
		group, seen := known[value]
		if !seen {
			group, g.values, g.sizes = int32(len(g.values)), append(g.values, value), append(g.sizes, 0)
			known[value] = group
		}
		g.of[row] = group
		g.sizes[group]++
	}
	return g
}

func (g *grouping) total() (rows int) {
	for _, size := range g.sizes {
		rows += size
	}
	return rows
}

// byYear returns nil unless the values are dates.
func (g *grouping) byYear() *grouping {
	years := make([]string, len(g.values))
	for group, value := range g.values {
		if years[group] = yearOfDate(value); years[group] == "" {
			return nil
		}
	}
	return newGrouping(g.rows, g.column, func(row int) (string, bool) {
		if g.of[row] == noGroup {
			return "", false
		}
		return years[g.of[row]], true
	})
}

// inBlocks reports whether each group's rows follow each other, as where files were joined.
func (g *grouping) inBlocks() bool {
	changes, total := 0, float64(g.total())
	for row := 1; row < len(g.of); row++ {
		if g.of[row] != g.of[row-1] {
			changes++
		}
	}
	byChance := total
	for _, size := range g.sizes {
		byChance -= float64(size*size) / total
	}
	return changes < len(g.sizes)+int(byChance/10)
}

// scatter sums the squares and products of positions about their mean.
type scatter struct{ count, x, y, xx, xy, yy float64 }

func (s *scatter) add(x, y float64) {
	s.count++
	dx, dy := x-s.x, y-s.y
	s.x, s.y = s.x+dx/s.count, s.y+dy/s.count
	s.xx, s.xy, s.yy = s.xx+dx*(x-s.x), s.xy+dx*(y-s.y), s.yy+dy*(y-s.y)
}

// area is that of a rectangle whose stems would be so scattered. The slack keeps some for stems in a line.
func (s scatter) area(freedom, slack float64) float64 {
	return 12 * math.Sqrt((s.xx/freedom+slack)*(s.yy/freedom+slack)-s.xy*s.xy/(freedom*freedom))
}

// ground returns the area of a typical group, as a part of the area of all, and the latter in m². The part is about 1 for
// groups that lie on one another, and at most a half for those side by side. It is NaN if the stems are too few to tell.
func (m *StemMap) ground(g *grouping) (part, area float64) {
	var all, within scatter
	groups := make([]scatter, len(g.values))
	for row, group := range g.of {
		if stem := g.rows[row].stem; group != noGroup {
			all.add(m.X[stem], m.Y[stem])
			groups[group].add(m.X[stem], m.Y[stem])
		}
	}
	for _, s := range groups {
		within.xx, within.xy, within.yy = within.xx+s.xx, within.xy+s.xy, within.yy+s.yy
	}
	freedom, slack := all.count-float64(len(groups)), 1e-9*(all.xx+all.yy)/all.count
	if area = all.area(all.count-1, slack); freedom < 2 || len(groups) < 2 {
		return math.NaN(), area
	}
	return within.area(freedom, slack) / area, area
}

func (m *StemMap) piled(g *grouping) bool {
	part, _ := m.ground(g)
	return part > 0.7
}

// tiles reports whether many stems' groups lie side by side, with no wide gaps between them.
func (m *StemMap) tiles(g *grouping) bool {
	const enoughToTell = 30
	part, _ := m.ground(g)
	covered := part * float64(len(g.values))
	return g.total() >= enoughToTell && covered > 0.7 && covered < 2 && !m.piled(g)
}

// restarts counts the times that a further group uses an id for a stem elsewhere. It is 0 if the groups also reuse ids within themselves.
func (m *StemMap) restarts(ids, g *grouping) (across int) {
	const near = 1 // metres
	type use struct{ id, group int32 }
	firstOfID, firstOfUse, within := make([]int, len(ids.values)), map[use]int{}, 0
	for row, id := range ids.of {
		if id == noGroup || g.of[row] == noGroup || ids.sizes[id] < 2 {
			continue
		}
		stem, u := g.rows[row].stem, use{id, g.of[row]}
		if first, used := firstOfUse[u]; used {
			if m.distance(stem, first) > widestTree/2 {
				within++
			}
			if 50*within > len(ids.of) {
				return 0
			}
			continue
		}
		if firstOfUse[u] = stem; firstOfID[id] == 0 {
			firstOfID[id] = stem + 1
		} else if m.distance(stem, firstOfID[id]-1) > near {
			across++
		}
	}
	if 20*within > across {
		return 0
	}
	return across
}
