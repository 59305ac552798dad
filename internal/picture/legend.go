package picture

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/models"
)

// Ramp turns the values of a quantity into colours. NaN is grey.
type Ramp struct {
	Name, Unit string
	Low, High  float64
	// Log spaces the colours by the logarithm, and needs a Low above 0.
	Log     bool
	Colours *Gradient
	// Gaps says that some values are NaN.
	Gaps bool
}

// Title returns the ramp's name and unit, as a legend gives them.
func (r *Ramp) Title() string {
	name := strings.ReplaceAll(r.Name, "_", " ")
	if r.Unit == "" {
		return name
	}
	return name + " (" + r.Unit + ")"
}

// Fraction returns how far along the ramp a value lies.
func (r *Ramp) Fraction(value float64) float64 {
	switch {
	case r.High <= r.Low:
		return 0.5 + 0*value // keeps a NaN
	case r.Log:
		return math.Log(value/r.Low) / math.Log(r.High/r.Low)
	}
	return (value - r.Low) / (r.High - r.Low)
}

// Value is the inverse of Fraction.
func (r *Ramp) Value(fraction float64) float64 {
	if r.Log {
		return r.Low * math.Pow(r.High/r.Low, fraction)
	}
	return r.Low + fraction*(r.High-r.Low)
}

func (r *Ramp) linear(value float64) vector { return r.Colours.linear(r.Fraction(value)) }

// Colouring colours plants by a value. Without a Value, they are coloured by species.
type Colouring struct {
	Ramp
	// Value returns that of the scene's i-th plant. Several goroutines call it at once.
	Value func(i int) float64
}

// Colourings returns the names that [Stage.Colouring] knows, the usual first. Size is mass, on a logarithmic scale.
func (s Site) Colourings() []string {
	if s.About.Colourings != nil {
		return s.About.Colourings
	}
	return []string{"species", "light", "size", "age"}
}

// Colouring returns one whose ramp spans the scene's values. It reads every plant, so keep it with the stage.
func (s *Stage) Colouring(by string) (Colouring, error) {
	if !slices.Contains(s.site.Colourings(), by) {
		return Colouring{}, fmt.Errorf("%s cannot be coloured by %q, only by %s", s.site.Noun(0), by, strings.Join(s.site.Colourings(), ", "))
	}
	if i := slices.Index(s.site.Columns, by); i >= 0 && by != "species" {
		values := s.scene.Columns[i]
		return NewColouring(s.team(), Ramp{Name: by}, len(values), func(i int) float64 { return float64(values[i]) }), nil
	}
	plants := s.scene.Plants
	spanning := func(ramp Ramp, value func(p *models.Plant) float64) (Colouring, error) {
		return NewColouring(s.team(), ramp, len(plants), func(i int) float64 { return value(&plants[i]) }), nil
	}
	switch by {
	case "light":
		return Colouring{Ramp{Name: "light", High: 1, Colours: Viridis}, func(i int) float64 { return float64(plants[i].Light) }}, nil
	case "size":
		return spanning(Ramp{Name: "mass", Unit: s.site.Mass, Log: true}, func(p *models.Plant) float64 { return float64(p.Mass) })
	case "age":
		return spanning(Ramp{Name: "age", Unit: s.site.Step + "s"}, func(p *models.Plant) float64 { return float64(p.Age) })
	}
	return Colouring{}, nil
}

