package woodland

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/weald-sim/weald/kernels/sunlight"
)

func planted(t *testing.T, c Config, stems ...Stem) *Woodland {
	w := must(FromStems(t.Context(), c, stems, onCPU))
	t.Cleanup(w.Close)
	return w
}

// The oracles are the curves as their papers print them.
func TestGrowthIsAPotentialTimesLightCrowdingAndSite(t *testing.T) {
	c, oak := openPlot()
	s := &c.Species[oak]
	s.Moisture, s.Mortality, s.SmallMortality, s.Lifespan, s.StressMortality = Tolerance{0, 0.5, 1}, 0, 0, 0, 0
	c.Environment.Moisture.Value = number(0.3)
	sizes := []float64{2, 12, 30, 90}
	var stems []Stem
	for i, dbh := range sizes {
		stems = append(stems, Stem{X: 50 + 2*float64(i), Y: 50, DBH: dbh, Species: oak})
	}
	s.Fecundity = 0
	for _, p := range must(runTo(t, planted(t, c, stems...), 1).Plants.Rows()) {
		dbh, k, least := sizes[p.ID.Low-1], float64(s.LightResponse), float64(s.MinLight)
		potential := float64(s.Growth) * math.Exp(-0.5*math.Pow(math.Log(dbh/float64(s.GrowthDBH))/float64(s.GrowthBreadth), 2))
		light := min((1-math.Exp(-k*(float64(p.Light)-least)))/(1-math.Exp(-k*(1-least))), 1)
		want := potential * light * math.Exp(-float64(s.Sensitivity*p.Crowding)) * float64(1-p.Hardship)
		if got := float64(p.DBH) - dbh; p.Hardship == 0 || !near(got, want, 1e-3) {
			t.Errorf("an oak of %g cm with a hardship of %g grows %g cm, want %g", dbh, p.Hardship, got, want)
		}
		height := 1.37 + float64(s.MaxHeight-1.37)*(1-math.Exp(-float64(s.HeightSlope/(s.MaxHeight-1.37)*p.DBH)))
		if got := float64(p.Height(s.Traits)); !near(got, height, 1e-5) || !near(float64(s.DBHAt(float32(got))), float64(p.DBH), 1e-3) {
			t.Errorf("an oak of %g cm is %g m high, want %g", p.DBH, got, height)
		}
	}
}

func TestPlantsDifferInGrowthOnlyIfAsked(t *testing.T) {
	grown := func(variation float32) (increments []float64) {
		c := sized(4000)
		c.Start, c.Density, c.GrowthVariation, c.Species = BareGround, 1e-3, variation, trees()[:1]
		c.Species[0].Sensitivity = 0
		for _, p := range must(runTo(t, start(t, c, onCPU), 1).Plants.Rows()) {
			increments = append(increments, float64(p.DBH-c.Species[0].SeedlingDBH))
		}
		return increments
	}
	expected, none := stat.MeanStdDev(grown(0), nil)
	mean, spread := stat.MeanStdDev(grown(0.4), nil)
	if lognormal := math.Sqrt(math.Exp(0.4*0.4) - 1); none > 1e-6 || !near(mean, expected, 0.03) || !near(spread/mean, lognormal, 0.06) {
		t.Errorf("growth is %g ± %g cm, and with variation %g ± %g", expected, none, mean, spread)
	}
}

// JABOWA's equation is in centimetres.
func TestJABOWAsGrowthAndAnOpacityAreConverted(t *testing.T) {
	s := Species{Traits: Traits{MaxDBH: 80, BaseHeight: 1.37, MaxHeight: 31, MaxCrown: 5, Opacity: 0.6}, JABOWA: number(2.6)}
	s.Complete()
	g, d, dMax, hMax := 260., 20., 80., 3100.
	b2, b3 := 2*(hMax-137)/dMax, (hMax-137)/(dMax*dMax)
	want := g * d * (1 - d*(137+b2*d-b3*d*d)/(dMax*hMax)) / (274 + 3*b2*d - 4*b3*d*d)
	if got := float64(s.Potential(20)); !near(got, want, 0.01) {
		t.Errorf("it grows %g cm, want %g", got, want)
	}
	var p Plant
	p.Resize(40, s.Traits)
	if got := float64(p.Solid(s.Traits).Alone(sunlight.Beam{}) / (math.Pi * p.Crown * p.Crown)); !near(got, 0.6, 0.06) {
		t.Errorf("its crown stops %g of the light from overhead", got)
	}
}

