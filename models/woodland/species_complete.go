package woodland

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/sunlight"
	"github.com/weald-sim/weald/models"
)

// Suppose gives a species the values of a middling, shade-bearing tree for the keys that were not given,
// scaled to whichever of its greatest diameter and height were. [Species.Complete] does the rest.
// It refuses leaves that were given as 0, which would be taken for left out.
func (s *Species) Suppose(given func(key string) bool) error {
	const usualDBH, usualHeight, usualCrown = 80, 32, 6
	suppose := func(key string, trait *float32, value float32) {
		if !given(key) {
			*trait = value
		}
	}
	suppose("max_dbh", &s.MaxDBH, usualDBH)
	if given("max_height") {
		suppose("max_dbh", &s.MaxDBH, min(max(usualDBH*fmath.Pow(s.MaxHeight/usualHeight, 1.5), 0.1), 400))
	}
	size := s.MaxDBH / usualDBH
	stature := fmath.Pow(size, 2./3)
	suppose("max_height", &s.MaxHeight, min(usualHeight*stature, 50))
	suppose("max_crown", &s.MaxCrown, min(usualCrown*stature, 15))
	suppose("base_height", &s.BaseHeight, min(1.37, s.MaxHeight/4))
	suppose("seedling_dbh", &s.SeedlingDBH, min(0.5, s.MaxDBH/5))
	suppose("start_dbh", &s.StartDBH, max(15*size, s.SeedlingDBH))
	suppose("mature_dbh", &s.MatureDBH, 20*size)
	if !given("growth") {
		suppose("max_growth", &s.Growth, 0.8*min(fmath.Sqrt(size), 1))
	}
	suppose("lifespan", &s.Lifespan, max(300*fmath.Sqrt(size), 2))
	suppose("share", &s.Share, 1)
	suppose("min_light", &s.MinLight, 0.015)
	suppose("light_response", &s.LightResponse, 5)
	suppose("sensitivity", &s.Sensitivity, 0.6)
	suppose("stress_mortality", &s.StressMortality, 0.15)
	suppose("fecundity", &s.Fecundity, 6)
	suppose("dispersal", &s.Dispersal, 12)
	suppose("germination", &s.Germination, 0.8)
	suppose("seed_survival", &s.SeedSurvival, 0.3)
	return s.checkLeaves(given)
}

func (s *Species) checkLeaves(given func(key string) bool) error {
	for _, key := range []string{"crown_lad", "opacity"} {
		if s.CrownLAD == 0 && s.Opacity == 0 && given(key) {
			return models.Refuse("species."+strings.ToLower(s.Name)+"."+key, "is 0, but a crown needs some leaves")
		}
	}
	return nil
}

// Complete gives each trait that may be left out, and is 0, a value that suits the species' greatest
// sizes. It turns JABOWA and Opacity into the traits that rules use. A woodland does so as it starts.
func (s *Species) Complete() {
	const usualWood = 600 // kg a cubic metre
	t := &s.Traits
	rise := t.MaxHeight - t.BaseHeight
	t.HeightSlope = cmp.Or(t.HeightSlope, max(2.7*rise/t.MaxDBH, 1e-6)) // which is three quarters of the rise at half of MaxDBH
	t.WoodDensity = cmp.Or(t.WoodDensity, usualWood)
	t.CrownExponent = cmp.Or(t.CrownExponent, 2./3)
	t.CrownFactor = cmp.Or(t.CrownFactor, t.MaxCrown/fmath.Pow(t.MaxDBH, t.CrownExponent))
	t.CrownRatio = cmp.Or(t.CrownRatio, 0.5)
	t.GrowthDBH, t.GrowthBreadth = cmp.Or(t.GrowthDBH, t.MaxDBH/5), cmp.Or(t.GrowthBreadth, 2)
	t.FecundityDBH = cmp.Or(t.FecundityDBH, t.MaxDBH)
	if t.SmallMortality > 0 {
		t.SmallDBH = cmp.Or(t.SmallDBH, t.MaxDBH/10)
	}

	s.CrownType = cmp.Or(strings.ToLower(strings.TrimSpace(s.CrownType)), sunlight.ShapeNames[min(uint32(t.Shape), uint32(sunlight.Cone))])
	t.Shape = sunlight.Shape(slices.Index(sunlight.ShapeNames[:], s.CrownType))
	if t.Opacity > 0 {
		t.CrownLAD, t.Opacity = t.leavesThatStop(t.Opacity), 0
	}
	t.CrownLAD = cmp.Or(t.CrownLAD, sunlight.UsualLeaves)
	if s.JABOWA != nil {
		t.Growth, s.JABOWA = t.incrementByJABOWA(*s.JABOWA), nil
	}
}

