package sweep

import (
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/weald-sim/weald/files"
)

func planOf(t *testing.T, text string) (*Sweep, error) {
	t.Helper()
	path := t.TempDir() + "/study.toml"
	if err := os.WriteFile(path, []byte("scenario = 'woodland'\n"+text), 0o666); err != nil {
		t.Fatal(err)
	}
	file, err := files.LoadSweep(path)
	if err != nil {
		t.Fatal(err)
	}
	return Plan(t.Context(), nil, file)
}

func TestTreatmentsAndTheirControls(t *testing.T) {
	for text, want := range map[string]string{
		"": "[]",
		"[grid]\nplants = [1, 2]\ndensity = [3, 4]":                       "[1 3] [1 4] [2 3] [2 4]",
		"[grid]\ndensity = [2, 1.0]\n[control]\ndensity = 1":              "[1]→1 [2]→1",
		"[grid]\nplants = [1, 2]\ndensity = [3]\n[control]\ndensity = 5":  "[1 5]→1 [2 5]→2 [1 3]→1 [2 3]→2",
		"[set]\ndensity = 3\n[control]\ndensity = 5\nworld.torus = false": "[5 false]→1 [3 true]→1",
		"[hypercube]\nsamples = 9\nuniform.steps = [7, 7.5e0]\n[set]\n":   "steps takes whole numbers",
		"[set]\ndensity = 3\n[control]\ndensity = 3.0":                    "the control is the same as the treatment",
		"[control]\nenvironment.temperature.trend = 0":                    "the control is the same as the treatment",
		"set.events = [{kind = 'storm', year = 2, gaps = 1, gap_radius = 5}]\nhypercube.samples = 2\nhypercube.uniform.events.1.every = [3, 4]": "[3] [4]",
		"[grid]\ndensty = [1, 2]":                                              `unknown key "densty"`,
		"[grid]\ndensity = [1, 2]\n[control]\ndensty = 1":                      `unknown key "densty"`,
		"[grid]\ndensity = [-1, -2]\n[control]\ndensity = 1":                   "density is -1",
		"replicates = 60_000\n[grid]\ndensity = [1, 2]":                        "120000 runs or more",
		"replicates = 60_000\n[set]\ndensity = 2\n[control]\ndensity = 1\n":    "120000 runs or more",
		"[set]\nplants = 9\nworld.width = 50\n[grid]\nworld.height = [20, 30]": "[20] [30]",
	} {
		s, err := planOf(t, text)
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%q: %v, want %s", text, err, want)
			}
			continue
		}
		var got []string
		for i, treatment := range s.Treatments {
			if got = append(got, fmt.Sprint(treatment.Values)); treatment.Control != nil {
				got[i] += fmt.Sprint("→", treatment.Control.Number)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestHypercubeHasOneValueInEachStratum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		span := files.Range{Key: "k", Low: rapid.Float64Range(0.001, 100).Draw(t, "low"), Log: rapid.Bool().Draw(t, "log")}
		span.High = span.Low * rapid.Float64Range(1.5, 1e6).Draw(t, "ratio")
		n := rapid.IntRange(1, 200).Draw(t, "n")
		values := sample(span, false, n, rapid.Uint64().Draw(t, "seed"))
		for i, value := range slices.Sorted(slices.Values(values)) {
			along := (value - span.Low) / (span.High - span.Low)
			if span.Log {
				along = math.Log(value/span.Low) / math.Log(span.High/span.Low)
			}
			if stratum := along * float64(n); stratum < float64(i)-1e-3 || stratum > float64(i+1)+1e-3 || value < span.Low || value > span.High {
				t.Fatalf("value %d, %g, is in stratum %g", i, value, stratum)
			}
		}
	})
	if got := slices.Sorted(slices.Values(sample(files.Range{Low: -1, High: 1}, true, 6, 1))); !slices.Equal(got, []float64{-1, -1, 0, 0, 1, 1}) {
		t.Errorf("whole numbers from -1 to 1: %v", got)
	}
}

func TestHypercubeHasTheSameBitsEverywhere(t *testing.T) {
	even := sample(files.Range{Key: "a", Low: 0.1, High: 7}, false, 1000, 1)
	log := sample(files.Range{Key: "b", Low: 0.1, High: 7, Log: true}, false, 1000, 1)
	if got := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, even, log))); got != "0e62bb6d26e7aac8" {
		t.Errorf("the sample's hash is %s", got)
	}
	if r := stat.Correlation(even, log, nil); math.Abs(r) > 0.1 {
		t.Errorf("two keys have a correlation of %g", r)
	}
}

func TestSharesCoverEachRunOnceAndEvenly(t *testing.T) {
	s, err := planOf(t, "replicates = 4\n[grid]\ndensity = [1, 2, 3]\nplants = [10, 100_000]")
	if err != nil {
		t.Fatal(err)
	}
	for _, count := range []int{1, 2, 4, 6, 30} {
		taken := map[*Run]int{}
		for index := range count {
			large := 0
			for _, r := range s.Share(Shard{Index: index, Count: count}) {
				taken[r]++
				large += r.rows / 100_000
			}
			if most := (12 + count - 1) / count; large > most {
				t.Errorf("shard %d of %d has %d large runs", index, count, large)
			}
		}
		for _, r := range s.Runs() {
			if taken[r] != 1 {
				t.Errorf("among %d shards, a run is taken %d times", count, taken[r])
			}
		}
	}
}

func TestASweepDoubtsOnlyWhatEveryTreatmentHas(t *testing.T) {
	for text, want := range map[string]string{
		"[grid]\ngrazers.speed = [1, 2]": "grazers.density is 0, so the grazers' other settings have no effect",
		"[set]\ngrazers.density = 5\n[grid]\ngrazers.speed = [1, 2]\n[control]\ngrazers.density = 0": "",
	} {
		if s, err := planOf(t, text); err != nil || strings.Join(s.Notes, "") != want {
			t.Errorf("%q: got %+v, %v, want the note %q", text, s, err, want)
		}
	}
}
