package report

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/woodland"
)

// reportOn takes a model some steps on, and returns its report and page.
func reportOn(t testing.TB, settings models.Settings, run Run, steps int) (*Report, string) {
	t.Helper()
	model, err := settings.Open(t.Context(), engine.Hardware{Backend: engine.CPU})
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	run.Summary = files.AppendSummary(files.SummaryHeader(model), model)
	for range steps {
		if err := model.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
		run.Summary = files.AppendSummary(run.Summary, model)
	}
	sight, err := SightOf(model)
	if err != nil {
		t.Fatal(err)
	}
	r, err := New(t.Context(), run, sight)
	var page strings.Builder
	if err == nil {
		err = r.WriteHTML(&page)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r, page.String()
}

func TestEveryModelsReportIsWholeAndStandsAlone(t *testing.T) {
	for _, name := range files.ScenarioNames() {
		scenario, err := files.LoadScenario(name)
		if err != nil {
			t.Fatal(err)
		}
		if scenario.Model != name {
			continue
		}
		if name == files.DefaultScenario {
			scenario.Settings.(*woodland.Config).Plants = 2000
		}
		r, page := reportOn(t, scenario.Settings, Run{Name: name, Digest: "0123abcd", Scenario: "steps = 3"}, 3)
		for _, part := range []string{"<h3>The whole world", "<h3>Plants", "<h3>Biomass", "<h3>Size distribution", "<h3>Self-thinning", "<h2>Light", "0123abcd", "steps = 3"} {
			if !strings.Contains(page, part) {
				t.Errorf("%s's report lacks %q", name, part)
			}
		}
		if links := regexp.MustCompile(`(src|href)="`).FindAllString(page, -1); len(links) != strings.Count(page, `src="data:image/`) || strings.Contains(page, "<script") {
			t.Errorf("%s's report needs something else", name)
		}
		counted := 0.0
		for _, series := range r.Sizes[0].Series {
			for _, class := range series.Points {
				counted += class.Y / 2 // each has two ends
			}
		}
		if counted != r.Plants {
			t.Errorf("%s's size distribution has %g of %g plants", name, counted, r.Plants)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const markup = `<b>"a" & $b$</b>`
	config := woodland.FiveTrees()
	config.Species[0].Name = markup
	_, page := reportOn(t, config, Run{Name: markup, Scenario: markup, StemMap: markup}, 1)
	if strings.Contains(page, "<b>") || !strings.Contains(html.UnescapeString(page), markup) {
		t.Error("the page does not keep a name as text")
	}
	named := 0
	for _, match := range regexp.MustCompile(`svg\+xml;base64,([^"]*)`).FindAllStringSubmatch(html.UnescapeString(page), -1) {
		var svg struct {
			Texts []string `xml:"g>text"`
		}
		file, _ := base64.StdEncoding.DecodeString(match[1])
		if err := xml.Unmarshal(file, &svg); err != nil {
			t.Fatal(err)
		}
		named += strings.Count(strings.Join(svg.Texts, " "), markup)
	}
	if named < 3 {
		t.Errorf("only %d charts name the species", named)
	}
}

func TestAWorldWithoutPlantsHasAReport(t *testing.T) {
	config := woodland.FiveTrees()
	config.Plants = 0
	if _, page := reportOn(t, config, Run{Name: "empty"}, 1); !strings.Contains(page, "0 plants at year 1") || strings.Contains(page, ">NaN<") {
		t.Error("the page does not say plainly that there are no plants")
	}
}

func TestAStandThatObeysYodasRuleLiesOnTheGuide(t *testing.T) {
	const hectares, steps = 4, 20_000
	summary := []byte("step,plants,biomass_t_ha\n")
	for step := range steps + 1 {
		density := 5000 - float64(step)/5
		summary = fmt.Appendf(summary, "%d,%g,%g\n", step, density*hectares, density*7e6*math.Pow(density, -1.5)/1000)
	}
	h, err := readHistory(summary, []models.Measure{{Name: "plants"}, {Name: "biomass_t_ha"}})
	if err != nil || h.steps[0] != 0 || h.steps[len(h.steps)-1] != steps {
		t.Fatalf("the history lacks its first or last step: %v", err)
	}
	site := picture.Site{About: models.About{Length: "m"}, Extent: engine.Extent{Width: 100, Height: 100 * hectares}}
	thinning := h.thinning(site)[0]
	if !strings.Contains(thinning.Caption, "slope is -1.50") {
		t.Error(thinning.Caption)
	}
	for _, series := range thinning.Series {
		for _, p := range series.Points {
			if want := 7e6 * math.Pow(p.X, -1.5); math.Abs(p.Y/want-1) > 1e-9 {
				t.Fatalf("%q has %g kg at %g a hectare, want %g", series.Label, p.Y, p.X, want)
			}
		}
	}
}

func TestTheFindingsNameWhatLeadsAndWhatIsLost(t *testing.T) {
	var measures []models.Measure
	for _, species := range []string{"", "oak", "ash", "fern"} {
		measures = append(measures, models.Measure{Name: "plants", Species: species, Count: true}, models.Measure{Name: "area_m2", Species: species})
	}
	h, err := readHistory([]byte("step\n0,99,5,1,1,2,4,96,0\n1,50,20,1,9,2,11,47,0\n2,3,9,1,7,2,2,0,0\n"), measures)
	if err != nil {
		t.Fatal(err)
	}
	got := h.findings(picture.Site{About: models.About{Step: "year", Leading: "area_m2", Species: []string{"oak", "ash", "fern"}}})
	want := "Area went from 5 m² at year 0 to 9 m², after a peak of 20 m² at year 1. " +
		"The leading species by area is oak, with 7 m², ahead of ash with 2 m². At the start, ash led. Nothing is left of fern."
	if strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}

func TestASlopeIsFittedOnlyToWhatCameBeforeAnyEvent(t *testing.T) {
	summary := []byte("step,plants,mean_mass\n")
	for step := range 41 {
		plants, mass := 1000-15*float64(step), math.Pow(1000-15*float64(step), -1.5)
		if step >= 30 {
			plants /= 10
		}
		summary = fmt.Appendf(summary, "%d,%g,%g\n", step, plants, mass)
	}
	h, err := readHistory(summary, []models.Measure{{Name: "plants"}, {Name: "mean_mass"}})
	if err != nil {
		t.Fatal(err)
	}
	site := picture.Site{About: models.About{Step: "year"}, Extent: engine.Extent{Width: 1, Height: 1}}
	for first, want := range map[int]string{30: "to 29, the path's least-squares slope is -1.50", 5: "No slope is fitted"} {
		h.marks = h.eventSteps([]models.Event{{Step: 99}, {Step: first, Every: 4, Until: first + 9}})
		if caption := h.thinning(site)[0].Caption; !strings.Contains(caption, want) || len(h.marks) != 3 {
			t.Errorf("with events at %v: %s", h.marks, caption)
		}
	}
}

// BenchmarkDefaultRun times all that the pictures add to the default run, but for the disk.
func BenchmarkDefaultRun(b *testing.B) {
	model, err := woodland.Default().Open(b.Context(), engine.Hardware{Backend: engine.CPU})
	if err != nil {
		b.Fatal(err)
	}
	defer model.Close()
	run := Run{Name: "woodland", Summary: files.SummaryHeader(model)}
	for range 250 {
		if err := model.Step(b.Context()); err != nil {
			b.Fatal(err)
		}
		run.Summary = files.AppendSummary(run.Summary, model)
	}
	for b.Loop() {
		sight, err := SightOf(model)
		if err != nil {
			b.Fatal(err)
		}
		r, err := New(b.Context(), run, sight)
		if err != nil || r.WriteHTML(io.Discard) != nil {
			b.Fatal("there is no report: ", err)
		}
	}
}
