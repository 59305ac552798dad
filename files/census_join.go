package files

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// sameSpot is the most metres by which two censuses are expected to differ on a stem's position.
const sameSpot = 2

// stemKey is one way to tell a census's stems apart: a column of ids, or those of a tree and of its stems.
type stemKey struct {
	name string
	// ids has "" for a row without one.
	ids []string
}

// keyColumns lists the ways, likeliest first. A column that a flag names is in all of them.
func (m *StemMap) keyColumns() (keys [][]int) {
	h := m.header
	ofRole := func(role Role) []int {
		columns, _ := h.usual(string(role), "", usualNames[role]) // only a named column can be lacking
		if m.Has(role) && !slices.Contains(columns, m.columns[role]) {
			return []int{m.columns[role]}
		}
		return columns
	}
	stems, trees := ofRole(RoleStem), ofRole(RoleTree)
	others := h.matching(func(i int) bool {
		return !m.takes(i) && !slices.Contains(stems, i) && !slices.Contains(trees, i) && (h.headings[i].isOneOf(plainIDNames) || h.isFromRun() && idName.MatchString(h.names[i]))
	})
	if h.isFromRun() {
		keys = [][]int{{0}}
	}
	for _, stem := range stems {
		keys = append(keys, []int{stem})
		for _, tree := range slices.Concat(trees, others) {
			keys = append(keys, []int{tree, stem})
		}
	}
	for _, column := range slices.Concat(trees, others) {
		keys = append(keys, []int{column})
	}
	const most = 24
	return keys[:min(len(keys), most)]
}

// numberedID matches what becomes of a number in a run's results, in a spreadsheet or in a column of reals.
var numberedID = regexp.MustCompile(`^(?:id)?0*(\d+?)(?:\.0+)?$`)

func (c *Census) readKeys(keys [][]int, cells map[int][]string) {
	plain := map[int][]string{}
	for _, column := range slices.Concat(keys...) {
		if plain[column] == nil {
			plain[column] = c.plainIDs(cells[column])
		}
	}
	for _, columns := range keys {
		key := stemKey{name: fmt.Sprintf("%.40q", c.header.names[columns[0]]), ids: plain[columns[0]]}
		if len(columns) > 1 {
			key = stemKey{name: fmt.Sprintf("%s and %.40q", key.name, c.header.names[columns[1]]), ids: slices.Clone(key.ids)}
			for i, stem := range plain[columns[1]] {
				if key.ids[i] != "" {
					key.ids[i] += "\x00" + stem
				}
			}
		}
		c.keys = append(c.keys, key)
	}
}

func (c *Census) plainIDs(cells []string) []string {
	ids := make([]string, len(cells))
	for i, cell := range cells {
		switch {
		case c.numbers.isMissing(cell):
		case cell[0] == '0' || cell[0] == 'i' || strings.HasSuffix(cell, "0") && strings.Contains(cell, "."):
			ids[i] = strings.ToLower(numberedID.ReplaceAllString(cell, "$1"))
		default:
			ids[i] = strings.ToLower(cell)
		}
	}
	return ids
}

// What [Census.Join] gives for a stem that has no one row in the later census.
const (
	// Unlisted stems have an id that it lacks.
	Unlisted = -1
	// Unidentified stems have no id, or share theirs with another at the same spot.
	Unidentified = -2
)

// Join returns the row that each stem has in a later census, and a note on the ids that it went by.
// Of the columns that could be ids, it takes those that find the most stems where they stood before.
func (c *Census) Join(later *Census) (rows []int, note string, err error) {
	for _, census := range []*Census{c, later} {
		if census.keys == nil {
			return nil, "", fmt.Errorf("%s: %w", census.Name, census.header.lacks(RoleStem))
		}
	}
	var best struct {
		own, other stemKey
		tally
	}
	own := make([]stemIndex, len(c.keys))
	for i, key := range c.keys {
		own[i] = c.index(key)
	}
	var before, after stemIndex
	for _, other := range later.keys {
		index := later.index(other)
		for i, key := range c.keys {
			if t := own[i].tally(index); t.beats(best.tally) {
				best.own, best.other, best.tally, before, after = key, other, t, own[i], index
			}
		}
	}
	if best.inPlace == 0 || best.inPlace < best.moved {
		return nil, "", fmt.Errorf("no ids of %s are found at the same spots in %s: are they of one plot, in the same coordinates? If so, name the column that a stem keeps for life with --stem-id",
			c.Name, later.Name)
	}
	rows = make([]int, c.Len())
	for row := range rows {
		rows[row] = before.follow(row, after)
	}
	note = fmt.Sprintf("stems are followed from %s to %s by %s", c.Name, later.Name, best.own.name)
	if best.own.name != best.other.name {
		note += ", which there is " + best.other.name
	}
	if retagged := c.joinRetagged(later, rows); retagged > 0 {
		note += fmt.Sprintf(", and %d whose ids have changed by their positions", retagged)
	}
	return rows, note, nil
}

