package picture

import "math"

const (
	// bodyMargin allows for lobes and leaves that stand a little proud of a crown.
	bodyMargin = 1.15
	// These are the radii from which a crown shows its lobes, and their leaves.
	lobeSamples, leafSamples = 7, 26
)

func (p *painter) paintPlant(plant *sprite, foot vector) {
	radius, height := p.radius(plant.radius), float64(plant.height)
	switch {
	case stature(plant.radius, plant.height) >= p.smallestBody:
		p.paintBody(plant, foot)
	case p.stage.headingOf(plant) != (vector{}):
		rank := 1 + float64(plant.species%8)/8 + fraction(plant.variety())/8 // later tables, as of hunters, lie on top
		p.paintDrop(foot, p.stage.headingOf(plant).times(1.1*radius), rank, surface{material: mark, tone: 1, plant: plant})
	case height == 0:
		p.paintDisc(plant, foot, radius)
	default:
		halfLength := max(crownHalfLength(float64(plant.radius), height), min(radius, p.dot))
		centre := p.camera.project(vector{foot.x, foot.y, max(height-halfLength, halfLength)})
		p.paintCrown(plant, centre, radius, halfLength)
		if stem := float64(plant.stem) / 2 * p.camera.zoom; (stem > 0.1 || radius > 3*p.sample) && stem > 0 && p.camera.cos > 0 {
			p.paintWood(plant, p.camera.project(foot), centre, max(stem*1.15, 0.3), max(stem*0.7, 0.3))
		}
	}
}

// headingOf is zero unless the scene's plant is an animal.
func (s *Stage) headingOf(plant *sprite) vector {
	if len(s.scene.Headings) == 0 {
		return vector{}
	}
	heading := s.scene.Headings[plant.index]
	return vector{float64(heading.X), float64(heading.Y), 0}
}

// variety returns random bits that a plant keeps for life.
func (s *sprite) variety() uint32 {
	return scramble(math.Float32bits(s.x) + scramble(math.Float32bits(s.y)))
}

func (s *sprite) tone() float64 { return 0.8 + 0.32*fraction(s.variety()) }

// crownHalfLength gives a tree a crown over about half of its height, and lets a low plant's reach the ground.
func crownHalfLength(radius, height float64) float64 {
	return min(height/2, 0.55*radius+0.16*height, 2.2*radius)
}

// paintDisc lays small discs over large ones, so that all can be seen.
func (p *painter) paintDisc(plant *sprite, foot vector, radius float64) {
	centre := p.camera.project(foot)
	centre.z += 2 - float64(plant.radius)/(p.stage.widest+1e-30)
	if p.spheroid(centre, p.camera.outline(radius, radius*1e-6)) {
		p.surfaces = append(p.surfaces, surface{centre: centre.narrow(), radius: float32(radius * p.camera.zoom), tone: 1, material: disc, plant: plant})
	}
}

func (p *painter) paintWood(plant *sprite, from, to vector, fromRadius, toRadius float64) {
	if p.rod(from, to, fromRadius, toRadius) {
		p.surfaces = append(p.surfaces, surface{centre: from.narrow(), axis: to.minus(from).narrow(), tone: 1, material: wood, plant: plant})
	}
}

func (p *painter) paintFoliage(plant *sprite, centre vector, o outline, flatness float64, lean vector, tone float64) {
	if p.spheroid(centre, o) {
		p.surfaces = append(p.surfaces, surface{centre: centre.narrow(), lean: lean.narrow(), flatness: float32(flatness), tone: float32(tone), plant: plant})
	}
}

// evenly returns directions that spread over a sphere, along Fibonacci's spiral.
func evenly(count int) []vector {
	directions := make([]vector, count)
	for i := range directions {
		z := 1 - (2*float64(i)+1)/float64(count)
		sin, cos := math.Sincos(float64(i) * 2 * math.Pi / (math.Phi * math.Phi))
		directions[i] = vector{cos * math.Sqrt(1-z*z), sin * math.Sqrt(1-z*z), z}
	}
	return directions
}

var lobeDirections, leafDirections = evenly(30), evenly(56)

// jostle moves a direction at random by up to half of an amount along each axis.
func jostle(d vector, bits uint32, amount float64) vector {
	return d.plus(vector{float64(bits&0xff) - 127.5, float64(bits>>8&0xff) - 127.5, float64(bits>>16&0xff) - 127.5}.times(amount / 255))
}

// paintCrown fills a spheroid with lobes, and covers those with leaves, as far as they can be seen. Both are decoration.
func (p *painter) paintCrown(plant *sprite, centre vector, radius, halfLength float64) {
	const coreSize, lobeSize, lobeDistance, hidden = 0.72, 0.33, 0.7, -0.35
	seed, tone, whole := plant.variety(), plant.tone(), p.camera.outline(radius, halfLength)
	flatness := radius*radius/(halfLength*halfLength) - 1
	if radius < lobeSamples*p.sample {
		p.paintFoliage(plant, centre, whole.times(p.plumpness), flatness, vector{}, tone)
		return
	}
	if !p.shows(whole.times(bodyMargin).around(centre)) {
		return
	}
	lobeRadius, lobeHalfLength := radius*lobeSize, min(radius, halfLength)*lobeSize
	lobe, lobeFlatness := p.camera.outline(lobeRadius, lobeHalfLength), max(flatness, 0)
	stretch := vector{radius * lobeDistance, radius * lobeDistance, halfLength - lobeHalfLength*1.1}.times(p.camera.zoom)
	p.paintFoliage(plant, centre, p.camera.outline(radius*coreSize, max(halfLength*coreSize, halfLength-1.3*lobeRadius)), flatness, vector{}, tone*0.7)
	sin, cos := math.Sincos(float64(seed & 0xff))
	for _, d := range lobeDirections {
		seed = scramble(seed + 1)
		d = jostle(vector{d.x*cos - d.y*sin, d.x*sin + d.y*cos, d.z}, seed, 0.3).unit()
		lean := p.camera.turn(d)
		if lean.z < hidden {
			continue
		}
		size := 0.75 + 0.45*fraction(seed)
		at := centre.plus(p.camera.turn(vector{d.x * stretch.x, d.y * stretch.y, d.z * stretch.z}))
		lobeTone := tone * (0.72 + 0.2*d.z + 0.16*lean.z) // a dark edge parts a crown from its neighbours
		if radius < leafSamples*p.sample {
			p.paintFoliage(plant, at, lobe.times(size*p.plumpness), lobeFlatness, lean, lobeTone)
		} else if p.shows(lobe.times(size * 1.4).around(at)) {
			p.paintFoliage(plant, at, lobe.times(size*0.8), lobeFlatness, lean, lobeTone*0.8)
			p.paintLeaves(plant, at, lobeRadius*size, lobeHalfLength*size, lean, lobeTone, seed)
		}
	}
}

func (p *painter) paintLeaves(plant *sprite, centre vector, radius, halfLength float64, lean vector, tone float64, seed uint32) {
	const leafSize, leafFlatness, hidden = 0.2, 3, -0.4
	leaf := p.camera.outline(radius*leafSize, radius*leafSize/2)
	for _, d := range leafDirections {
		seed = scramble(seed + 2)
		d = jostle(d, seed, 0.42).unit()
		if d.dot(p.camera.back) < hidden {
			continue
		}
		at := centre.plus(p.camera.turn(vector{d.x * radius, d.y * radius, d.z * halfLength}).times(0.92 * p.camera.zoom))
		p.paintFoliage(plant, at, leaf, leafFlatness, lean.plus(p.camera.turn(d)), tone*(0.85+0.35*fraction(seed)))
	}
}
