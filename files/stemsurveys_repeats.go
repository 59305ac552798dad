package files

import (
	"fmt"
	"slices"
	"strconv"
)

// checkRepeats looks for the column whose groups most repeat each other's stems or spots.
func (r *reading) checkRepeats() error {
	rows := r.sample.byGround()
	spots := r.sharedSpots(rows, r.ids.hashes)
	type suspect struct {
		*grouping
		sets    [][]int
		repeats int
	}
	var suspects []suspect
	for _, g := range r.groupings(rows) {
		if p := r.repetition(g, spots); r.areSurveys(g, p) {
			suspects = append(suspects, suspect{g, spots, p.repeats})
		} else if len(g.values) <= mostCensuses && r.isTime(g) {
			// Stems that were mapped anew stand near their old spots.
			pairs := r.mutualNeighbours(g)
			if p := r.repetition(g, pairs); p.repeats >= enoughRepeats && p.ofLargest >= 0.6 && p.beyondChance() && p.sizesAgree() {
				suspects = append(suspects, suspect{g, pairs, p.repeats})
			}
		}
	}
	if suspects == nil {
		return r.checkUnlabelledRepeats(rows, spots)
	}
	most := slices.MaxFunc(suspects, func(a, b suspect) int { return a.repeats - b.repeats }).repeats
	rank := func(s suspect) int {
		if r.isTime(s.grouping) {
			return len(s.values)
		}
		return 2 * len(s.values)
	}
	best := slices.MinFunc(slices.DeleteFunc(suspects, func(s suspect) bool { return 10*s.repeats < 9*most }), func(a, b suspect) int { return rank(a) - rank(b) })
	return r.chooseWith(r.groupsOf(best.grouping)+" repeat each other's stems or spots", best.column, r.firstSurvey(best.grouping, best.sets)...)
}

const enoughRepeats, mostCensuses = 10, 100

// areSurveys tells surveys from the numbers of a tree's stems, which share spots too. Such stems
// differ in size, and either most trees have only one, or each tree's rows follow each other.
func (r *reading) areSurveys(g *grouping, p repetition) bool {
	wholesale, remeasured := p.ofLargest >= 0.6, p.repeats >= enoughRepeats && p.sized > 0 && p.sizesAgree() && p.beyondChance()
	switch {
	case p.repeats == 0:
		return false
	case r.isTime(g):
		return p.ofOthers >= 0.5 && (wholesale || p.sizesAgree() || p.sizesGrow() || !r.Has(RoleStem)) || remeasured && 50*p.repeats >= len(g.rows)
	case wholesale && p.repeats >= 2 && p.beyondChance():
		return 2*p.adjacent <= p.repeats || p.sized > 0 && p.sizesAgree()
	}
	return remeasured && p.ofOthers >= 0.5
}

// firstSurvey returns the values that make up one survey: for a census that took several years, all of them.
func (r *reading) firstSurvey(g *grouping, sets [][]int) []string {
	const mostYears = 4
	if slices.ContainsFunc(g.values, func(value string) bool { return !isYear(value) }) {
		return g.values[:1]
	}
	years := slices.Sorted(slices.Values(g.values))
	start, _ := strconv.Atoi(years[0])
	for count := 1; count < len(years); count++ {
		apart := newGrouping(g.rows, g.column, func(row int) (string, bool) {
			if g.of[row] == noGroup {
				return "", false
			}
			year := g.values[g.of[row]]
			return strconv.FormatBool(year == years[count]), year <= years[count]
		})
		if year, _ := strconv.Atoi(years[count]); year-start >= mostYears || r.repetition(apart, sets).ofOthers > 0.2 {
			return years[:count]
		}
	}
	return years[:1]
}

// checkUnlabelledRepeats refuses a file whose rows come round again with nothing to tell the rounds apart.
// Exact copies with ids are let through, since they will count once.
func (r *reading) checkUnlabelledRepeats(rows []sampledRow, spots [][]int) error {
	if len(spots) < enoughRepeats {
		return nil
	}
	turns, copies := make([]int, len(rows)), 0
	for _, set := range spots {
		for turn, row := range set {
			turns[row] = turn
		}
		if a, b := rows[set[0]].stem, rows[set[1]].stem; r.ids.hashes != nil && r.ids.hashes[a] == r.ids.hashes[b] && r.sameSizes(a, b) {
			copies++
		}
	}
	p := r.repetition(newGrouping(rows, 0, func(row int) (string, bool) { return strconv.Itoa(turns[row]), true }), spots)
	if p.ofLargest < 0.6 || p.sized == 0 || !p.sizesAgree() || 2*p.adjacent > p.repeats || 10*copies >= 9*len(spots) {
		return nil
	}
	return fmt.Errorf("most stems come again on the same spot with much the same size, as %s does on %s, and no column tells the copies or censuses apart: "+
		"keep only one in the file, or pass --one-stand", r.lineOf(rows[spots[0][0]].stem), r.lineOf(rows[spots[0][1]].stem))
}
