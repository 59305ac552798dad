// Package report shows a run of any model, as a map and as one self-contained page, and maps the results for a mapped stand.
package report

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"html/template"
	"image"
	"image/jpeg"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/models"
)

//go:embed report.html
var source string

var page = chart.Page(source)

// The widths of images, in pixels.
const (
	mapWidth    = 1400
	detailWidth = 1000
	fieldWidth  = 580
)

// Run is what a report tells of. Nothing in it depends on the hardware, so neither does the page.
type Run struct {
	// Name is the scenario's, and Scenario its text.
	Name, Scenario  string
	Digest, Version string
	// StemMap is the file of first plants, if any.
	StemMap string
	// Summary is summary.csv.
	Summary []byte
}

// Sight is a copy of what a report needs of a model, which can be closed to make room for drawing.
type Sight struct {
	measures         []models.Measure
	site             picture.Site
	scene            models.Scene
	grounds          picture.Grounds
	events           []models.Event
	step, population int
}

// SightOf copies a model at its present step.
func SightOf(model models.Model) (_ *Sight, err error) {
	s := &Sight{measures: model.Summary(), site: picture.SiteOf(model), step: model.Engine().Steps(), population: model.Population()}
	if changeable, ok := model.(models.Changeable); ok {
		s.events = changeable.Events()
		slices.SortStableFunc(s.events, func(a, b models.Event) int { return cmp.Compare(a.Step, b.Step) })
	}
	if s.grounds, err = picture.GroundsOf(model); err != nil {
		return nil, err
	}
	err = model.Sketch(&s.scene)
	s.scene = s.scene.Over(model.Engine().Ranks())
	return s, err
}

// Report is a run's pictures, charts and facts.
type Report struct {
	Run
	// MapPNG shows the whole world.
	MapPNG []byte

	Site              picture.Site
	Step, Plants      float64
	Noun              string
	Pictures, Fields  []*Picture
	History, Thinning []chart.Chart
	Sizes, Light      []chart.Chart
	Census            census
	Findings          []string
	// Events are those that have happened.
	Events []models.Event
	// SpeciesLeftOut counts those that the charts have no colour for.
	SpeciesLeftOut int

	// aside does the work that takes only one core, such as compressing a picture, while all draw the next.
	aside errgroup.Group
	leads bool
}

// Picture is an image in the page.
type Picture struct {
	Title, Caption string
	Image          template.URL
}

// New draws a report. If the model was spread over ranks, all call, and only the leader's has pictures.
func New(ctx context.Context, run Run, sight *Sight) (*Report, error) {
	subject := &picture.Subject{Stage: picture.NewStage(sight.site, &sight.scene), Name: run.Name, Step: sight.step}
	history, err := readHistory(run.Summary, sight.measures)
	if err != nil {
		return nil, err
	}
	history.marks = history.eventSteps(sight.events)
	site, species := subject.Site(), subject.LeadingSpecies()
	r := &Report{
		Run: run, Site: site, Step: float64(subject.Step), Plants: float64(sight.population), SpeciesLeftOut: len(site.Species) - len(species),
		History: history.charts(site, species), Thinning: history.thinning(site), Census: censusOf(sight.measures, site.Leading), Findings: history.findings(site),
		Events: slices.DeleteFunc(sight.events, func(e models.Event) bool { return history.eventSteps([]models.Event{e}) == nil }),
	}
	if r.Noun = site.Noun(sight.population); site.About.Colourings != nil {
		r.Sizes, r.Thinning = columns(subject.Scene(), site, species), nil
	} else {
		r.Sizes, r.Light = sizes(subject.Scene(), site, species), []chart.Chart{plantLight(subject.Scene(), site, species)}
	}
	r.leads = sight.scene.Ranks.Leads()
	err = r.drawPlants(ctx, subject, sight.grounds.Landscape())
	if err == nil {
		err = r.drawFields(sight.grounds)
	}
	if err := cmp.Or(err, r.aside.Wait()); err != nil {
		return nil, err
	}
	return r, nil
}

