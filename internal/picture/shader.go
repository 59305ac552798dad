package picture

// The shares of sky and sun in full light. Shade is kept bright enough to tell colours apart in it.
const skyLight, sunLight = 0.46, 0.8

// shader colours the samples of a painter's canvas.
type shader struct {
	*painter
	view *View
	sun  *sun
	// up and toSun are directions on the canvas.
	up, toSun vector
	// A point on the canvas lies on the sun's at sunOrigin plus its coordinates times sunAxes.
	sunOrigin vector
	sunAxes   [3]vector
	soil      []face
	// flat says that the plants are discs, whose rims need every sample shaded.
	flat bool
	// species holds the colour of each, and colours that of each surface.
	species, colours []vector
}

func newShader(p *painter, v *View, s *sun) *shader {
	eye := &p.camera
	h := &shader{
		painter: p, view: v, sun: s, up: eye.turn(vector{z: 1}), toSun: eye.turn(s.camera.back),
		sunOrigin: s.camera.project(eye.unproject(vector{})),
		soil:      soilFaces(eye, p.plot, min(soilDepth(p.plot), float64(v.Width)*v.Scale/40)),
		flat:      p.stage.tallest == 0 && p.stage.widest > 0,
	}
	for i := range speciesColours {
		h.species = append(h.species, linear(p.stage.site.SpeciesColour(i)))
	}
	for i, axis := range []vector{eye.right, eye.down, eye.back} {
		h.sunAxes[i] = s.camera.turn(axis).times(s.camera.zoom / eye.zoom)
	}
	return h
}

// colourSurfaces works out each surface's colour in full light.
func (h *shader) colourSurfaces() {
	h.colours = h.colours[:0]
	for i := range h.surfaces {
		s := &h.surfaces[i]
		var colour vector
		switch {
		case s.material == animal:
			colour = linear(animalColour)
		case s.material == animalOutline && s.plant != nil:
			colour = linear(animalColour)
		case s.material == animalOutline:
			colour = paper
		case s.material == wood:
			colour = bark
		case h.view.Colour.Value != nil:
			colour = h.view.Colour.linear(h.view.Colour.Value(int(s.plant.index)))
		case len(h.stage.site.Species) == 1 && s.material == foliage:
			// With no other species to be taken for, neighbours can differ in hue.
			colour = greens.linear(fraction(scramble(s.plant.variety()))).times(float64(s.tone))
		default:
			colour = h.species[int(s.plant.species)%len(h.species)].times(float64(s.tone))
		}
		h.colours = append(h.colours, colour)
	}
}

// shade returns the colour of a sample, which is at a point on the canvas.
func (h *shader) shade(owner int32, p vector) vector {
	switch {
	case owner == ownedByPaper:
		return paper
	case owner == ownedByGround:
		return h.shadeGround(p)
	case owner < 0 && h.camera.sin == 0 && h.view.Ground != nil:
		return h.groundColour(h.camera.unproject(vector{p.x, p.y, 0}))
	case owner == ownedByLitSoil:
		return subsoil
	case owner == ownedByShadedSoil:
		return subsoil.times(0.6)
	}
	s, colour := &h.surfaces[owner], h.colours[owner]
	normal := p.minus(s.centre.widen())
	switch s.material {
	case foliage:
		normal = normal.plus(h.up.times(float64(s.flatness) * normal.dot(h.up))).unit().plus(s.lean.widen())
	case wood:
		axis := s.axis.widen()
		normal = normal.minus(axis.times(normal.dot(axis) / (axis.dot(axis) + 1e-12)))
	case disc:
		radius, squared := float64(s.radius), normal.dot(normal)
		line := min(1.1*h.pixel*h.camera.zoom, radius/5)
		if inner, stem := radius-line, min(1.4*line, radius/8); squared > inner*inner || squared < stem*stem {
			return colour.times(0.25)
		}
		return colour
	default:
		return colour
	}
	return h.lit(colour, p, normal.unit())
}

func (h *shader) lit(colour, p, normal vector) vector {
	const wrap = 0.25 // leaves pass some light on to their far side
	direct, sky := 1.0, 1.0
	if h.sun.depth != nil {
		direct, sky = h.sun.light(h.sunOrigin.plus(h.sunAxes[0].times(p.x)).plus(h.sunAxes[1].times(p.y)).plus(h.sunAxes[2].times(p.z)))
	}
	direct *= sunLight * clamp((normal.dot(h.toSun)+wrap)/(1+wrap), 0, 1)
	sky *= skyLight * (0.7 + 0.3*normal.dot(h.up))
	return vector{colour.x * (1.03*direct + 0.96*sky), colour.y * (direct + sky), colour.z * (0.92*direct + 1.04*sky)}
}

func (h *shader) shadeGround(p vector) vector {
	c := &h.camera
	// The ground passes through this depth.
	p.z = ((p.y-c.middle.y)*c.cos - c.target.z*c.zoom) / c.sin
	switch {
	case h.view.Ground == nil && h.flat:
		return pale
	case h.view.Ground == nil:
		return h.lit(topsoil, p, h.up)
	}
	colour := h.groundColour(c.unproject(p))
	if h.view.Ground.Colours == rock {
		return h.lit(colour, p, h.up)
	}
	// Shadows are faint on a map, so as not to be taken for its values.
	return colour.times(0.7).plus(h.lit(colour, p, h.up).times(0.3))
}

func (h *shader) groundColour(p vector) vector {
	g, world := h.view.Ground, &h.stage.site.Extent
	x, y := p.x+world.Left, p.y+world.Bottom
	if g.Barrier != nil && g.Barrier.at(x, y) > 0 {
		g = g.Barrier
	}
	return g.linear(g.at(x, y))
}
