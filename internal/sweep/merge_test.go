package sweep

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/models"
)

func mergedFile(t *testing.T, s *Sweep, store Store, name string) string {
	t.Helper()
	_, err := s.Merge(t.Context(), store)
	text, unread := os.ReadFile(filepath.Join(store.Folder, name))
	if err := errors.Join(err, unread); err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func newStore(t *testing.T) Store {
	t.Helper()
	store := Store{t.TempDir()}
	if err := store.Create(); err != nil {
		t.Fatal(err)
	}
	return store
}

func TestPairsGoByReplicateWhenRunsAreMissingOrShort(t *testing.T) {
	s, err := planOf(t, "replicates = 3\nset.density = 2\ncontrol.density = 1")
	if err != nil {
		t.Fatal(err)
	}
	store := newStore(t)
	for i, summary := range []string{"", "0,10\n1,20\n", "0,30\n1,\n", "0,1\n1,2\n2,3\n", "0,15\n1,27\n", "0,35\n1,4\n2,9\n"} {
		if summary == "" {
			continue
		}
		if err := store.save(s.Runs()[i], &result{Measures: []models.Measure{{Name: "m"}}, Summary: []byte(summary)}); err != nil {
			t.Fatal(err)
		}
	}
	// With one degree of freedom t is tan(0.475π), 12.7062, and with two it is 4.302653.
	want := `treatment,control,set.density,step,measure,n,mean,low,high,pairs,difference,difference_low,difference_high
1,1,1,0,m,2,20.0,-107.062,147.062,0,,,
1,1,1,1,m,1,20.0,,,0,,,
2,1,2,0,m,3,17.0,-25.44896,59.44896,2,5.0,5.0,5.0
2,1,2,1,m,3,11.0,-23.51074,45.51074,1,7.0,,
2,1,2,2,m,2,6.0,-32.11861,44.11861,0,,,
`
	if got := mergedFile(t, s, store, MeansFile); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if page := mergedFile(t, s, store, ReportFile); !strings.Contains(page, "<td>1</td><td>3</td><td>11 ± 35</td>") || !strings.Contains(page, "5 of 6 runs") {
		t.Error("the report does not end at the last step that all runs reached")
	}
}

func TestTheReportOfALargeHypercubeStaysSmall(t *testing.T) {
	s, err := planOf(t, "[hypercube]\nsamples = 210\nlog.density = [0.1, 10]")
	if err != nil {
		t.Fatal(err)
	}
	store := newStore(t)
	for _, r := range s.Runs() {
		if err := store.save(r, &result{Measures: []models.Measure{{Name: "m"}}, Summary: []byte("0,1\n1," + r.Values[0] + "\n")}); err != nil {
			t.Fatal(err)
		}
	}
	page := mergedFile(t, s, store, ReportFile)
	if strings.Count(page, "<tr>") != 201 || strings.Count(page, "<figure>") != 2 || !strings.Contains(page, "200 of 210 treatments") || !strings.Contains(page, "only a few") {
		t.Errorf("it has %d rows and %d charts", strings.Count(page, "<tr>"), strings.Count(page, "<figure>"))
	}
}

func TestAScenarioThatChangesMidwayIsNotRun(t *testing.T) {
	s, err := planOf(t, "set.plants = 10")
	if err != nil {
		t.Fatal(err)
	}
	s.inputs.scenario = "five-trees"
	if _, err := (&worker{Sweep: s, Work: Work{Store: newStore(t)}}).simulate(t.Context(), s.Runs()[0], engine.Hardware{}); !errors.Is(err, errChanged) {
		t.Errorf("got %v", err)
	}
}

func TestAnEffectIsClaimedOnlyAsFarAsItsIntervalAllows(t *testing.T) {
	nan := math.NaN()
	for want, difference := range map[string]estimate{
		"3.0 ± 1.0 cm less than in the control":                             {5, -3, -4, -2},
		"1.0 ± 2.0 cm more than in the control, which chance could explain": {5, 1, -1, 3},
		"4 cm more than in the control, in one pair of runs":                {1, 4, nan, nan},
		"the same as in the control":                                        {5, 0, 0, 0},
	} {
		if got := effectInWords(difference, chart.Spell("dbh_cm")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALabelKeepsAsMuchOfAKeyAsTellsItApart(t *testing.T) {
	m := &merger{Sweep: &Sweep{Keys: []string{"species.oak.growth", "species.ash.growth", "environment.soil.trend"}}}
	if got, want := m.label(&Treatment{Values: []string{"1", "2", ""}}), "oak.growth = 1, ash.growth = 2, trend = none"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
