package viewer

import (
	"context"
	"fmt"
	"image/color"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/models"
)

// status is the run as it was after a step or a command. It never changes, so tabs read it without a turn at the model.
type status struct {
	Version int `json:"version"`
	// Run changes when the model is restarted or moved.
	Run        int  `json:"run"`
	Step       int  `json:"step"`
	LastStep   int  `json:"lastStep"`
	Population int  `json:"population"`
	Playing    bool `json:"playing"`
	// Stuck says why there can be no more steps, and Failed that this is an error.
	Stuck  string  `json:"stuck"`
	Failed bool    `json:"failed"`
	Pace   float64 `json:"pace"`
	// Digest is left empty while playing, since it reads every row.
	Digest  string         `json:"digest"`
	Backend engine.Backend `json:"backend"`
	Device  string         `json:"device"`
	Passes  passes         `json:"passes"`
	Changes []event        `json:"changes"`
	// Changed says that the scenario is no longer the original.
	Changed bool `json:"changed"`

	history history
	// outdated is closed when there is a newer status.
	outdated chan struct{}
}

func (s *Session) publish() {
	world := s.model.Engine()
	next := &status{
		Version: 1, Run: s.run, Step: s.steps(), LastStep: s.scenario.Steps, Population: s.model.Population(),
		Playing: s.playing, Failed: s.failure != nil, Backend: world.Choice().Backend, Device: world.Choice().String(),
		Passes: s.passes, Changes: s.events, Changed: s.scenario != s.original, history: s.history, outdated: make(chan struct{}),
	}
	if s.pace.interval > 0 {
		next.Pace = float64(time.Second) / float64(s.pace.interval)
	}
	if err := s.stuck(); err != nil {
		next.Stuck = err.Error()
	}
	if !s.playing {
		next.Digest = s.digest()
	}
	if last := s.status.Load(); last != nil {
		next.Version = last.Version + 1
		defer close(last.outdated)
	}
	s.status.Store(next)
}

// digest is empty once a step has failed, which may have been left half done.
func (s *Session) digest() string {
	if s.failure != nil {
		return ""
	}
	digest, _ := s.model.Engine().Digest() // if a GPU is lost, the next step says so
	return digest
}

// statusAfter waits for a status other than a version, or for the context to end, and returns the latest.
func (s *Session) statusAfter(ctx context.Context, version int) *status {
	if last := s.status.Load(); last.Version == version {
		select {
		case <-last.outdated:
		case <-ctx.Done():
		}
	}
	return s.status.Load()
}

// about is what stays the same throughout a session.
type about struct {
	Name    string   `json:"name"`
	Step    string   `json:"step"`
	Length  string   `json:"length"`
	Caveat  string   `json:"caveat"`
	Width   float64  `json:"width"`
	Height  float64  `json:"height"`
	Flat    bool     `json:"flat"`
	Torus   bool     `json:"torus"`
	Species []swatch `json:"species"`
	// Noun is the plural of what the population counts. Ground is the map to show first, if any.
	Noun       string         `json:"noun"`
	Ground     string         `json:"ground"`
	Colourings []string       `json:"colourings"`
	Maps       []string       `json:"maps"`
	Measures   []string       `json:"measures"`
	Offers     []models.Offer `json:"offers"`
}

func (s *Session) describe(name string) about {
	site := picture.SiteOf(s.model)
	a := about{
		Name: name, Step: site.Step, Length: site.Length, Caveat: site.Caveat, Width: site.Extent.Width, Height: site.Extent.Height,
		Flat: site.Flat, Torus: site.Torus, Maps: []string{}, Measures: s.history.names(site.Leading), Offers: s.offers(),
		Noun: site.Noun(0), Ground: site.Ground, Colourings: site.Colourings(), Species: []swatch{},
	}
	for i, species := range site.Species {
		a.Species = append(a.Species, swatch{species, css(site.SpeciesColour(i))})
	}
	for _, m := range s.model.Maps() {
		a.Maps = append(a.Maps, m.Name)
	}
	return a
}

type swatch struct {
	Label  string `json:"label"`
	Colour string `json:"colour"`
}

func css(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