// leavesThatStop returns the density at which a crown of half the greatest diameter stops a part of the light from overhead.
func (t Traits) leavesThatStop(part float32) float32 {
	const densest, meanPath = 0.99, 2. / 3 // of a spheroid's length
	return -fmath.Log(1-min(part, densest)) / (sunlight.Extinction * meanPath * t.CrownRatio * t.Height(t.MaxDBH/2))
}

// incrementByJABOWA solves that model's d(D²H)/dt = G·D²·(1 - DH / DmaxHmax) for dD/dt at a quarter of MaxDBH, about where it peaks.
func (t Traits) incrementByJABOWA(g float32) float32 {
	const size = 0.25
	height := t.parabolicHeight(size * t.MaxDBH)
	slope := float32(2 * size * (1 - size) * (t.MaxHeight - t.BaseHeight)) // D·dH/dD
	return g * size * t.MaxDBH * (1 - size*height/t.MaxHeight) / (float32(2*height) + slope)
}

// parabolicHeight is JABOWA's, which reaches MaxHeight at MaxDBH.
func (t Traits) parabolicHeight(dbh float32) float32 {
	size := min(dbh/t.MaxDBH, 1)
	return t.BaseHeight + float32((t.MaxHeight-t.BaseHeight)*float32(size*(2-size)))
}

// preferSettings lets max_growth and crown_lad, set apart from a file, take the place of the file's growth and opacity.
func (c *Config) preferSettings(l models.Loading) error {
	set := l.Set
	for i := range c.Species {
		s := &c.Species[i]
		key := "species." + strings.ToLower(s.Name) + "."
		if err := s.checkLeaves(func(leaves string) bool { return l.InFile(key+leaves) || set[key+leaves] }); err != nil {
			return err
		}
		for _, pair := range []struct {
			own, converted string
			both           bool
			drop           func()
		}{
			{"max_growth", "growth", s.Growth > 0 && s.JABOWA != nil, func() { s.JABOWA = nil }},
			{"crown_lad", "opacity", s.CrownLAD > 0 && s.Opacity > 0, func() { s.Opacity = 0 }},
		} {
			switch own := set[key+pair.own]; {
			case pair.both && own == set[key+pair.converted]:
				return models.Refuse(key+pair.converted, "is another way to give %s, so give only one of them", pair.own)
			case own:
				pair.drop()
			}
		}
	}
	return nil
}

// complete completes each species, in a list of its own.
func (c *Config) complete() {
	c.Species = slices.Clone(c.Species)
	for i := range c.Species {
		c.Species[i].Complete()
	}
}

// completeFromGo is complete for a program's own species. One that has an Opacity and no GrowthDBH gives JABOWA's G as its Growth.
func (c *Config) completeFromGo() {
	c.Species = slices.Clone(c.Species)
	for i, s := range c.Species {
		if s.Opacity > 0 && s.GrowthDBH == 0 && s.JABOWA == nil {
			c.Species[i].JABOWA = &s.Growth
		}
	}
	c.complete()
}

// traits returns those of each species, complete.
func (c Config) traits() (traits []Traits) {
	c.completeFromGo()
	for _, s := range c.Species {
		traits = append(traits, s.Traits)
	}
	return traits
}
