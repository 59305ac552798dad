package files

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/models/stand"
)

// columnKind is what a column's name suggests that its groups are.
type columnKind int

const (
	otherColumn columnKind = iota
	// A plotColumn or a censusColumn names surveys outright.
	plotColumn
	censusColumn
	// A placeColumn may name the parts of one plot, and a timeColumn the days of one census.
	placeColumn
	timeColumn
	stemColumn
)

const (
	idWords    = "id no nr num number name code cn label key"
	plotNames  = "plot plotid plotno plotnumber plotname plotcode parzelle site siteid stand standid"
	placeWords = "plot plt stand site quadrat quad subquadrat subplot subp block transect compartment parcel parcela parcelle placette " +
		"fläche flaeche bestand rodal"
	censusNames = "census censusid censusno censusnumber plotcensusnumber step"
	timeWords   = "year yr date time census survey visit event inventory period campaign measurement remeasurement censusyear invyr measyear jahr datum année annee año fecha"
	stemWords   = "stem stemtag stemid ramet bole trunk shoot sprout stamm tige fuste tallo"
)

func (m *StemMap) kindOf(column int) columnKind {
	words := wordsOf(m.header.names[column])
	for len(words) > 1 && hasAny(words[len(words)-1:], idWords) {
		words = words[:len(words)-1]
	}
	switch heading := m.header.headings[column]; {
	case heading.isOneOf(plotNames):
		return plotColumn
	case heading.isOneOf(censusNames):
		return censusColumn
	case hasAny(words, timeWords):
		return timeColumn
	case hasAny(words, stemWords) || m.Has(RoleStem) && m.columns[RoleStem] == column:
		return stemColumn
	case len(words) > 0 && hasAny(words[len(words)-1:], placeWords) && !hasAny(words, "in is inside outside"):
		return placeColumn
	}
	return otherColumn
}

// surveyColumn is a column that names plots or censuses outright, with its first two values in all the rows.
type surveyColumn struct {
	index         int
	first, second string
	line          int
}

func (r *reading) watchSurveys() {
	for column := range r.header.names {
		if kind := r.kindOf(column); kind != plotColumn && kind != censusColumn || r.filter.on(column) != nil {
			continue
		}
		c := &surveyColumn{index: column}
		r.surveys = append(r.surveys, c)
		r.addReader(column, func(cell string, line int) error {
			switch {
			case c.second != "" || cell == c.first || r.numbers.isMissing(cell):
			case c.first == "":
				c.first = cell
			default:
				c.second, c.line = cell, line
			}
			return nil
		})
	}
}

// checkOneStand refuses several plots, censuses or copies, whose stems would compete with each other.
func (r *reading) checkOneStand() error {
	if r.options.OneStand || r.header.isFromRun() && r.listsOneStep() {
		return nil
	}
	groupings := r.groupings(r.sample.scattered.rows)
	return inOrder(
		func() error { return r.checkNamedSurveys(plotColumn) },
		r.checkRepeats,
		func() error { return r.checkNamedSurveys(censusColumn) },
		func() error { return r.checkPiledPlaces(groupings) },
		func() error { return r.checkRestarts(groupings) },
		func() error { return r.checkPiledWood(groupings) },
	)
}

// listsOneStep reports whether a run's plants each have one row. Their labels may then name any number of plots.
func (r *reading) listsOneStep() bool {
	ids := r.groupBy(r.sample.byGround(), 0)
	return len(ids.values) == ids.total()
}

// groupings returns one for each column that might tell surveys apart.
func (r *reading) groupings(rows []sampledRow) (all []*grouping) {
	for column, name := range r.header.names {
		if name == "" || r.takes(column) || r.header.couldBe(column, measuredRoles...) || r.header.couldBe(column, RoleSpecies, RoleStatus) || r.kindOf(column) == stemColumn {
			continue
		}
		g := r.groupBy(rows, column)
		if years := g.byYear(); years != nil && len(years.values) > 1 {
			all = append(all, years)
		}
		if len(g.values) > 1 && len(g.values) < g.total() || len(g.values) == 2 && r.isTime(g) {
			all = append(all, g)
		}
	}
	return all
}

var yearPattern = regexp.MustCompile(`^(18|19|20)\d\d$`)

func isYear(text string) bool { return yearPattern.MatchString(text) }

func (m *StemMap) isTime(g *grouping) bool {
	kind := m.kindOf(g.column)
	return kind == timeColumn || kind == censusColumn || !slices.ContainsFunc(g.values, func(value string) bool { return !isYear(value) && yearOfDate(value) == "" })
}

// chooseWith ends a refusal with the flags that settle it.
func (m *StemMap) chooseWith(cause string, column int, values ...string) error {
	var flags string
	for _, value := range values {
		flags += " --where " + shellWord(plainText(m.header.names[column])+"="+plainText(value))
	}
	return fmt.Errorf("%s, so the file has several plots or censuses: choose one with%s, or pass --one-stand", cause, flags)
}

func (m *StemMap) groupsOf(g *grouping) string {
	return fmt.Sprintf("the groups of column %q (%s)", m.header.names[g.column], listOf(g.values))
}

// checkNamedSurveys lets through only the plots that tile one piece of ground, and a census that is named by its years.
func (r *reading) checkNamedSurveys(kind columnKind) error {
	for _, c := range r.surveys {
		switch name := r.header.names[c.index]; {
		case c.second == "" || r.kindOf(c.index) != kind || kind == censusColumn && isYear(c.first) && isYear(c.second):
		case kind == plotColumn && r.tiles(r.groupBy(r.sample.scattered.rows, c.index)):
			r.notef("the plots of %q lie side by side, and are taken as one stand; --where %s keeps only one", name, shellWord(plainText(name)+"="+plainText(c.first)))
		default:
			return r.chooseWith(fmt.Sprintf("%s: %.40q in column %q follows %.40q", r.sheet.Place(c.line), c.second, name, c.first), c.index, c.first)
		}
	}
	return nil
}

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