// joinRetagged finds an unlisted stem under a new id, if it has its very spot to itself in both censuses and has not shrunk.
func (c *Census) joinRetagged(later *Census, rows []int) (found int) {
	const shrunk = 0.9
	taken := make([]bool, later.Len())
	for _, row := range rows {
		if row >= 0 {
			taken[row] = true
		}
	}
	alone := later.aloneAtSpots()
	for spot, row := range c.aloneAtSpots() {
		if next, ok := alone[spot]; ok && min(row, next) >= 0 && rows[row] == Unlisted && !taken[next] && later.DBH[next] >= shrunk*c.DBH[row] {
			rows[row] = next
			found++
		}
	}
	return found
}

// aloneAtSpots returns the row of the living stem at each position, or -1 where there are several.
func (c *Census) aloneAtSpots() map[[2]float64]int {
	rows := map[[2]float64]int{}
	for row := range c.Len() {
		spot := [2]float64{c.X[row], c.Y[row]}
		if _, shared := rows[spot]; c.Measured(row) {
			if rows[spot] = row; shared {
				rows[spot] = -1
			}
		}
	}
	return rows
}

// stemIndex finds a census's rows by their ids.
type stemIndex struct {
	*Census
	ids []string
	// last has the last row with each id, and earlier the one before each row, or -1.
	last    map[string]int32
	earlier []int32
}

func (c *Census) index(key stemKey) stemIndex {
	x := stemIndex{c, key.ids, make(map[string]int32, len(key.ids)), make([]int32, len(key.ids))}
	for row, id := range key.ids {
		before, ok := x.last[id]
		if x.last[id], x.earlier[row] = int32(row), before; !ok {
			x.earlier[row] = -1
		}
	}
	return x
}

// find returns the row with an id. Where several have it, as when ids start again in each quadrat, the position decides.
// If anywhere is set, the only row that has it may stand elsewhere.
func (x stemIndex) find(id string, atX, atY float64, anywhere bool) int {
	const mostSharing = 2000
	last, ok := x.last[id]
	if !ok {
		return Unlisted
	}
	if anywhere && x.earlier[last] < 0 {
		return int(last)
	}
	found := Unlisted
	for row, seen := int(last), 0; row >= 0; row, seen = int(x.earlier[row]), seen+1 {
		switch {
		case seen > mostSharing:
			return Unidentified
		case !x.isNear(row, atX, atY), x.Statuses[row] == NotFound && found >= 0:
		case found >= 0 && x.Statuses[found] != NotFound && !x.repeats(row, found):
			return Unidentified
		default:
			found = row
		}
	}
	return found
}

// repeats reports whether the later of two rows was left out for being the same as the earlier.
func (c *Census) repeats(earlier, later int) bool {
	return c.alive(earlier) && !c.alive(later) && c.sameSizes(earlier, later)
}

func (c *Census) isNear(row int, x, y float64) bool {
	return math.Abs(c.X[row]-x) <= sameSpot && math.Abs(c.Y[row]-y) <= sameSpot
}

// follow returns the row that a stem has in a later census.
func (x stemIndex) follow(row int, later stemIndex) int {
	id, atX, atY := x.ids[row], x.X[row], x.Y[row]
	if id == "" || x.find(id, atX, atY, true) != row {
		return Unidentified
	}
	return later.find(id, atX, atY, x.earlier[x.last[id]] < 0)
}

// tally counts the stems of a sample that a pair of keys finds where they stood, and elsewhere.
type tally struct{ inPlace, moved int }

// beats needs a clear lead, so that chance does not put a less likely key first.
func (t tally) beats(other tally) bool { return t.inPlace > other.inPlace+other.inPlace/50 }

func (x stemIndex) tally(later stemIndex) (t tally) {
	const sample = 500
	for row := 0; row < x.Len(); row += 1 + x.Len()/sample {
		if !x.Standing(row) {
			continue
		}
		switch found := x.follow(row, later); {
		case found < 0 || math.IsNaN(later.X[found]):
		case later.isNear(found, x.X[row], x.Y[row]):
			t.inPlace++
		default:
			t.moved++
		}
	}
	return t
}
