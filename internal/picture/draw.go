package picture

import (
	"image"
	"math"
)

// bandSamples is about the height of the bands that goroutines draw, which stay in their caches.
const bandSamples = 96

// eye returns a painter whose canvas is the whole view, but holds no samples.
func (s *Stage) eye(v View) *painter {
	n := max(v.Samples, 1)
	p := &painter{cast: s.cast(v), canvas: &canvas{right: v.Width * n, bottom: v.Height * n}, camera: v.camera(n), cut: v.Elevation != Above}
	p.smallestBody = p.affordableBody(v)
	return p
}

// on returns a painter of the same things on another canvas.
func (p *painter) on(c *canvas) *painter {
	return &painter{cast: p.cast, canvas: c, camera: p.camera, cut: p.cut}
}

// Draw returns a view's bare picture, on all cores. [Stage.Figure] adds a legend and a scale.
func (s *Stage) Draw(v View) *image.RGBA {
	n := max(v.Samples, 1)
	picture := image.NewRGBA(image.Rect(0, 0, v.Width, v.Height))
	eye := s.eye(v)
	light := newSun(v, eye)
	pixels := bands[uint8]{values: picture.Pix, rows: v.Height, perBand: max(bandSamples/n, 1), samplesPerRow: n}
	pixels.paint(eye, v.Colour, func(p *painter, colour Colouring) func(int, int) {
		v := v
		v.Colour = colour
		h := newShader(p.on(newCanvas(v.Width*n*max(bandSamples, n))), &v, light)
		return func(top, bottom int) {
			if !h.stillWanted() {
				return
			}
			h.open(0, top*n, v.Width*n, bottom*n)
			h.paintSoil(h.soil)
			if h.paintPlants(); !h.cut {
				h.trim(&h.soil[0])
			}
			h.paintAnimals()
			h.colourSurfaces()
			for y := top; y < bottom; y++ {
				h.shadeRow(picture.Pix[y*picture.Stride:][:4*v.Width], y*n, n)
			}
		}
	})
	return picture
}

// shadeRow averages squares of n by n samples into a row of pixels. Within a pixel, it shades a run of one owner once.
func (h *shader) shadeRow(pixels []uint8, top, n int) {
	share := 1 / float64(n*n)
	for left := 0; len(pixels) >= 4; left, pixels = left+n, pixels[4:] {
		var sum, colour vector
		shaded := int32(math.MinInt32)
		for y := top; y < top+n; y++ {
			for x := left; x < left+n; x++ {
				i := (y-h.top)*h.right + x
				if owner := h.owner[i]; owner != shaded || h.flat {
					colour, shaded = h.shade(owner, vector{float64(x) + 0.5, float64(y) + 0.5, float64(h.depth[i])}), owner
				}
				sum = sum.plus(colour)
			}
		}
		pixels[0], pixels[1], pixels[2], pixels[3] = encode(sum.x*share), encode(sum.y*share), encode(sum.z*share), 255
	}
}

// Pick returns the index in the scene of the plant that is seen at a pixel, or failing that within a few pixels of it.
func (s *Stage) Pick(v View, across, down float64) (index int, found bool) {
	const slackPixels = 4
	n := max(v.Samples, 1)
	x, y, slack := int(across*float64(n)), int(down*float64(n)), slackPixels*n
	side := 2*slack + 1
	p := s.eye(v).on(newCanvas(side * side))
	if east, north, _ := v.Point(across, down); !p.cut && !p.plot.holds(east, north) {
		return 0, false // the picture is trimmed there
	}
	p.open(x-slack, y-slack, x+slack+1, y+slack+1)
	p.paintPlants()
	nearest := math.MaxInt
	for i, depth := range p.depth {
		if dx, dy := i%side-slack, i/side-slack; depth != farAway && dx*dx+dy*dy < nearest {
			nearest, index, found = dx*dx+dy*dy, int(p.surfaces[p.owner[i]].plant.index), true
		}
	}
	return index, found
}
