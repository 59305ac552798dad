package files

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/files/internal/gis"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/stand"
	"github.com/weald-sim/weald/models/woodland"
)

// StandRoles are the columns that [Scenario.Plant] wants of a stem map.
var StandRoles = []Role{RoleDBH, RoleSpecies, RoleTree, RoleAge, RoleHeight, RoleCrownRadius, RoleCrownBase, RoleCrownLAD, RoleCrownType}

// anyCode stands in a species map for all codes that have no entry.
const anyCode = "*"

// MappedStand is the living stems of a stem map, for [woodland.FromStems].
type MappedStand struct {
	// Source names the stem map.
	Source string
	Stems  []woodland.Stem
	// Rows has each stem's row of the map.
	Rows []int
	// Labels are the map's columns of ids, and that of species codes.
	Labels []Label
	// Notes tell the user what was assumed.
	Notes []string
}

// Open starts a woodland from the stems, with the scenario that [Scenario.Plant] fitted to them.
// A nil stand leaves the first plants to the scenario.
func (m *MappedStand) Open(ctx context.Context, s *Scenario, hardware engine.Hardware) (models.Model, error) {
	if m == nil {
		return s.Open(ctx, hardware)
	}
	c, ok := s.Settings.(*woodland.Config)
	if !ok {
		return nil, errNoWoodland(s)
	}
	return models.OrNil(woodland.FromStems(ctx, *c, m.Stems, s.withWork(hardware)))
}

func errNoWoodland(s *Scenario) error {
	return fmt.Errorf("only a woodland can start from a stem map, and this scenario's model is %s", s.Model)
}

// Plant returns the stems of a map that are alive and have a position and a
// diameter, or a height if it has no diameters.
// It makes them the scenario's number of plants, and if its world has no size, lays that around them.
func (s *Scenario) Plant(m *StemMap) (*MappedStand, error) { return s.PlantWithin(nil, m) }

// PlantWithin is [Scenario.Plant] for a plot with an outline, which takes the place of the scenario's unless it is nil.
func (s *Scenario) PlantWithin(outline stand.Outline, m *StemMap) (*MappedStand, error) {
	return s.PlantTogether(nil, func() (stand.Outline, *StemMap, error) { return outline, m, nil })
}

// PlantTogether is [Scenario.PlantWithin] for a team. A map is judged as a whole, so the leader alone reads it.
// The stands of the other ranks have no stems, and labels without texts.
func (s *Scenario) PlantTogether(team *ranks.Team, read func() (stand.Outline, *StemMap, error)) (*MappedStand, error) {
	c, ok := s.Settings.(*woodland.Config)
	if !ok {
		return nil, errNoWoodland(s)
	}
	var m *StemMap
	mapped := &MappedStand{}
	err := team.Lead(func() (err error) {
		var outline stand.Outline
		if outline, m, err = read(); err != nil {
			return err
		}
		if outline != nil {
			c.World.Outline = outline.Rings()
		}
		return mapped.fitScenario(s, c, m)
	})
	if err == nil {
		err = followLeader(team, &mapped.Source, &c.World, &c.Plants, &s.Output)
	}
	if err != nil {
		return nil, err
	}
	if err := s.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", mapped.Source, err)
	}
	if err := team.Lead(func() error { return mapped.takeStems(s, c, m) }); err != nil {
		return nil, err
	}
	names := WithoutTexts(mapped.Labels)
	if err = followLeader(team, &names); !team.Leads() {
		mapped.Labels = names
	}
	return mapped, err
}

// followLeader gives the values that some pointers lead to those that they have on the leader.
func followLeader(team *ranks.Team, pointers ...any) error {
	if team.Size() == 1 {
		return nil
	}
	text, err := ranks.Ask(team, func() ([]byte, error) { return json.Marshal(pointers) })
	if err != nil || team.Leads() {
		return err
	}
	return json.Unmarshal(text, &pointers)
}

// fitScenario chooses the rows, and gives the scenario their number, their ground and their coordinate system.
func (s *MappedStand) fitScenario(scenario *Scenario, c *woodland.Config, m *StemMap) (err error) {
	if err := m.NeedSizes(); err != nil {
		return err
	}
	sizes, size := m.DBH, "diameter"
	if sizes == nil {
		sizes, size = m.Height, "height"
	}
	var rows []int
	for i := range m.Len() {
		if m.Standing(i) && !math.IsNaN(sizes[i]) {
			rows = append(rows, i)
		}
	}
	if len(rows) == 0 {
		return fmt.Errorf("%s has no living stem with a position and a %s", m.name, size)
	}
	if s.Rows, err = s.layWorld(&c.World, m, rows); err != nil {
		return err
	}
	s.Source, c.Plants = m.name, len(s.Rows)
	scenario.Output.adopt(gis.System(m.GridSystem()))
	return nil
}

func (s *MappedStand) takeStems(scenario *Scenario, c *woodland.Config, m *StemMap) error {
	s.Stems = make([]woodland.Stem, 0, len(s.Rows))
	speciesOf, oversized, overtall := speciesFinder(c, m), 0, 0
	for _, i := range s.Rows {
		var err error
		stem := woodland.Stem{X: m.X[i], Y: m.Y[i]}
		if stem.Species, err = speciesOf(i); err == nil {
			stem.DBH, err = m.startingDBH(i, c.Species[stem.Species].Traits)
			err = cmp.Or(err, m.giveForm(i, &stem, c.Species[stem.Species].Traits), c.CheckStem(stem))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", m.Place(i), err)
		}
		if float32(stem.DBH) > c.Species[stem.Species].MaxDBH {
			oversized++
		}
		if m.DBH == nil && float32(m.Height[i]) > c.Species[stem.Species].MaxHeight {
			overtall++
		}
		s.Stems = append(s.Stems, stem)
	}
	if m.DBH == nil {
		s.Notes = append(s.Notes, "the map has no diameters, so each stem has the one at which its species is as high; --dbh names a column of them")
	}
	if overtall > 0 {
		s.Notes = append(s.Notes, countOfRows(overtall)+" higher than the max_height of the species, and started with its max_dbh")
	}
	if oversized > 0 {
		s.Notes = append(s.Notes, countOfRows(oversized)+" thicker than the max_dbh of the species, which will not grow")
	}
	return cmp.Or(s.readFurther(m, s.Rows, c), s.checkStart(scenario, c))
}