// NewColouring stretches a ramp over the finite values of a number of plants, and those of the team's other ranks.
func NewColouring(team *ranks.Team, ramp Ramp, plants int, value func(i int) float64) Colouring {
	type span struct {
		low, high float64
		gaps      bool
	}
	all, joined := span{low: math.Inf(1), high: math.Inf(-1)}, func(a, b span) span { return span{min(a.low, b.low), max(a.high, b.high), a.gaps || b.gaps} }
	parts := bulk.Gather(bulk.AllCores, plants, spritesPerTask, func(from, to int) span {
		part := all
		for i := from; i < to; i++ {
			switch x := value(i); {
			case x >= part.low && x <= part.high:
			case math.IsNaN(x):
				part.gaps = true
			case !math.IsInf(x, 0) && (x > 0 || !ramp.Log):
				part.low, part.high = min(part.low, x), max(part.high, x)
			}
		}
		return part
	})
	for _, part := range parts {
		all = joined(all, part)
	}
	if all = ranks.Merged(team, all, joined); all.low > all.high {
		all.low, all.high = 1, 1
	}
	ramp.Low, ramp.High, ramp.Gaps, ramp.Colours = all.low, all.high, ramp.Gaps || all.gaps, Viridis
	return Colouring{ramp, value}
}

// Legend says what the colours of a view mean.
type Legend struct {
	// Swatches are for the species that are present, if plants are coloured by species, and for any animals, barrier or gaps.
	Swatches []Swatch
	// Ramps are for the plants' values, and then for the ground's.
	Ramps []Ramp
}

// Swatch is a colour with its meaning.
type Swatch struct {
	Label  string
	Colour color.RGBA
}

// Legend returns a view's legend.
func (s *Stage) Legend(v View) Legend {
	return s.site.legend(v, s.counts, s.animalCount > 0)
}

func (s Site) legend(v View, counts []int, animals bool) (legend Legend) {
	if v.Colour.Value == nil {
		legend.Swatches = s.speciesSwatches(counts)
	} else if len(counts) == 0 || slices.Max(counts) > 0 { // without plants, a ramp's values would be made up
		legend.Ramps = append(legend.Ramps, v.Colour.Ramp)
	}
	if animals {
		legend.Swatches = append(legend.Swatches, Swatch{"animals", animalColour})
	}
	for g := v.Ground; g != nil; g = g.Barrier {
		if g.Colours == rock {
			legend.Swatches = append(legend.Swatches, Swatch{g.Title(), rock.At(1)})
		} else {
			legend.Ramps = append(legend.Ramps, g.Ramp)
		}
	}
	if slices.ContainsFunc(legend.Ramps, func(r Ramp) bool { return r.Gaps }) {
		legend.Swatches = append(legend.Swatches, Swatch{"no value", Viridis.At(math.NaN())})
	}
	return legend
}

// LeadingSpecies returns the commonest species of each colour: all of them, unless there are more than colours.
func (s *Stage) LeadingSpecies() []int { return leading(s.counts) }

func leading(counts []int) (species []int) {
	for i, count := range counts {
		if colour := i % len(speciesColours); i == colour {
			species = append(species, i)
		} else if count > counts[species[colour]] {
			species[colour] = i
		}
	}
	return species
}

// speciesSwatches names a colour that several species share after the commonest of them.
func (s Site) speciesSwatches(counts []int) (swatches []Swatch) {
	for colour, commonest := range leading(counts) {
		label, present := s.Species[commonest], 0
		for i := colour; i < len(counts); i += len(speciesColours) {
			present += min(counts[i], 1)
		}
		if present > 1 {
			label = fmt.Sprintf("%s and %d more", label, present-1)
		}
		if present > 0 {
			swatches = append(swatches, Swatch{label, s.SpeciesColour(colour)})
		}
	}
	return swatches
}

// ScaleBar returns the longest round length, of 1, 2 or 5 times a power of ten, that fits in some pixels, and its label.
func (s *Stage) ScaleBar(v View, mostPixels float64) (pixels float64, label string) {
	length := chart.RoundDown(mostPixels * v.Scale)
	number, unit := length, s.site.Length
	switch {
	case unit == "m" && length >= 1000:
		number, unit = length/1000, "km"
	case unit == "m" && length < 1:
		number, unit = length*100, "cm"
	case unit == "" && length == 1:
		unit = "unit"
	case unit == "":
		unit = "units"
	}
	return length / v.Scale, fmt.Sprintf("%.7g %s", number, unit)
}
