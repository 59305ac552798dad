package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/models"
)

// findings says in a few sentences how a run went, by the model's leading measure.
func (h *history) findings(site picture.Site) (sentences []string) {
	if len(h.names) == 0 || len(h.steps) == 0 {
		return nil
	}
	name := h.leading(site)
	quantity, last := chart.Spell(name), len(h.steps)-1
	if total := h.values[measure{name: name}]; total != nil && last > 0 && !math.IsNaN(total[0]+total[last]) {
		course := fmt.Sprintf("%s went from %s at %s %.0f to %s", quantity.Title(), quantity.Of(total[0]), site.Step, h.steps[0], quantity.Of(total[last]))
		peak := slices.Index(total, slices.Max(total)) // none if a step has no value
		if peak >= 0 && total[peak] > 1.1*max(total[0], total[last], 0) {
			course += fmt.Sprintf(", after a peak of %s at %s %.0f", quantity.Of(total[peak]), site.Step, h.steps[peak])
		}
		sentences = append(sentences, course+".")
	}
	if now := h.ranking(site, name, last); len(now) > 1 {
		lead := fmt.Sprintf("The leading species by %s is %s, with %s, ahead of %s with %s.", quantity.Name, now[0].species, quantity.Of(now[0].value), now[1].species, quantity.Of(now[1].value))
		if now[0].value == now[1].value {
			lead = fmt.Sprintf("By %s, %s and %s are level at %s.", quantity.Name, now[0].species, now[1].species, quantity.Of(now[0].value))
		}
		if before := h.ranking(site, name, 0); len(before) > 1 && before[0].value > before[1].value && before[0].species != now[0].species {
			lead += fmt.Sprintf(" At the start, %s led.", before[0].species)
		}
		sentences = append(sentences, lead)
	}
	if lost := h.lost(site); lost != nil {
		sentences = append(sentences, fmt.Sprintf("Nothing is left of %s.", chart.List(lost)))
	}
	return sentences
}

// leading returns the measure that says most of a run.
func (h *history) leading(site picture.Site) string {
	return h.names[max(slices.Index(h.names, site.Leading), 0)]
}

type standing struct {
	species string
	value   float64
}

// ranking lists the species that have some of a measure at one of the steps, the highest first.
func (h *history) ranking(site picture.Site, name string, step int) (ranks []standing) {
	for _, species := range site.Species {
		if values := h.values[measure{name, species}]; values != nil && values[step] > 0 {
			ranks = append(ranks, standing{species, values[step]})
		}
	}
	slices.SortStableFunc(ranks, func(a, b standing) int { return cmp.Compare(b.value, a.value) })
	return ranks
}

// lost names the species, or whole tables, that the run has had and has no more.
func (h *history) lost(site picture.Site) (names []string) {
	for _, species := range site.Species {
		counts := h.values[measure{name: species}]
		if i := slices.IndexFunc(h.measures, func(m models.Measure) bool { return m.Species == species && m.Count }); i >= 0 {
			counts = h.values[measure{h.measures[i].Name, species}]
		}
		if counts != nil && counts[len(counts)-1] == 0 && slices.Max(counts) > 0 {
			names = append(names, species)
		}
	}
	return names
}

// eventSteps returns the steps at which a run's events came.
func (h *history) eventSteps(events []models.Event) (steps []float64) {
	if len(h.steps) == 0 {
		return nil
	}
	first, last, happens := int(h.steps[0]), int(h.steps[len(h.steps)-1]), map[int]bool{}
	for _, e := range events {
		for step := e.Step; step <= min(last, cmp.Or(e.Until, last)); step += cmp.Or(e.Every, last+1) {
			if step > first && !happens[step] {
				happens[step], steps = true, append(steps, float64(step))
			}
			if len(steps) > mostMarks {
				break
			}
		}
	}
	slices.Sort(steps)
	return steps
}

// mostMarks is the number of events beyond which their marks would hide a chart.
const mostMarks = 40
