package census

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/woodland"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(text string) *files.Census {
	return must(must(files.ReadStemMap(strings.NewReader(text), "census", files.StemOptions{Want: files.StandRoles})).Census(files.CensusOptions{}))
}

const before = `stemID,x,y,dbh_cm,hom,date,status
1,10,10,10,1.3,2000-01-01,alive
2,20,20,20,1.3,2001-01-01,alive
3,30,30,30,1.3,2000-01-01,alive
4,40,40,40,1.3,2000-01-01,alive
5,50,50,50,1.3,2000-01-01,alive
6,60,60,60,1.3,2000-01-01,alive
7,70,70,70,1.3,2000-01-01,alive
8,80,80,80,1.3,2000-01-01,alive
9,15,85,NA,NA,2000-01-01,prior
10,25,75,NA,NA,2000-01-01,dead
`

const after = `stemID,x,y,dbh_cm,hom,date,status
1,10,10,11,1.3,2005-01-01,alive
2,20,20,22,1.3,2005-01-01,alive
3,30,30,29,2.5,2005-01-01,alive
4,40,40,400,1.3,2005-01-01,alive
5,50,50,NA,NA,2005-01-01,dead
6,60,60,NA,NA,2005-01-01,felled
7,70,70,NA,NA,2005-01-01,missing
9,15,85,11,1.3,2005-01-01,alive
10,25,75,12,1.3,2005-01-01,alive
11,35,65,90,1.3,2005-01-01,alive
`

func TestFollowTellsEachFate(t *testing.T) {
	v := must(Follow([]*files.Census{read(after), read(before)}, Options{}))[0]
	nan := math.NaN()
	want := []Stem{
		{0, 5, 0.2, Survived}, {1, 4, 0.5, Survived}, {2, 5, nan, Survived}, {3, 5, nan, Survived},
		{4, 5, nan, Died}, {5, 5, nan, Felled}, {6, 5, nan, Unknown}, {7, 5, nan, Unknown},
	}
	if !slices.EqualFunc(v.Stems, want, func(a, b Stem) bool {
		return a.Row == b.Row && a.Fate == b.Fate && math.Abs(a.Years-b.Years) < 0.01 && math.IsNaN(a.Growth) == math.IsNaN(b.Growth) && !(math.Abs(a.Growth-b.Growth) > 0.001)
	}) {
		t.Errorf("got %v, want %v", v.Stems, want)
	}
	if !slices.Equal(v.Recruits, []int{7}) {
		t.Errorf("the recruits are %v", v.Recruits)
	}
	if v.setAside != [reasonCount]int{changedHOM: 1, impossibleGrowth: 1, felled: 1, notFound: 1, notListed: 1, returnedToLife: 1, missedBefore: 1} {
		t.Errorf("set aside %v", SetAside(v))
	}
}

func TestUnlistedStemsDieUnlessTheyComeBack(t *testing.T) {
	const header = "tag,x,y,dbh_cm\n1,1,1,10\n2,9,9,10\n"
	intervals := must(Follow([]*files.Census{read(header + "3,5,5,20\n4,2,7,20"), read(header), read(header + "3,5,5,22")}, Options{Years: []float64{5}}))
	if stems := intervals[0].Stems; stems[2].Fate != Survived || stems[3].Fate != Died || intervals[1].Recruits != nil {
		t.Errorf("got %v, and the recruits %v", stems, intervals[1].Recruits)
	}
}

func TestCompareAgreesWithSumsByHand(t *testing.T) {
	first := read("tag,x,y,dbh_cm\n1,30,30,10\n2,50,50,20\n3,70,70,30\n4,1,1,40")
	later := read("tag,x,y,dbh_cm\n1,30,30,11\n2,50,50,22\n4,1,1,41\n5,60,60,10")
	run := read("tag,x,y,dbh_cm\n1,30,30,13\n2,50,50,23\n3,70,70,31\n4,1,1,49")
	intervals := must(Follow([]*files.Census{first, later}, Options{Years: []float64{5}}))
	scope := must(intervals[0].Scope(woodland.World{Width: 100, Height: 100}))
	c := Compare(intervals, []*Forecast{must(ForecastOf(first, run, 10))}, scope)
	const area = math.Pi / 40_000
	for name, figure := range map[string][2]Figure{
		"growth, which leaves out the edge": {c.All.Growth.Observed, 3},
		"growth in the run":                 {c.All.Growth.Predicted, 3},
		"RMSE":                              {c.All.RMSE, 1},
		"deaths":                            {c.All.Deaths.Observed, Figure(100 * (1 - math.Pow(0.75, 0.2)))},
		"deaths in the run":                 {c.All.Deaths.Predicted, 0},
		"gain":                              {c.Gain.Observed, area * (121 + 484 + 1681 + 100 - 3000) / 5},
		"gain in the run":                   {c.Gain.Predicted, area * (169 + 529 + 961 + 2401 - 3000) / 10},
		"recruits":                          {c.Recruits.Observed, 0.2},
	} {
		if !(math.Abs(float64(figure[0]-figure[1])) < 1e-9) {
			t.Errorf("%s: got %g, want %g", name, figure[0], figure[1])
		}
	}
}

func TestCopiesAndOtherUnitsAreRefused(t *testing.T) {
	inUnit := func(unit string) *files.Census {
		text := "tag,x,y,dbh_" + unit
		for i := range 20 {
			text += fmt.Sprintf("\n%d,%d,%d,%d", i, 9*i, i*i%50, 10+i)
		}
		return read(text)
	}
	for unit, want := range map[string]string{"cm": "the same diameter", "mm": "their unit of dbh"} {
		if _, err := Follow([]*files.Census{inUnit("cm"), inUnit(unit)}, Options{Years: []float64{5}}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("in %s: got %v", unit, err)
		}
	}
}
