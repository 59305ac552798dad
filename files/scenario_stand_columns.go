package files

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/woodland"
)

// Label is a column of a stem map that goes with its plants into the results.
type Label struct {
	Name string
	// Texts has one for each of the first plants, whose IDs count from 1.
	Texts []string
}

// WithoutTexts returns labels as the ranks of a team have them, but for the leader.
func WithoutTexts(labels []Label) (names []Label) {
	for _, label := range labels {
		names = append(names, Label{Name: label.Name})
	}
	return names
}

// Labelled adds the labels to a listing of plants, each under its own name, or with map_ before it where that is taken.
func Labelled(plants models.Listing, labels []Label) models.Listing {
	if len(labels) == 0 {
		return plants
	}
	fill, own, taken := plants.Row, len(plants.Columns), []string{"id", "x", "y"}
	for _, column := range plants.Columns {
		taken = append(taken, column.Name)
	}
	wanted := slices.Clone(taken)
	for _, label := range labels {
		wanted = append(wanted, label.Name)
	}
	for _, label := range labels {
		name := label.Name
		for containsFold(taken, name) || name != label.Name && containsFold(wanted, name) {
			name = "map_" + name
		}
		taken, plants.Columns = append(taken, name), append(slices.Clip(plants.Columns), models.Column{Name: name, Type: models.Text})
	}
	plants.Row = func(i int, cells []models.Cell) kernels.Row {
		row := fill(i, cells[:own])
		for j, label := range labels {
			cells[own+j].Text = ""
			if stem := row.ID.Uint64() - 1; stem < uint64(len(label.Texts)) {
				cells[own+j].Text = label.Texts[stem]
			}
		}
		return row
	}
	return plants
}

// idName matches the headings of columns that name a stem, a tree or the plot within which those are numbered.
var idName = regexp.MustCompile(`^(?i:(tree|stem|plant|baum|stamm|arbre|plot|object|f|uu|gu|global)?(id|tag|no|nr|num|number|nummer|label|cn)?|quadrat|subplot|subp)$` +
	`|[^\pL](?i:id|tag|no|nr|num|number|cn)\.?$|\p{Ll}(ID|Id|Tag|No|Nr)$|^(?i:id|tag|map)[^\pL]`)

// runColumns begin a woodland's plants.csv. Genes and labels follow them.
var runColumns = []string{"id", "x", "y", "species", "age", "dbh_cm", "height_m", "crown_radius_m", "light"}

func (h header) isFromRun() bool {
	return slices.Equal(h.names[:min(len(h.names), len(runColumns))], runColumns)
}

// asKey undoes what R and spreadsheets' users do to a heading such as gene_min_light.
var asKey = strings.NewReplacer(" ", "_", ".", "_", "-", "_")

// readFurther takes the labels, ages and genes of the stems, which stand in the given rows of a map.
func (s *MappedStand) readFurther(m *StemMap, rows []int, c *woodland.Config) error {
	var readers []func(stem int, cells []string) error
	for column, name := range m.header.names {
		role, filled := m.roleOf(column)
		trait, isGene := strings.CutPrefix(asKey.Replace(strings.ToLower(name)), "gene_")
		gene := slices.IndexFunc(c.Evolution, func(e woodland.Evolving) bool { return e.Name == trait })
		switch {
		case role == RoleAge:
			readers = append(readers, s.numberReader(m, column, ", or ignore the ages with --age none", setAge))
		case isGene && gene >= 0:
			readers = append(readers, s.numberReader(m, column, "", geneSetter(gene, len(c.Evolution))))
		case isGene:
			s.Notes = append(s.Notes, fmt.Sprintf("%s is not read, since the scenario's [[evolution]] has no trait %s: name the scenario that the plants grew in", name, trait))
		case role == RoleTree, role == RoleSpecies, role == RoleStem, !filled && name != "" && idName.MatchString(name), m.header.isFromRun() && column >= len(runColumns):
			readers = append(readers, s.labelReader(plainText(name), column))
		}
	}
	if readers == nil {
		return nil
	}
	row, stem := -1, 0
	err := m.sheet.Each(func(_ int, cells []string) error {
		if !m.filter.keeps(cells) {
			return nil
		}
		row++
		if stem == len(rows) || row != rows[stem] {
			return nil
		}
		for _, read := range readers {
			if err := read(stem, cells); err != nil {
				return fmt.Errorf("%s: %w", m.Place(row), err)
			}
		}
		if err := c.CheckStem(s.Stems[stem]); err != nil {
			return fmt.Errorf("%s: %w", m.Place(row), err)
		}
		stem++
		return nil
	})
	s.protectLongIDs()
	return err
}

func (m *StemMap) roleOf(column int) (role Role, filled bool) {
	for _, role := range slices.Sorted(maps.Keys(m.columns)) {
		if m.columns[role] == column {
			return role, true
		}
	}
	return "", false
}

func (s *MappedStand) labelReader(name string, column int) func(int, []string) error {
	texts := make([]string, len(s.Stems))
	s.Labels = append(s.Labels, Label{name, texts})
	return func(stem int, cells []string) error {
		texts[stem] = strings.Clone(plainText(cells[column]))
		return nil
	}
}

func (s *MappedStand) numberReader(m *StemMap, column int, remedy string, set func(*woodland.Stem, float64)) func(int, []string) error {
	numbers := numberReader{stated: m.decimal, missing: m.numbers.missing}
	return func(stem int, cells []string) error {
		value, err := numbers.read(cells[column], 0)
		if err != nil {
			return fmt.Errorf("%s is %.40q, which %w%s", m.header.names[column], cells[column], err, remedy)
		}
		if !math.IsNaN(value) {
			set(&s.Stems[stem], value)
		}
		return nil
	}
}

func setAge(stem *woodland.Stem, years float64) {
	stem.Age = new(int32(max(math.MinInt32, min(math.Round(years), math.MaxInt32))))
}

func geneSetter(gene, genes int) func(*woodland.Stem, float64) {
	return func(stem *woodland.Stem, value float64) {
		if stem.Genes == nil {
			stem.Genes = slices.Repeat([]float32{float32(math.NaN())}, genes)
		}
		stem.Genes[gene] = float32(value)
	}
}

// protectLongIDs makes text of the labels that other programs would take for numbers, and round.
func (s *MappedStand) protectLongIDs() {
	isLong := func(text string) bool {
		number, err := strconv.ParseUint(text, 10, 64)
		return err == nil && number > 1<<53
	}
	for _, label := range s.Labels {
		if !slices.ContainsFunc(label.Texts, isLong) {
			continue
		}
		for i, text := range label.Texts {
			if number, err := strconv.ParseUint(text, 10, 64); err == nil {
				label.Texts[i] = models.FormatID(kernels.NewID(number))
			}
		}
		s.Notes = append(s.Notes, fmt.Sprintf("%s has numbers that R and spreadsheets would round, so the results have id before each", label.Name))
	}
}
