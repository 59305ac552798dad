package picture

import "math"

// sun lights a view from its upper left, and knows how high the first thing is that each of its rays meets.
type sun struct {
	camera        camera
	width, height int
	// depth is nil if shadows are too short to see.
	depth []float32
	// fade is the distance along a ray, in its samples, over which shade deepens.
	fade float64
}

func newSun(v View, eye *painter) *sun {
	const shortestPixels = 2
	// A map is lit steeply from the top of the page, and a landscape over the shoulder.
	steepness := v.Elevation / Above
	maplike := steepness * steepness * steepness
	s := &sun{camera: newCamera(eye.camera.target, v.Turn+62+73*maplike, 46+12*maplike, 1)}
	tallest := eye.tallestInView()
	if tallest < shortestPixels*v.Scale || v.Shadowless {
		return s
	}
	low, high := s.frame(v, eye, tallest)
	size := high.minus(low)
	if !(size.x > 0 && size.y > 0) {
		return s
	}
	raysPerPixel := 0.3 + 0.35*float64(max(v.Samples, 1))
	mostRays := 2.5 * raysPerPixel * raysPerPixel * float64(v.Width*v.Height)
	s.camera.zoom = min(raysPerPixel/v.Scale, math.Sqrt(mostRays/(size.x*size.y)), mostRays/max(size.x, size.y))
	s.camera.middle = vector{1 - low.x*s.camera.zoom, 1 - low.y*s.camera.zoom, 0}
	s.width, s.height = int(size.x*s.camera.zoom)+3, int(size.y*s.camera.zoom)+3
	s.depth, s.fade = make([]float32, s.width*s.height), eye.stage.tallest/2*s.camera.zoom
	coarse := *eye.cast
	coarse.resolve(max(1/s.camera.zoom, eye.sample))
	coarse.plumpness = 0.86
	whole := &painter{cast: &coarse, canvas: &canvas{right: s.width}, camera: s.camera, cut: eye.cut}
	rays := bands[float32]{values: s.depth, rows: s.height, perBand: bandSamples, samplesPerRow: 1, everyRankNeeds: true}
	rays.paint(whole, Colouring{}, func(whole *painter, _ Colouring) func(int, int) {
		p := whole.on(&canvas{})
		return func(top, bottom int) {
			p.depth = s.depth[top*s.width : bottom*s.width]
			p.open(0, top, s.width, bottom)
			p.paintPlants()
		}
	})
	return s
}

// frame returns the corners of what the sun must see: all that the eye sees of the plot, up to a height.
func (s *sun) frame(v View, eye *painter, tallest float64) (low, high vector) {
	c, plot := &eye.camera, boxOver(eye.plot, 0, tallest)
	overhang := eye.stage.widest * bodyMargin
	plot.half = plot.half.plus(vector{overhang, overhang, 0})
	halfWidth, halfHeight := float64(v.Width)/2*v.Scale, float64(v.Height)/2*v.Scale

	offset, halfDepth := plot.centre.minus(c.target).dot(c.ahead), eye.halfDepth+overhang+tallest
	near, far := max(offset-plot.reach(c.ahead), -halfDepth), min(offset+plot.reach(c.ahead), halfDepth)
	if c.sin > 0 {
		near, far = max(near, (-halfHeight-(tallest-v.Z)*c.cos)/c.sin), min(far, (halfHeight+v.Z*c.cos)/c.sin)
	}
	centre := c.target.plus(c.ahead.times((near + far) / 2))
	centre.z = tallest / 2
	reach := func(d vector) float64 {
		return box{half: vector{halfWidth, (far - near) / 2, tallest / 2}}.reach(vector{d.dot(c.right), d.dot(c.ahead), d.z})
	}
	a, b := box{s.camera.project(centre), vector{reach(s.camera.right), reach(s.camera.down), 0}}, s.camera.bounds(plot)
	return vector{max(a.centre.x-a.half.x, b.centre.x-b.half.x), max(a.centre.y-a.half.y, b.centre.y-b.half.y), 0},
		vector{min(a.centre.x+a.half.x, b.centre.x+b.half.x), min(a.centre.y+a.half.y, b.centre.y+b.half.y), 0}
}

// light returns the fractions of the sun and of the sky that reach a point, which is on the sun's canvas.
func (s *sun) light(p vector) (direct, sky float64) {
	// A surface must not shade itself where it slopes between two rays.
	const bias, deepestShade = 1.6, 0.6
	x, y := p.x-0.5, p.y-0.5
	if !(x >= 0 && y >= 0 && x < float64(s.width-1) && y < float64(s.height-1)) {
		return 1, 1
	}
	column, row, z := int(x), int(y), float32(p.z+bias)
	east, south := x-float64(column), y-float64(row)
	under := 0.0
	weigh := func(depth float32, weight float64) {
		if depth <= z {
			direct += weight
		} else {
			under += weight * float64(depth-z)
		}
	}
	i := row*s.width + column
	weigh(s.depth[i], (1-east)*(1-south))
	weigh(s.depth[i+1], east*(1-south))
	weigh(s.depth[i+s.width], (1-east)*south)
	weigh(s.depth[i+s.width+1], east*south)
	return direct, 1 - deepestShade*under/(under+s.fade)
}
