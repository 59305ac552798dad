package files

import (
	"cmp"
	"math"
	"slices"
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

// sharedSpots returns the sets of two or more rows that stand on one spot, or have one id and stand close.
func (m *StemMap) sharedSpots(rows []sampledRow, ids []uint64) [][]int {
	const near = 3 // metres
	bySpot, byID, sets := make(map[[2]float64]int, len(rows)), map[uint64]int{}, make([][]int, len(rows))
	for row, sampled := range rows {
		stem := sampled.stem
		spot := [2]float64{m.X[stem], m.Y[stem]}
		first, seen := bySpot[spot]
		if !seen {
			first = row
		}
		if ids != nil && ids[stem] != 0 {
			if earlier, ok := byID[ids[stem]]; !ok {
				byID[ids[stem]] = first
			} else if !seen && m.distance(stem, rows[earlier].stem) <= near {
				first = earlier
			}
		}
		if bySpot[spot] = first; first != row {
			if sets[first] == nil {
				sets[first] = []int{first}
			}
			sets[first] = append(sets[first], row)
		}
	}
	return slices.DeleteFunc(sets, func(set []int) bool { return set == nil })
}

// mutualNeighbours returns the pairs of rows in the two largest groups of which each is the other's nearest.
func (m *StemMap) mutualNeighbours(g *grouping) (pairs [][]int) {
	const farthestInOrder = 200
	second := slices.Sorted(slices.Values(g.sizes))[len(g.sizes)-2]
	var chosen []int32
	var rows []int
	for group, size := range g.sizes {
		if size > second || size == second && len(chosen) < 2 {
			chosen = append(chosen, int32(group))
		}
	}
	for row, group := range g.of {
		if slices.Contains(chosen, group) {
			rows = append(rows, row)
		}
	}
	stemAt := func(i int) int { return g.rows[rows[i]].stem }
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(m.X[g.rows[a].stem], m.X[g.rows[b].stem]) })
	nearest := make([]int, len(rows))
	for i := range rows {
		least := math.Inf(1)
		for _, step := range []int{-1, 1} {
			for j := i + step; j >= 0 && j < len(rows) && (j-i)*step < farthestInOrder && math.Abs(m.X[stemAt(j)]-m.X[stemAt(i)]) < least; j += step {
				if distance := m.distance(stemAt(i), stemAt(j)); distance < least {
					least, nearest[i] = distance, j
				}
			}
		}
	}
	for i, j := range nearest {
		if i < j && nearest[j] == i {
			pairs = append(pairs, []int{min(rows[i], rows[j]), max(rows[i], rows[j])})
		}
	}
	return pairs
}

// repetition is how far groups repeat each other's spots.
type repetition struct {
	// repeats counts the times that a further group has a spot, and byChance what groups drawn by lot would give.
	repeats  int
	byChance float64
	// ofLargest is the part of the largest group's spots that another has, and ofOthers the part of the others' spots that repeat one.
	ofLargest, ofOthers float64
	// Of the repeats, adjacent follow the spot's earlier row, and sized have two sizes. Of those, alike differ little, and grown have not shrunk.
	adjacent, sized, alike, grown int
}

func (p repetition) beyondChance() bool { return float64(p.repeats) >= 1.4*p.byChance }
func (p repetition) sizesAgree() bool   { return 5*p.alike >= 4*p.sized }
func (p repetition) sizesGrow() bool    { return 10*p.grown >= 9*p.sized }

func (m *StemMap) repetition(g *grouping, sets [][]int) (p repetition) {
	sizes := m.DBH
	if sizes == nil {
		sizes = m.Height
	}
	total, spots, shared, expected := g.total(), slices.Clone(g.sizes), make([]int, len(g.sizes)), map[int]float64{}
	// An entry is a group on a spot, with its largest stem there.
	type entry struct {
		group       int32
		first, last int
		size        float64
	}
	var entries []entry
	entryOf := make([]int, len(g.sizes))
	for _, set := range sets {
		count := 0
		entries = entries[:0]
		for _, row := range set {
			group, stem := g.of[row], g.rows[row].stem
			if group == noGroup {
				continue
			}
			if count++; entryOf[group] < len(entries) && entries[entryOf[group]].group == group {
				spots[group]--
			} else {
				entryOf[group], entries = len(entries), append(entries, entry{group: group, first: stem})
			}
			e := &entries[entryOf[group]]
			if e.last = stem; sizes != nil && sizes[stem] > e.size {
				e.size = sizes[stem]
			}
		}
		if _, ok := expected[count]; !ok && count > 1 {
			expected[count] = -1
			for _, size := range g.sizes {
				expected[count] += 1 - math.Pow(1-float64(size)/float64(total), float64(count))
			}
		}
		if p.byChance += expected[count]; len(entries) < 2 {
			continue
		}
		shared[entries[0].group]++
		for i, later := range entries[1:] {
			shared[later.group]++
			p.add(later.first == entries[i].last+1, entries[i].size, later.size)
		}
	}
	largest, all := slices.Index(spots, slices.Max(spots)), 0
	for _, count := range spots {
		all += count
	}
	p.ofLargest, p.ofOthers = float64(shared[largest])/float64(spots[largest]), float64(p.repeats)/float64(all-spots[largest])
	return p
}

func (p *repetition) add(adjacent bool, earlier, later float64) {
	count := func(counter *int, holds bool) {
		if holds {
			*counter++
		}
	}
	sized := earlier > 0 && later > 0
	p.repeats++
	count(&p.adjacent, adjacent)
	count(&p.sized, sized)
	count(&p.alike, sized && max(earlier, later) <= 1.2*min(earlier, later))
	count(&p.grown, sized && later >= 0.98*earlier)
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