func TestCrowdingEqualsBruteForce(t *testing.T) {
	c := sized(1000)
	c.Competition.Beta = 0.7
	w := start(t, c, onCPU)
	plants, k := must(w.Plants.Rows()), c.Competition
	side, _ := c.Size()
	canham := func(p, q Plant, distance float64) float64 {
		if distance > float64(k.Radius) {
			return 0
		}
		return math.Pow(float64(p.DBH/30), float64(k.Gamma)) * math.Pow(float64(q.DBH/30), float64(k.Alpha)) / math.Pow(max(distance, 1), float64(k.Beta))
	}
	zones := func(p, q Plant, distance float64) float64 {
		own, other := float64(p.Crown+k.RootGap/2), float64(q.Crown+k.RootGap/2)
		small, large := min(own, other), max(own, other)
		overlap := min(1, max(own+other-distance, 0)/(2*small)) * small * small / (own * own)
		return overlap * (float64(k.Soil) + float64(k.Room)*small*small/(large*large))
	}
	for _, p := range plants {
		want, term := 0., zones
		if w.sky.isShadedBy(p) {
			term = canham
		}
		for _, q := range plants {
			if p.ID == q.ID || w.sky.isShadedBy(p) != w.sky.isShadedBy(q) {
				continue
			}
			px, py := w.World.XY(p.Pos)
			qx, qy := w.World.XY(q.Pos)
			part := term(p, q, math.Hypot(math.Remainder(px-qx, side), math.Remainder(py-qy, side)))
			if p.Species != q.Species {
				part *= float64(k.OtherSpecies)
			}
			want += part
		}
		if math.Abs(float64(p.Crowding)-want) > 1e-4 {
			t.Fatalf("plant %d has a crowding of %g, want %g", p.ID.Uint64(), p.Crowding, want)
		}
	}
}

// With a shape of 1, a 2Dt kernel of scale a leaves r²/(r² + a²) of the seeds within r.
func TestSeedsFollowThe2DtKernel(t *testing.T) {
	c := Default()
	c.World, c.Species = World{Width: 600, Height: 600, Left: -300, Bottom: -300}, trees()[:1]
	c.Species[0].Fecundity, c.Species[0].FecundityDBH, c.Species[0].Dispersal = 50_000, c.Species[0].MaxDBH, 10
	w := planted(t, c, Stem{DBH: float64(c.Species[0].MaxDBH)})
	crop := float64(c.Species[0].Fecundity * c.Species[0].Vigour(must(w.Plants.Rows())[0]))
	seeds := must(w.Seeds.Rows())
	for _, r := range []float64{3, 10, 100} {
		within := slices.DeleteFunc(slices.Clone(seeds), func(s Seed) bool { return math.Hypot(w.World.XY(s.Pos)) > r })
		if got, want := float64(len(within))/crop, r*r/(r*r+100); math.Abs(got-want) > 0.01 {
			t.Errorf("%.3f of the seeds fall within %g m, want %.3f", got, r, want)
		}
	}
}

func TestTwoInAHundredReachTheLifespan(t *testing.T) {
	c := sized(40_000)
	c.Start, c.Species = BareGround, []Species{undergrowth()[3]}
	c.Species[0].Fecundity, c.Species[0].StressMortality, c.Species[0].Mortality = 0, 0, 0
	w := runTo(t, start(t, c, onCPU), int(c.Species[0].Lifespan))
	if got := float64(w.Plants.Len()) / float64(c.Plants); !near(got, math.Exp(-4), 0.12) {
		t.Errorf("%.4f survive, want %.4f", got, math.Exp(-4))
	}
}

func TestDeathHasABackgroundRateAndOneForSmallStems(t *testing.T) {
	const years = 5
	for _, dbh := range []float32{1, 30} {
		c := sized(20_000)
		c.Start, c.Density, c.Species = BareGround, 0.1, trees()[:1]
		s := &c.Species[0]
		s.Fecundity, s.StressMortality, s.Lifespan, s.SeedlingDBH, s.MaxDBH = 0, 0, 0, dbh, dbh
		s.StartDBH, s.MatureDBH, s.Mortality, s.SmallMortality, s.SmallDBH = dbh, dbh, 0.02, 0.1, 4
		want := math.Exp(-years * (0.02 + 0.1*math.Exp(-float64(dbh)/4)))
		if got := float64(runTo(t, start(t, c, onCPU), years).Plants.Len()) / float64(c.Plants); !near(got, want, 0.015) {
			t.Errorf("%.3f of the stems of %g cm survive, want %.3f", got, dbh, want)
		}
	}
}

func TestARecruitThatCastsShadeStartsWithTheGroundsLight(t *testing.T) {
	c, oak := openPlot()
	c.Light.Memory, c.Species[oak].SeedlingDBH, c.Species[oak].Germination = 10, 10, 1
	w := planted(t, c)
	if err := w.Seeds.Add(Seed{Row: w.World.At(c.World.Left+5, c.World.Bottom+5), Species: int32(oak)}); err != nil {
		t.Fatal(err)
	}
	if recruit := must(runTo(t, w, 1).Plants.Rows())[0]; recruit.Crown < 1 || !near(float64(recruit.Light), 1, 0.1) {
		t.Errorf("in the open, a recruit with a crown of %g m has a light of %g", recruit.Crown, recruit.Light)
	}
}