// checkPiledPlaces refuses quadrats or plots that lie on one another. The codes of places
// within each quadrat do so too, but then a column with more groups lies side by side.
func (r *reading) checkPiledPlaces(groupings []*grouping) error {
	var finest *grouping
	for _, g := range groupings {
		if kind := r.kindOf(g.column); (kind == placeColumn || kind == plotColumn && r.tiles(g)) && (finest == nil || len(g.values) > len(finest.values)) {
			finest = g
		}
	}
	if finest == nil || !r.piled(finest) || len(finest.rows) < 5 {
		return nil
	}
	err := r.chooseWith(r.groupsOf(finest)+" lie on one another", finest.column, finest.values[0])
	return fmt.Errorf("%w. If they are parts of one plot, each with its own origin, --x and --y must name positions in the whole plot", err)
}

// checkRestarts refuses groups on the same ground whose ids start again. A column with
// no usual name counts as ids only on stronger evidence, and only if the groups come in blocks.
func (r *reading) checkRestarts(groupings []*grouping) error {
	const mostTried = 8
	rows := r.sample.scattered.rows
	var ids []*grouping
	for _, column := range r.ids.columns {
		ids = append(ids, r.groupBy(rows, column))
	}
	named := len(ids)
	for _, g := range groupings {
		if len(ids) < mostTried && len(g.values) >= enoughRepeats && r.kindOf(g.column) == otherColumn && !slices.Contains(r.ids.columns, g.column) &&
			!slices.ContainsFunc(g.values, func(value string) bool { return strings.ContainsAny(value, ".,") }) {
			ids = append(ids, g)
		}
	}
	var best *grouping
	var cause string
	for _, g := range groupings {
		if !r.piled(g) || best != nil && len(g.values) >= len(best.values) {
			continue
		}
		least := max(2, float64(g.total()-slices.Max(g.sizes))*r.sample.scattered.share()/4)
		for i, id := range ids {
			if id.column != g.column && len(id.values) < id.total() && (i < named || g.inBlocks()) && float64(r.restarts(id, g)) >= least {
				best, cause = g, fmt.Sprintf("the ids in %q start again in %s, on the same ground", r.header.names[id.column], r.groupsOf(g))
			}
		}
	}
	if best == nil {
		return nil
	}
	return r.chooseWith(cause, best.column, best.values[0])
}

// basalArea returns the square metres of a stem, or 0 if it takes no part.
func (m *StemMap) basalArea(stem int) float64 {
	if !m.Standing(stem) || !(m.DBH[stem] > 0) {
		return 0
	}
	return math.Pi / 4e4 * m.DBH[stem] * m.DBH[stem]
}

// checkPiledWood refuses blocks of rows on the same ground, each of which is a forest by itself, and which together are far too much for one.
func (r *reading) checkPiledWood(groupings []*grouping) error {
	const ordinary, enoughToTell = 150, 20 // m²/ha, and stems
	if r.DBH == nil || r.DBHUnitless {
		return nil
	}
	for _, g := range slices.SortedStableFunc(slices.Values(groupings), func(a, b *grouping) int { return len(a.values) - len(b.values) }) {
		if len(g.rows) < enoughToTell || !g.inBlocks() || !r.piled(g) {
			continue
		}
		_, area := r.ground(g)
		each, all := make([]float64, len(g.values)), 0.0
		for row, group := range g.of {
			if group != noGroup {
				perHectare := r.basalArea(g.rows[row].stem) / r.sample.scattered.share() / area * 1e4
				each[group], all = each[group]+perHectare, all+perHectare
			}
		}
		if heaviest := slices.Max(each); all > ordinary && all > 2*heaviest && heaviest < 2*ordinary && median(each) > 5 {
			return r.chooseWith(fmt.Sprintf("%s lie on one another, and together have about %.0f m²/ha", r.groupsOf(g), all), g.column, g.values[0])
		}
	}
	return nil
}

// Limits for [StemMap.CheckBasalArea]. The densest forests have about 300. Results for
// single stems do not depend on the area, so for them only what a wrong unit would give is too much.
const MostWoodToDescribe, MostWoodToMeasure = 500, 2500

// CheckBasalArea refuses more wood than a limit, in m²/ha, on a plot whose edges were given.
// It does not count the largest stem, which on a small plot may stand there alone.
func (m *StemMap) CheckBasalArea(plot stand.Plot, limit float64) error {
	outline := plot.Edges()
	if outline == nil || m.DBH == nil || m.DBHUnitless || m.oneStand {
		return nil
	}
	var all, largest float64
	for i := range m.Len() {
		if wood := m.basalArea(i); wood > 0 && outline.Holds(m.X[i], m.Y[i], 0) {
			all, largest = all+wood, max(largest, wood)
		}
	}
	hectares := outline.Area() / 1e4
	if !((all-largest)/hectares > limit) {
		return nil
	}
	return fmt.Errorf("%s: the stems have a basal area of %.0f m²/ha on this plot of %.6g m², which no forest has. Check that dbh is in %s (--dbh-unit) and the "+
		"plot's edges (--extent), and choose one of several plots or censuses with --where; if all is right, pass --one-stand", m.name, all/hectares, outline.Area(), m.units[RoleDBH])
}