// NeedSizes returns an error unless the map can start a run: it has diameters in a known unit, or else heights.
func (m *StemMap) NeedSizes() error {
	if m.DBH == nil && m.Height != nil {
		return nil
	}
	return m.NeedDBHUnit()
}

// startingDBH is a seedling's for a stem that has none yet.
func (m *StemMap) startingDBH(stem int, traits woodland.Traits) (float64, error) {
	const highest = 200 // metres
	switch {
	case m.DBH != nil:
		return cmp.Or(m.DBH[stem], float64(traits.SeedlingDBH)), nil
	case m.Height[stem] > highest:
		return 0, fmt.Errorf("a height of %.6g m is over the limit of %d m: is its unit right? If not, give it with --height-unit", m.Height[stem], highest)
	}
	return float64(max(traits.DBHAt(float32(m.Height[stem])), traits.SeedlingDBH)), nil
}

// giveForm gives a stem the height and crown that its row has.
func (m *StemMap) giveForm(row int, stem *woodland.Stem, traits woodland.Traits) error {
	const leafless, shortest = 1e-9, 0.01 // since 0 would stand for the species' own
	measured := func(column []float64) (value float32, known bool) {
		if column == nil || math.IsNaN(column[row]) {
			return 0, false
		}
		return float32(column[row]), true
	}
	stem.Height, _ = measured(m.Height)
	stem.CrownRadius, _ = measured(m.CrownRadius)
	if lad, known := measured(m.CrownLAD); known {
		stem.CrownLAD = cmp.Or(lad, leafless)
	}
	if m.CrownShape != nil && m.CrownShape[row] != stand.NoShape {
		stem.Shape = &m.CrownShape[row]
	}
	base, known := measured(m.CrownBase)
	switch height := cmp.Or(stem.Height, traits.Height(float32(stem.DBH))); {
	case known && base <= height:
		stem.CrownLength = max(height-base, shortest)
	case known && stem.Height > 0:
		return fmt.Errorf("its crown starts at %g m, above its height of %g m: correct it, or ignore the crowns' bases with --%s %s", base, height, RoleCrownBase, NoColumn)
	}
	return nil
}

// checkStart refuses the settings that would bring in or size plants beside the mapped ones, and names the species that never arrive.
func (m *MappedStand) checkStart(s *Scenario, c *woodland.Config) error {
	mapped := make([]bool, len(c.Species))
	for _, stem := range m.Stems {
		mapped[stem.Species] = true
	}
	arrives := slices.Clone(mapped)
	for _, e := range c.Events {
		if e.Kind == woodland.Introduce {
			arrives[c.SpeciesIndex(e.Species)] = true
		}
	}
	var absent []string
	for i, species := range c.Species {
		key := "species." + strings.ToLower(species.Name)
		if s.given[key+".share"] && (mapped[i] || species.Share > 0) {
			return models.Refuse(key+".share", "has no effect beside a stem map, which gives all the first plants. To add some, use an event: %s", introduction(species.Name))
		}
		if !arrives[i] && species.Share > 0 {
			absent = append(absent, species.Name)
		}
	}
	if absent != nil {
		m.Notes = append(m.Notes, fmt.Sprintf("species that are not on the map never grow, whatever their share (%s): an event brings one in, such as %s",
			listOf(absent), introduction(absent[len(absent)-1])))
	}
	return nil
}

func introduction(species string) string {
	return fmt.Sprintf(`--set "events=[{kind='introduce', year=1, species='%s', plants=1000}]"`, species)
}

// speciesFinder returns what gives the index in the scenario of a stem's species.
func speciesFinder(c *woodland.Config, m *StemMap) func(stem int) (int, error) {
	others := c.SpeciesIndex(c.SpeciesMap[anyCode])
	byCode := make([]int, len(m.SpeciesNames))
	for i, code := range m.SpeciesNames {
		if byCode[i] = c.SpeciesIndex(cmp.Or(c.SpeciesMap[code], code)); byCode[i] < 0 {
			byCode[i] = others
		}
	}
	example := c.Species[0].Name
	return func(stem int) (int, error) {
		switch known := m.Species != nil && m.Species[stem] != stand.NoSpecies; {
		case known && byCode[m.Species[stem]] >= 0:
			return byCode[m.Species[stem]], nil
		case known:
			code := m.SpeciesNames[m.Species[stem]]
			lacking := slices.DeleteFunc(slices.Clone(m.SpeciesNames), func(code string) bool { return c.SpeciesIndex(cmp.Or(c.SpeciesMap[code], code)) >= 0 })
			return 0, fmt.Errorf("the scenario has no species %.40q: map it with --set %.80q or under [species_map], where the code * stands for all others.\n"+
				"The codes without a species are %s. The scenario has %s", code, "species_map."+code+"="+example, listOf(lacking), strings.Join(c.SpeciesNames(), ", "))
		case others < 0:
			return 0, fmt.Errorf("the stem has no species: name their column with --species, or give all such stems one with --set 'species_map.*=%s'", example)
		}
		return others, nil
	}
}
