package files

import (
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/models/stand"
)

// basalArea returns the square metres of a stem, or 0 if it takes no part.
func (m *StemMap) basalArea(stem int) float64 {
	if !m.Standing(stem) || !(m.DBH[stem] > 0) {
		return 0
	}
	return math.Pi / 4e4 * m.DBH[stem] * m.DBH[stem]
}

// checkPiledWood refuses groups on the same ground, each of which is a forest by itself, and which together are
// far too much for one. Groups that do not come in blocks may be classes within one stand, so they must be further beyond.
func (r *reading) checkPiledWood(groupings []*grouping) error {
	const ordinary, enoughToTell = 150, 20 // m²/ha, and stems
	if r.DBH == nil || r.DBHUnitless {
		return nil
	}
	for _, g := range slices.SortedStableFunc(slices.Values(groupings), func(a, b *grouping) int { return len(a.values) - len(b.values) }) {
		if len(g.rows) < enoughToTell || !r.piled(g) {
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
		tooMuch := all > ordinary && g.inBlocks() || all > MostWoodToMeasure
		if heaviest := slices.Max(each); tooMuch && all > 2*heaviest && heaviest < 2*ordinary && median(each) > 5 {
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