// WriteHTML writes the page.
func (r *Report) WriteHTML(w io.Writer) error { return page.Execute(w, r) }

// widths returns those of the map and of the closer looks, in pixels. A picture costs by the pixel, and few plants need few.
func (r *Report) widths() (whole, near int) {
	switch {
	case r.Plants >= 5000:
		return mapWidth, detailWidth
	case r.Plants >= 1000 || r.Site.Flat:
		return detailWidth, detailWidth
	}
	return 640, fieldWidth
}

func (r *Report) drawPlants(ctx context.Context, subject *picture.Subject, landscape *picture.Ground) error {
	draw := func(title, caption string, shot picture.Shot) (_ *image.RGBA, err error) {
		if subject.Ground, err = landscape.Within(shot.Place); err != nil {
			return nil, err
		}
		figure, err := subject.Figure(shot)
		if err != nil {
			return nil, err
		}
		drawn, err := figure.DrawWhile(ctx)
		if err != nil {
			return nil, err
		}
		r.Pictures = append(r.Pictures, r.embed(title, caption, drawn))
		return drawn, nil
	}
	whole, near := r.widths()
	overview, err := draw("The whole world", "", r.Site.Overview(whole))
	if err != nil {
		return err
	}
	r.setAside(func() error {
		var file bytes.Buffer
		err := picture.WritePNG(&file, overview)
		r.MapPNG = file.Bytes()
		return err
	})
	place, closer := subject.CloseUp()
	where := "Around (" + chart.Rounded(place.Left+place.Width/2, 3) + ", " + chart.Rounded(place.Bottom+place.Height/2, 3) + ")."
	detail := r.Site.Overview(near)
	detail.Place = place
	switch {
	case !r.Site.Flat && subject.Tallest() > 0:
		if !closer {
			where = ""
		}
		if _, err = draw("From the south-west", where, picture.Shot{Elevation: picture.Oblique, Turn: picture.ObliqueTurn, Place: place, Width: near}); err == nil {
			_, err = draw("From the south", where, picture.Shot{Elevation: picture.Side, Place: place, Width: near})
		}
	case closer && (r.Site.Population == "" || r.Plants >= 20_000): // fewer marks can be told apart as they are
		_, err = draw("A closer look", where, detail)
	}
	return err
}

// drawFields maps each field that is not the same everywhere, and always the ground light.
func (r *Report) drawFields(grounds picture.Grounds) error {
	bare := picture.NewStage(r.Site, &models.Scene{})
	for _, ground := range grounds {
		if ground.Name != models.GroundLight && (r.Site.Flat || !ground.Varies) {
			continue
		}
		shown, err := ground.Within(engine.Extent{})
		if err != nil {
			return err
		}
		if ground.Name == models.GroundLight {
			r.Light = append(r.Light, groundLight(ground, shown, r.Site))
		}
		if r.Site.Flat || !r.leads {
			continue
		}
		if shown.Colours == picture.Earth {
			shown.Colours = picture.Viridis
		}
		drawn := bare.Figure(r.Site.Whole(), r.Site.Overview(fieldWidth), picture.Colouring{}, shown).Draw()
		r.Fields = append(r.Fields, r.embed(chart.Capitalised(ground.Title()), "", drawn))
	}
	return nil
}

func (r *Report) setAside(work func() error) {
	if r.leads {
		r.aside.Go(work)
	}
}

// embed returns a picture that has its Image once the work aside is done.
func (r *Report) embed(title, caption string, drawn image.Image) *Picture {
	p := &Picture{Title: title, Caption: caption}
	r.setAside(func() error {
		var file bytes.Buffer
		err := jpeg.Encode(&file, drawn, &jpeg.Options{Quality: 88})
		p.Image = chart.DataURL("image/jpeg", file.Bytes())
		return err
	})
	return p
}
