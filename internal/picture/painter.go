package picture

import (
	"math"

	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/models"
)

// cast says which plants a view shows, and in what detail.
type cast struct {
	stage *Stage
	// plot is the ground that is shown.
	plot Rect
	// A stem is in the belt if it lies no further than halfDepth ahead of middle or behind it.
	middle, ahead vector
	halfDepth     float64
	leafless      bool
	ceiling       float32
	// pixel is the length that one spans in the eye's picture, and sample that of one on the canvas.
	pixel, sample float64
	// plumpness scales the shapes that stand in for finer ones. The sun's are lean, so as not to shade what the eye sees in them.
	plumpness float64
	// Plants of a lower prominence are left out. The rest are drawn with a radius of at least speck,
	// and those of a sparse world are enlarged up to dot.
	prominence float32
	speck, dot float64
	// smallestBody is the stature from which a plant shows its body, if it has one.
	smallestBody float64
	// laps holds the offsets at which the world is drawn: on a torus from above, crowns and shadows cross the edges.
	laps      []vector
	abandoned <-chan struct{}
}

const speckSamples, dotPixels = 0.6, 1.6

func (s *Stage) cast(v View) *cast {
	eye := v.camera(max(v.Samples, 1))
	c := &cast{
		stage: s, plot: s.site.Whole(), middle: eye.target, ahead: eye.ahead, halfDepth: math.Inf(1), ceiling: math.MaxFloat32,
		leafless: v.Leafless, pixel: v.Scale, plumpness: 1, dot: dotPixels * v.Scale, laps: []vector{{}}, abandoned: v.Abandoned,
	}
	c.resolve(1 / eye.zoom)
	if v.Plot != (Rect{}) {
		c.plot = c.plot.within(v.Plot)
	}
	if v.Depth > 0 {
		c.halfDepth = v.Depth / 2
	}
	if v.Below > 0 {
		c.ceiling = float32(v.Below)
	}
	if w, h := s.site.Extent.Width, s.site.Extent.Height; s.site.Torus && v.Elevation == Above {
		c.laps = []vector{{}, {-w, 0, 0}, {w, 0, 0}, {0, -h, 0}, {0, h, 0}, {-w, -h, 0}, {w, -h, 0}, {-w, h, 0}, {w, h, 0}}
	}
	return c
}

// resolve sets the detail to what samples at some spacing can show.
func (c *cast) resolve(spacing float64) {
	c.sample, c.speck = spacing, min(speckSamples*spacing, c.dot)
	c.prominence = float32(c.speck / c.stage.sparseness)
}

// radius returns the radius at which a crown is drawn.
func (c *cast) radius(actual float32) float64 {
	r := float64(actual)
	if r >= c.dot {
		return r
	}
	return clamp(r*c.stage.sparseness, c.speck, c.dot)
}

// painter draws a cast on a canvas.
type painter struct {
	*cast
	*canvas
	camera camera
	// cut says that only the stems in the plot are drawn. From above all are, and the picture is trimmed to the plot.
	cut   bool
	parts []models.Part
}

// reaches reports whether a node's plants, moved by a lap, may appear on the canvas.
func (p *painter) reaches(n *node, lap vector) bool {
	if n.prominence < p.prominence {
		return false
	}
	stems := Rect{float64(n.left) + lap.x, float64(n.bottom) + lap.y, float64(n.right) + lap.x, float64(n.top) + lap.y}
	if overlap := stems.within(p.plot); p.cut && (overlap.Left > overlap.Right || overlap.Bottom > overlap.Top) {
		return false
	}
	b := boxOver(stems, 0, float64(n.height))
	if math.Abs(b.centre.minus(p.middle).dot(p.ahead))-b.reach(p.ahead) > p.halfDepth {
		return false
	}
	r := p.overhang(n.radius) + p.dot // more than any of its plants has, however it is rounded
	b.half = b.half.plus(vector{r, r, r})
	return p.touches(p.camera.bounds(b))
}

// overhang bounds how far a plant is drawn from its stem.
func (p *painter) overhang(radius float32) float64 { return p.radius(radius)*bodyMargin + p.dot }

