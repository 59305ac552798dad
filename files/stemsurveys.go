package files

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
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
	placeWords = "plot plt stand site quadrat quad q subquadrat subplot subp block transect compartment parcel parcela parcelle placette " +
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
