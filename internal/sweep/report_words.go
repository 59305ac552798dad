package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/models"
)

// leading returns the place of the measure that says most of a run.
func (m *merger) leading() int {
	return max(slices.IndexFunc(m.measures, func(measure models.Measure) bool { return measure.Name == m.about.Leading && measure.Species == "" }), 0)
}

// leadingBySpecies returns the places of the leading measure's parts, for as many species as fit a page.
func (m *merger) leadingBySpecies(most int) []int {
	places := m.bySpecies(m.measures[m.leading()].Name)
	return places[:min(len(places), most)]
}

// bySpecies returns the places of a measure's parts, for the species that have some at a treatment's end. Those with most come first.
func (m *merger) bySpecies(name string) (places []int) {
	highest := map[int]float64{}
	for i, measure := range m.measures {
		if measure.Name != name || measure.Species == "" {
			continue
		}
		for _, f := range m.findings {
			if size := math.Abs(f.atEnd[i].Value.Mean); size > highest[i] {
				highest[i] = size
			}
		}
		if highest[i] > 0 {
			places = append(places, i)
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(highest[b], highest[a]) })
	return places
}

// label names a treatment by its values, as in "trend = 0.03". A key keeps as many of its last parts as tell it from the others.
func (m *merger) label(t *Treatment) string {
	var settings []string
	for i, value := range briefValues(t) {
		parts := strings.Split(m.Keys[i], ".")
		first := len(parts) - 1
		for first > 0 && slices.ContainsFunc(m.Keys, func(other string) bool {
			return other != m.Keys[i] && strings.HasSuffix("."+other, "."+strings.Join(parts[first:], "."))
		}) {
			first--
		}
		settings = append(settings, strings.Join(parts[first:], ".")+" = "+cmp.Or(value, "none"))
	}
	label := cmp.Or(strings.Join(settings, ", "), "all runs")
	if t.Control == t {
		return "control: " + label
	}
	return label
}

// verdict is what one treatment did.
type verdict struct{ Label, Text string }

// verdicts says what each treatment did to the leading measure. Of many, it takes those that ended highest and lowest.
func (m *merger) verdicts() (verdicts []verdict, isCut bool) {
	const most = 8
	aspects := m.aspects()
	a, leading := aspects[len(aspects)-1], m.leading()
	treatments := slices.DeleteFunc(slices.Clone(m.Treatments), func(t *Treatment) bool {
		f, found := m.findings[t]
		return !found || !a.covers(t) || a.of(f.atEnd[leading]).N == 0
	})
	if isCut = len(treatments) > most; isCut {
		slices.SortStableFunc(treatments, func(x, y *Treatment) int {
			return cmp.Compare(a.of(m.findings[y].atEnd[leading]).Mean, a.of(m.findings[x].atEnd[leading]).Mean)
		})
		treatments = slices.Delete(treatments, most/2, len(treatments)-most/2)
	}
	for _, t := range treatments {
		f, quantity := m.findings[t], chart.Spell(m.measures[leading].Name)
		text := fmt.Sprintf("At %s %d, the mean for %s is %s.", m.about.Step, f.end, quantity.Name, strings.TrimSpace(f.atEnd[leading].Value.String()+" "+quantity.Unit))
		if a.paired {
			text = fmt.Sprintf("At %s %d, the mean for %s is %s.%s", m.about.Step, f.end, quantity.Name, effectInWords(f.atEnd[leading].Difference, quantity), m.speciesInWords(f, quantity))
		}
		verdicts = append(verdicts, verdict{fmt.Sprintf("%d. %s", t.Number, m.label(t)), text})
	}
	return verdicts, isCut
}

// isClear reports an interval that leaves out zero.
func (e estimate) isClear() bool { return e.Low > 0 || e.High < 0 }

func effectInWords(difference estimate, quantity chart.Quantity) string {
	size, direction := difference, "more"
	if difference.Mean < 0 {
		size, direction = estimate{difference.N, -difference.Mean, -difference.High, -difference.Low}, "less"
	}
	effect := fmt.Sprintf("%s %s than in the control", strings.TrimSpace(size.String()+" "+quantity.Unit), direction)
	switch {
	case difference.Mean == 0 && !(difference.High > 0):
		return "the same as in the control"
	case difference.N == 1:
		return effect + ", in one pair of runs"
	case !difference.isClear():
		return effect + ", which chance could explain"
	}
	return effect
}

// speciesInWords names the species that have clearly gained and lost most.
func (m *merger) speciesInWords(f finding, quantity chart.Quantity) (text string) {
	places := slices.DeleteFunc(m.leadingBySpecies(len(m.measures)), func(i int) bool { return !f.atEnd[i].Difference.isClear() })
	if len(places) == 0 {
		return ""
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(f.atEnd[a].Difference.Mean, f.atEnd[b].Difference.Mean) })
	say := func(change string, place int) string {
		return fmt.Sprintf(" The greatest %s is that of %s (%s).", change, m.measures[place].Species, strings.TrimSpace(f.atEnd[place].Difference.String()+" "+quantity.Unit))
	}
	if loser := places[0]; f.atEnd[loser].Difference.Mean < 0 {
		text += say("loss", loser)
	}
	if winner := places[len(places)-1]; f.atEnd[winner].Difference.Mean > 0 {
		text += say("gain", winner)
	}
	return text
}