// nears is like reaches for one plant.
func (p *painter) nears(plant *sprite, foot vector) bool {
	c, reach := &p.camera, p.overhang(max(plant.radius, plant.stem))*p.camera.zoom
	east, north := foot.x-c.target.x, foot.y-c.target.y
	x, y := (east*c.right.x+north*c.right.y)*c.zoom+c.middle.x, (east*c.down.x+north*c.down.y-c.target.z*c.down.z)*c.zoom+c.middle.y
	// A body fills a box, which a turned camera sees wider.
	across, down := reach*(math.Abs(c.right.x)+math.Abs(c.right.y)), reach*(math.Abs(c.down.x)+math.Abs(c.down.y)+c.cos)
	return y+down >= float64(p.top) && y-down-float64(plant.height)*c.cos*c.zoom <= float64(p.bottom) && x+across >= float64(p.left) && x-across <= float64(p.right)
}

// visit calls a function for each plant of the cast that may appear on the canvas. Which those are does not depend on the stage's other plants.
func (p *painter) visit(wanted func(*node) bool, do func(plant *sprite, foot vector)) {
	for _, lap := range p.laps {
		p.stage.walk(func(n *node) bool { return wanted(n) && p.reaches(n, lap) }, func(sprites []sprite) {
			for i := range sprites {
				plant := &sprites[i]
				if plant.prominence < p.prominence || plant.height > p.ceiling {
					continue
				}
				foot := vector{float64(plant.x) + lap.x, float64(plant.y) + lap.y, 0}
				if math.Abs(foot.minus(p.middle).dot(p.ahead)) <= p.halfDepth && (!p.cut || p.plot.holds(foot.x, foot.y)) && p.nears(plant, foot) {
					do(plant, foot)
				}
			}
		})
	}
}

func (p *painter) paintPlants() { p.visit(func(*node) bool { return p.stillWanted() }, p.paintPlant) }

func (c *cast) stillWanted() bool {
	select {
	case <-c.abandoned:
		return false
	default:
		return true
	}
}

// tallestInView returns a height that nothing on the canvas exceeds.
func (p *painter) tallestInView() float64 {
	tallest := float32(0)
	p.visit(func(n *node) bool { return n.height > tallest }, func(plant *sprite, _ vector) { tallest = max(tallest, plant.height) })
	return ranks.Merged(p.stage.team(), float64(tallest), math.Max)
}

// visitAnimals calls a function for each that may appear on the canvas, with the length of its mark.
func (p *painter) visitAnimals(do func(a models.Animal, foot vector, length float64)) {
	const longestPixels = 6
	world := p.stage.site.Extent
	spacing := math.Sqrt(world.Width * world.Height / float64(p.stage.animalCount))
	length := clamp(spacing/6, 1.2*p.pixel, longestPixels*p.pixel)
	size := length * p.camera.zoom
	for _, a := range p.stage.animals {
		foot := vector{float64(a.X), float64(a.Y), 0}
		centre := p.camera.project(foot)
		if p.touches(box{centre, vector{2 * size, 2 * size, 0}}) && p.plot.holds(foot.x, foot.y) && math.Abs(foot.minus(p.middle).dot(p.ahead)) <= p.halfDepth {
			do(a, foot, length)
		}
	}
}

// paintAnimals marks each with a drop that points where it is heading, in front of everything else.
func (p *painter) paintAnimals() {
	p.visitAnimals(func(a models.Animal, foot vector, length float64) {
		p.paintDrop(foot, vector{float64(a.Heading.X), float64(a.Heading.Y), 0}.times(length), 1, surface{material: animal})
	})
}

// paintDrop draws an animal, with its nose at an offset from its foot, in front of all plants and of animals of a lower rank. Ranks are from 1 to 2.
func (p *painter) paintDrop(foot, ahead vector, rank float64, body surface) {
	const inFront = 1e6
	centre, heading, size := p.camera.project(foot), p.camera.turn(ahead).times(p.camera.zoom), math.Sqrt(ahead.dot(ahead))*p.camera.zoom
	for layer, s := range []surface{{material: animalOutline, plant: body.plant}, body} {
		tail, nose, rim := centre.minus(heading.times(0.4)), centre.plus(heading), min(size*0.22, 1.4*p.pixel*p.camera.zoom)*float64(1-layer)
		tail.z = inFront*rank + float64(layer)*(size+2)
		if nose.z = tail.z; p.rod(tail, nose, 0.5*size+rim, rim) {
			p.surfaces = append(p.surfaces, s)
		}
	}
}
