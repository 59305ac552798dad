package files

import (
	"cmp"
	"math"
	"slices"
)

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
			adjacent := later.first == entries[i].last+1
			if m.DBH == nil && adjacent && later.size == entries[i].size {
				later.size = 0 // a tree's height is often written beside each of its stems
			}
			p.add(adjacent, entries[i].size, later.size)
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
