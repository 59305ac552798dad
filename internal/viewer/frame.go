package viewer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"mime/multipart"
	"slices"
	"time"

	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/models"
)

// caption goes with a frame's picture.
type caption struct {
	Step int `json:"step"`
	// Seconds is the time that drawing took, by which the page chooses the detail of its drafts.
	Seconds  float64  `json:"seconds"`
	Tallest  float64  `json:"tallest"`
	Swatches []swatch `json:"swatches"`
	Ramps    []ramp   `json:"ramps"`
	// Bar is a round length for the scale, and BarLabel says it.
	Bar      float64 `json:"bar"`
	BarLabel string  `json:"barLabel"`
	// Hint says why the picture shows little or nothing, if so.
	Hint string `json:"hint"`
	// Plant is the picked one, if it lives.
	Plant *plant `json:"plant"`
	// Divisions names those that there are, and Segments has the edges of the one that was asked for.
	Divisions []string `json:"divisions"`
	Segments  []stroke `json:"segments"`
	Photons   []stroke `json:"photons"`
}

// stroke is a line from one point to another, each east, north and up.
type stroke [2][3]float32

type ramp struct {
	Title   string   `json:"title"`
	Low     number   `json:"low"`
	High    number   `json:"high"`
	Log     bool     `json:"log"`
	Colours []string `json:"colours"`
}

// frame is a form with the parts caption and picture, which a browser takes apart by itself.
type frame struct {
	contentType string
	body        bytes.Buffer
}

// shoot also encodes the frame within its look, so that this counts towards the time. It gives up if the context ends.
func (s *Session) shoot(ctx context.Context, q shot) (f *frame, err error) {
	var e *exposure
	err = s.look(ctx, func() (err error) {
		e, err = s.expose(q)
		return err
	}, func() (err error) {
		f, err = e.develop(ctx, q.Lossless)
		return err
	})
	return f, err
}

// exposure is all that a frame needs, and holds nothing of the model.
type exposure struct {
	stage   *picture.Stage
	view    picture.View
	caption caption
}

func (e *exposure) develop(ctx context.Context, lossless bool) (*frame, error) {
	began := time.Now()
	e.view.Abandoned = ctx.Done()
	drawn := e.stage.Draw(e.view)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	e.caption.Seconds = time.Since(began).Seconds()
	return encode(e.caption, drawn, lossless)
}

func (s *Session) expose(q shot) (*exposure, error) {
	if err := s.sketch(); err != nil {
		return nil, err
	}
	stage, view, err := s.frameUp(q)
	if err != nil {
		return nil, err
	}
	if view.Colour, err = remember(s.copied.colourings, q.Colour, s.copied.stage.Colouring); err != nil {
		return nil, err
	}
	if view.Ground, err = s.ground(q.Map); err != nil {
		return nil, err
	}
	c := captionOf(stage, view)
	c.Step, c.Tallest, c.Hint = s.copied.step, s.copied.stage.Tallest(), hintFor(q, s.copied.stage, view)
	for _, division := range s.copied.divisions {
		if c.Divisions = append(c.Divisions, nameOf(division)); nameOf(division) == q.Division {
			c.Segments = segmentsIn(view, stage.Site(), division)
		}
	}
	if q.Photons {
		c.Photons = photonsIn(view, stage, s.photonRow())
	}
	if q.Picked != nil {
		if c.Plant, err = remember(s.copied.plants, *q.Picked, s.plant); err != nil {
			return nil, err
		}
	}
	return &exposure{stage, view, c}, nil
}

func hintFor(q shot, stage *picture.Stage, view picture.View) string {
	site, plants := stage.Site(), stage.Scene().Plants
	isLow := func(p models.Plant) bool { return float64(p.Height) <= view.Below }
	switch {
	case q.Plants == "none" && q.Map == "" && len(stage.Scene().Animals) == 0:
		return fmt.Sprintf("No %s are shown, and no field is chosen.", site.Noun(0))
	case q.Plants == "none" || len(site.Species) == 0:
		return ""
	case len(plants) == 0:
		return fmt.Sprintf("There are no %s at this step.", site.Noun(0))
	case stage.Tallest() == 0 && q.Elevation == picture.Side:
		return fmt.Sprintf("These %s have no height, so they show best from above.", site.Noun(0))
	case view.Below > 0 && !slices.ContainsFunc(plants, isLow):
		return "There is no understorey: all are over a quarter of the tallest one's height."
	case q.Map == models.GroundLight && q.Plants == "all" && !site.Flat:
		return "Crowns hide the ground. To see all of its light, choose no plants."
	}
	return ""
}

func captionOf(stage *picture.Stage, view picture.View) (c caption) {
	const stops = 8
	legend := stage.Legend(view)
	for _, s := range legend.Swatches {
		c.Swatches = append(c.Swatches, swatch{s.Label, css(s.Colour)})
	}
	for _, r := range legend.Ramps {
		shown := ramp{Title: r.Title(), Low: number(r.Low), High: number(r.High), Log: r.Log}
		for i := range stops + 1 {
			shown.Colours = append(shown.Colours, css(r.Colours.At(float64(i)/stops)))
		}
		c.Ramps = append(c.Ramps, shown)
	}
	pixels, label := stage.ScaleBar(view, float64(view.Width)/6)
	c.Bar, c.BarLabel = pixels*view.Scale, label
	return c
}

func encode(c caption, drawn image.Image, lossless bool) (*frame, error) {
	text, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	f := new(frame)
	form := multipart.NewWriter(&f.body)
	f.contentType = form.FormDataContentType()
	if err := form.WriteField("caption", string(text)); err != nil {
		return nil, err
	}
	part, err := form.CreateFormFile("picture", "picture")
	if err != nil {
		return nil, err
	}
	if lossless {
		err = picture.WritePNG(part, drawn)
	} else {
		err = jpeg.Encode(part, drawn, &jpeg.Options{Quality: 88})
	}
	if err != nil {
		return nil, err
	}
	return f, form.Close()
}
