package picture

import (
	"image/color"
	"math"
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// speciesColours stay apart without any one of the eye's three kinds of cone.
var speciesColours = []color.RGBA{
	rgb(0xbfd98a), rgb(0x446674), rgb(0xd1a01a), rgb(0xad4512), rgb(0x3c9b69), rgb(0x60324d),
	rgb(0x3e3598), rgb(0x86d4df), rgb(0xb09df4), rgb(0x8a5cc7), rgb(0xf75cab), rgb(0x20380d),
}

// brightestFirst is their order over a map, on which the dull ones are lost.
var brightestFirst = []int{0, 3, 7, 2, 10, 6, 4, 8, 9, 5, 1, 11}

// SpeciesColour returns the colour of the species with an index. Colours repeat after twelve.
func (s Site) SpeciesColour(species int) color.RGBA {
	if len(s.Species) == 1 {
		return greens.At(0.5)
	}
	if s.Ground != "" {
		return speciesColours[brightestFirst[species%len(speciesColours)]]
	}
	return speciesColours[species%len(speciesColours)]
}

// animalColour is that of the animals' marks.
var animalColour = rgb(0x111111)

// Gradient is a row of evenly spaced colours, which rise steadily in lightness.
type Gradient struct{ steps [256]vector }

func newGradient(stops ...uint32) *Gradient {
	g := new(Gradient)
	for i := range g.steps {
		position := float64(i) / float64(len(g.steps)) * float64(len(stops)-1)
		a, b, t := rgb(stops[int(position)]), rgb(stops[int(position)+1]), position-math.Floor(position)
		mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + t*(float64(b)-float64(a)))) }
		g.steps[i] = linear(color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255})
	}
	return g
}

// At returns the colour at a fraction of the way along.
func (g *Gradient) At(fraction float64) color.RGBA {
	c := g.linear(fraction)
	return color.RGBA{encode(c.x), encode(c.y), encode(c.z), 255}
}

func (g *Gradient) linear(fraction float64) vector {
	if math.IsNaN(fraction) {
		return unknown
	}
	return g.steps[int(clamp(fraction*256, 0, 255))]
}

var (
	// Viridis follows the colour map of van der Walt and Smith, and is for plants' values.
	Viridis = newGradient(0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725)
	// Earth is for maps under plants.
	Earth = newGradient(0x4a4540, 0x857c70, 0xbfb5a3, 0xf6f1e4)
	// greens are for a species that is alone, and lie around its colour.
	greens = newGradient(0x4f944e, 0x7fb254, 0xabcc78)
	// rock is for a map that only marks places, such as a barrier.
	rock = newGradient(0xd8c6a5, 0x8593a8)
)

// Colours in linear light.
var (
	paper, pale, unknown   = vector{1, 1, 1}, linear(rgb(0xf4f1ea)), linear(rgb(0xa9b4c2))
	topsoil, subsoil, bark = linear(rgb(0xd8c6a5)), linear(rgb(0x80694f)), linear(rgb(0x7a6350))
)

// linear undoes sRGB's transfer curve, and encode applies it.
func linear(c color.RGBA) vector {
	decode := func(level uint8) float64 {
		if level <= 10 {
			return float64(level) / 255 / 12.92
		}
		return math.Pow((float64(level)/255+0.055)/1.055, 2.4)
	}
	return vector{decode(c.R), decode(c.G), decode(c.B)}
}

func encode(light float64) uint8 {
	return encoded[clamp(int(light*(lightLevels-1)+0.5), 0, lightLevels-1)]
}

const lightLevels = 4096

var encoded = func() (levels [lightLevels]uint8) {
	for i := range levels {
		light := float64(i) / (lightLevels - 1)
		level := 12.92 * light
		if light > 0.0031308 {
			level = 1.055*math.Pow(light, 1/2.4) - 0.055
		}
		levels[i] = uint8(math.Round(255 * level))
	}
	return levels
}()
