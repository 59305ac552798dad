package bench

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/files"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bruteForce returns the sum of a workload's results, in float64.
func bruteForce(w Workload) (sum float64) {
	if w.Task == Sunlight {
		hit := map[[2]int]bool{}
		for _, r := range w.records {
			for i := max(0, int((r[0]-r[3])/w.Spacing)); float64(i) < min(w.Side, r[0]+r[3])/w.Spacing-1e-9; i++ {
				for j := max(0, int((r[1]-r[3])/w.Spacing)); float64(j) < min(w.Side, r[1]+r[3])/w.Spacing-1e-9; j++ {
					if math.Hypot((float64(i)+0.5)*w.Spacing-r[0], (float64(j)+0.5)*w.Spacing-r[1]) <= r[3]+1e-9 {
						hit[[2]int{i, j}] = true
					}
				}
			}
		}
		return float64(len(hit))
	}
	for _, a := range w.records {
		for _, b := range w.records {
			switch distance := math.Hypot(a[0]-b[0], a[1]-b[1]); {
			case distance == 0:
			case w.Task == Overlap:
				sum += max(a[2]+b[2]-distance, 0)
			case distance > w.Radius+1e-9:
			case w.Task == NCI:
				sum += math.Pow(b[2], Alpha) / math.Pow(distance, Beta)
			default:
				sum += b[2] / a[2] / distance
			}
		}
	}
	return sum
}

func TestCasesEqualBruteForce(t *testing.T) {
	for _, c := range Cases() {
		w := must(c.Generate(1500, 7, true))
		want := bruteForce(w)
		t.Run(c.Name, func(t *testing.T) {
			enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
				r := must(w.Measure(t.Context(), hardware))
				if math.Abs(r.Sum-want) > 1e-6*want || want == 0 {
					t.Errorf("the sum is %.9g, not %.9g", r.Sum, want)
				}
				if r.Software != strings.Contains(r.TableRow(), "not a GPU") {
					t.Errorf("software is %t, but the row says %q", r.Software, r.TableRow())
				}
			})
		})
	}
}

func TestSuiteNoticesDifferentAnswers(t *testing.T) {
	w := must(Cases()[0].Generate(100, 1, false))
	suite := Suite{
		Cases: Cases()[:1], Sizes: []int{100}, Hardware: []engine.Hardware{{Backend: engine.CPU}, {Backend: engine.CPU, ISA: "portable"}},
		Workload: func(Case, int) (Workload, error) { return w, nil },
	}
	if err := suite.Run(t.Context(), func(Result) {}); err != nil {
		t.Fatal(err)
	}
	err := suite.Run(t.Context(), func(Result) { w.records[0][2]++ })
	if err == nil || !strings.Contains(err.Error(), "different answers") {
		t.Errorf("got %v", err)
	}
}

func TestInputSurvivesAFile(t *testing.T) {
	for _, c := range Cases() {
		w := must(c.Generate(50, 1, false))
		file := bytes.NewBufferString("\ufeff")
		if err := w.Write(file); err != nil {
			t.Fatal(err)
		}
		file.WriteString("  \n,,\n")
		if read := must(c.Read(file)); !slices.Equal(read.records, w.records) {
			t.Errorf("%s: read %v, wrote %v", c.Name, read.records, w.records)
		}
	}
	for text, want := range map[string]string{
		"x;y;dbh\n1;2;3\n":          "comma-separated",
		"x,y,dbh\n":                 "no rows",
		"x,y,dbh\n1,2,3\n1,NaN,3\n": "line 3: y",
		"x,y,dbh\n1,2\n":            "line 2",
	} {
		if _, err := Cases()[0].Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, which lacks %q", text, err, want)
		}
	}
}

func TestOvertakingIsWhereTheGPUStaysAhead(t *testing.T) {
	var results []Result
	for i, gpu := range []float64{0.5, 20, 50, 60} {
		rows := Sizes[i]
		results = append(results,
			Result{Case: "even", Backend: "cpu", Rows: rows, Median: float64(rows) / 1000},
			Result{Case: "even", Backend: "gpu", Device: "card", Rows: rows, Median: gpu},
			Result{Case: "even", Backend: "gpu", Device: "driver", Software: true, Rows: rows})
	}
	if got := Overtaking(results); !slices.Equal(got, []string{"even: card is faster than the CPU from 100,000 rows"}) {
		t.Error(got)
	}
}

func TestProfilesCountTheSamePairsEverywhere(t *testing.T) {
	scenario := must(files.LoadScenario("woodland", "plants=500", "steps=2"))
	all := func(engine.Cost) bool { return true }
	want := must(NewProfile(t.Context(), scenario, engine.Hardware{Backend: engine.CPU, ISA: "portable"}))
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		p := must(NewProfile(t.Context(), scenario, hardware))
		got := p.mean(all)
		if got.Found == 0 || got.Found != want.mean(all).Found || got.Tested < got.Found || got.Time <= 0 {
			t.Errorf("costs are %+v, and in portable Go %+v", got, want.mean(all))
		}
		if (got.Uploaded > 0) != (hardware.Backend == engine.GPU) || got.Downloaded > 1<<16 {
			t.Errorf("a step sent %d bytes and fetched %d", got.Uploaded, got.Downloaded)
		}

		var file bytes.Buffer
		var trace struct{ TraceEvents []event }
		if err := WriteTrace(&file, []*Profile{p}); err != nil || json.Unmarshal(file.Bytes(), &trace) != nil {
			t.Fatal(err, file.String())
		}
		if !slices.ContainsFunc(trace.TraceEvents, func(e event) bool { return e.Name == "crowd rule" && e.Phase == "X" && e.Duration > 0 }) {
			t.Errorf("the trace lacks the crowding pass: %s", &file)
		}
	})
}

func TestSegmentsEndWithOneForestAndTheQuadtreeAgrees(t *testing.T) {
	scenario := must(files.LoadScenario("trees-and-herbs", "steps=15"))
	results := must(CompareSegments(t.Context(), "small", scenario, engine.Hardware{Backend: engine.CPU}))
	if one, many := results[0], results[2]; one.Tested < 4*many.Tested || one.PeakPlants <= 203 {
		t.Errorf("1 segment gave %+v, and 144 gave %+v", one, many)
	}
}

func TestBudgetSkipsSizesThatWouldTakeTooLong(t *testing.T) {
	var sizes []int
	err := Suite{
		Cases: Cases()[:1], Sizes: Sizes, Hardware: []engine.Hardware{{Backend: engine.CPU}}, Budget: time.Nanosecond,
		Workload: func(c Case, rows int) (Workload, error) { return c.Generate(rows, 1, false) },
	}.Run(t.Context(), func(r Result) { sizes = append(sizes, r.Rows) })
	if err != nil || !slices.Equal(sizes, Sizes[:1]) {
		t.Error(sizes, err)
	}
}
