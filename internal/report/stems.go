package report

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/stand"
)

// CompetitionMaps draws a panel for each index: the stems as discs in proportion to their diameters, coloured by it.
func CompetitionMaps(name string, stems *stand.Stems, plot stand.Plot, results []stand.Result) *image.RGBA {
	const cover = 0.15
	sizes, measure := stems.DBH, "dbh"
	if sizes == nil {
		sizes, measure = stems.Height, "height"
	}
	site, scene, stemOf := mapOf(stems, plot, false)
	squares, note := 0.0, ""
	for i, stem := range stemOf {
		if scene.Plants[i].Radius = 1; sizes != nil {
			scene.Plants[i].Radius, note = orZero(sizes[stem]), ", as discs in proportion to "+measure
		}
		squares += math.Pow(float64(scene.Plants[i].Radius), 2)
	}
	// Every stem must be seen, and none should fill the plot.
	side := max(site.Extent.Width, site.Extent.Height)
	scale := math.Sqrt(cover * site.Extent.Width * site.Extent.Height / (math.Pi * (squares + 1e-30)))
	widest := float32(1e-30)
	for _, p := range scene.Plants {
		widest = max(widest, p.Radius)
	}
	scale = min(scale, side/30/float64(widest))
	smallest := min(side/250, side/8/math.Sqrt(float64(len(stemOf))))
	for i := range scene.Plants {
		scene.Plants[i].Radius = float32(max(float64(scene.Plants[i].Radius)*scale, smallest))
	}

	stage, width := picture.NewStage(site, scene), mapWidth
	if results = slices.DeleteFunc(slices.Clone(results), func(r stand.Result) bool { return r.Boolean }); len(results) > 1 {
		width = detailWidth
	}
	var panels []*image.RGBA
	for _, result := range results {
		figure := stage.Figure(site.Whole(), site.Overview(width), colouringOf(result, stemOf), nil)
		figure.Title, figure.Note = name+": "+result.Name, chart.Counted(len(stemOf), "stem")+note
		panels = append(panels, figure.Draw())
	}
	return tiled(panels)
}

// LightMap draws the crowns from above, coloured by their light, over the light on the ground.
func LightMap(name string, stems *stand.Stems, plot stand.Plot, lit stand.Illumination) *image.RGBA {
	if plot.Extent == (engine.Extent{}) {
		plot.Extent = lit.Raster.Extent
	}
	site, scene, stemOf := mapOf(stems, plot, true)
	for i, stem := range stemOf {
		scene.Plants[i].Radius, scene.Plants[i].Height = orZero(lit.CrownRadius[stem]), orZero(lit.Height[stem])
	}
	colouring := colouringOf(lit.Results[0], stemOf)
	colouring.Ramp = picture.Ramp{Name: "crown light", High: 1, Colours: picture.Viridis}
	ground := picture.NewGround(models.GroundLight, "", lit.Raster, lit.Ground)
	figure := picture.NewStage(site, scene).Figure(site.Whole(), site.Overview(mapWidth), colouring, ground)
	// The ground has the true shadows.
	figure.View.Shadowless, figure.Title, figure.Note = true, name+": light", chart.Counted(len(stemOf), "stem")
	return figure.Draw()
}

func orZero(size float64) float32 {
	if size > 0 {
		return float32(size)
	}
	return 0
}

// mapOf returns the standing stems as plants without sizes, and the stem that each plant is.
// Their crowns may wrap around a torus. A plot without an extent is the stems' bounds and a margin.
func mapOf(stems *stand.Stems, plot stand.Plot, wrap bool) (site picture.Site, scene *models.Scene, stemOf []int32) {
	left, bottom, right, top := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for i := range stems.Len() {
		if stems.Standing(i) {
			stemOf = append(stemOf, int32(i))
			left, bottom, right, top = min(left, stems.X[i]), min(bottom, stems.Y[i]), max(right, stems.X[i]), max(top, stems.Y[i])
		}
	}
	if stemOf == nil {
		left, bottom, right, top = 0, 0, 0, 0
	}
	site = picture.Site{About: models.About{Length: "m"}, Extent: plot.Extent, Torus: plot.Torus && wrap}
	if margin := max(right-left, top-bottom, 10) / 25; site.Extent == (engine.Extent{}) {
		site.Extent = engine.Extent{Left: left - margin, Bottom: bottom - margin, Width: right - left + 2*margin, Height: top - bottom + 2*margin}
	}
	scene = &models.Scene{Plants: make([]models.Plant, len(stemOf))}
	for i, stem := range stemOf {
		scene.Plants[i] = models.Plant{ID: kernels.NewID(uint64(stem) + 1), X: float32(stems.X[stem] - site.Extent.Left), Y: float32(stems.Y[stem] - site.Extent.Bottom)}
	}
	return site, scene, stemOf
}

// colouringOf takes logarithms where a few high values would leave the rest one colour.
func colouringOf(result stand.Result, stemOf []int32) picture.Colouring {
	const skewed = 8
	value := func(i int) float64 { return float64(result.Values[stemOf[i]]) }
	ramp := picture.Ramp{Name: result.Name, Unit: map[stand.Index]string{stand.BAL: "m²", stand.Overlap: "m²", stand.Nearest: "m"}[stand.Index(result.Name)]}
	colouring, sum, values := picture.NewColouring(nil, ramp, len(stemOf), value), 0.0, 0.0
	for i := range stemOf {
		if value(i) > 0 {
			sum, values = sum+value(i), values+1
		}
	}
	if ramp.Log = colouring.High > skewed*sum/values; ramp.Log {
		return picture.NewColouring(nil, ramp, len(stemOf), value)
	}
	return colouring
}

// tiled sets panels side by side, two to a row.
func tiled(panels []*image.RGBA) *image.RGBA {
	columns, size := min(len(panels), 2), image.Point{}
	for _, panel := range panels {
		size = image.Pt(max(size.X, panel.Rect.Dx()), max(size.Y, panel.Rect.Dy()))
	}
	all := image.NewRGBA(image.Rect(0, 0, columns*size.X, (len(panels)+columns-1)/columns*size.Y))
	draw.Draw(all, all.Rect, image.White, image.Point{}, draw.Src)
	for i, panel := range panels {
		draw.Draw(all, panel.Rect.Add(image.Pt(i%columns*size.X, i/columns*size.Y)), panel, image.Point{}, draw.Src)
	}
	return all
}
