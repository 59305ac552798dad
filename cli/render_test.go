package cli

import (
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/internal/run"
)

func widthOf(t *testing.T, path string) int {
	t.Helper()
	drawn, err := png.Decode(strings.NewReader(textOf(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return drawn.Bounds().Dx()
}

func TestRenderDrawsWhatTheRunDrew(t *testing.T) {
	t.Chdir(t.TempDir())
	for scenario, smaller := range map[string]string{"five-trees": "", "zoi": "", "lsystem": " --set plants=300"} {
		wealdRuns(t, "run "+scenario+smaller+" --steps 5 --set output.snapshot_every=2 --out "+scenario)
		wealdRuns(t, "render --width "+strconv.Itoa(widthOf(t, scenario+"/forest.png"))+" "+scenario)
		if textOf(t, scenario+"/render.png") != textOf(t, scenario+"/forest.png") {
			t.Errorf("%s's saved state does not give its forest.png", scenario)
		}
		if page := textOf(t, scenario+"/report.html"); !strings.Contains(page, recordOf(t, scenario)["digest"].(string)) {
			t.Errorf("%s's report lacks its digest", scenario)
		}

		wealdRuns(t, "render --width 320 --view oblique --animate "+scenario)
		animation, err := gif.DecodeAll(strings.NewReader(textOf(t, scenario+"/render.gif")))
		if err != nil || len(animation.Image) != 4 || string(animation.Image[0].Pix) == string(animation.Image[3].Pix) {
			t.Errorf("%s's animation does not show steps 0, 2, 4 and 5: %v", scenario, err)
		}
	}

	wealdRuns(t, "render five-trees --width 320 --step 2 --at 10,-20 --span 40 --view side --colour age --ground ground_light")
	wealdRuns(t, "render five-trees/state-000002.weald --width 320 --extent -10,-40,30,0 --elevation 0 --colour age --ground ground_light -o same.png")
	if textOf(t, "five-trees/render-2.png") != textOf(t, "same.png") {
		t.Error("two ways of naming a step, a place and a direction give different pictures")
	}
	wealdRuns(t, "render zoi --width 320 --animate --compact -o frame.png")
	if frames, _ := filepath.Glob("frame-*.png"); len(frames) != 4 || widthOf(t, "frame-000005.png") != 320 {
		t.Errorf("the frames are %v", frames)
	}
}

func TestRenderRefusesWithTheCause(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run zoi --steps 2 --out z")
	putText(t, "cut.weald", textOf(t, "z/checkpoint.weald")[:500])
	for flags, message := range map[string]string{
		"nowhere":                 "does not exist",
		".":                       "no saved state",
		"cut.weald":               "cut.weald",
		"z/plants.csv":            "plants.csv",
		"z --animate":             "snapshot_every",
		"z --step 1":              "no snapshot of step 1",
		"z --view below":          "above, side or oblique",
		"z --colour height":       "species, light, size, age",
		"z --ground soil":         "auto, none",
		"z --at 1,1":              "--span",
		"z --at 500,1 --span 9":   "outside the world",
		"z --at NaN,1 --span 9":   "outside the world",
		"z --span 0":              "--span is 0",
		"z --extent 5,5,1,1":      "x1 must be above x0",
		"z --elevation 91":        "from 0 to 90",
		"z --width 100000":        "from 320 to 8000",
		"z -o z/forest.png":       "--overwrite",
		"z -o z/checkpoint.weald": "must end in .png",
		"z -o missing/a.png":      "cannot write",
	} {
		if got := wealdFails(t, "render "+flags); !strings.Contains(got, message) {
			t.Errorf("%s: it says %q, want %q", flags, got, message)
		}
	}
	if _, err := os.Stat("z/render.png"); err == nil {
		t.Error("a refused command left a picture")
	}
}

func TestPlotDrawsAStemMapAndChangesNoRow(t *testing.T) {
	for _, line := range []string{
		"compete utm.csv --radius 10 --index hegyi,count,nearest", "compete one-spot.csv --radius 1", "compete unmapped.csv --radius 5",
		"light spreadsheet.csv --elevation 40",
	} {
		words, path := strings.SplitN(line, " ", 3), filepath.Join(t.TempDir(), "map.png")
		want, _, _ := runOnStems(t, words[0], awkwardMaps+words[1], words[2])
		if got, stderr, status := runOnStems(t, words[0], awkwardMaps+words[1], words[2]+" --plot "+path); status != 0 || got != want || widthOf(t, path) < 1000 {
			t.Errorf("%s: status %d, %q, and the rows %q, want %q", line, status, stderr, got, want)
		}
		for flags, message := range map[string]string{path: "--overwrite", "7": ".png", "a.png -o a.png": "another flag"} {
			if rows, stderr, _ := runOnStems(t, words[0], awkwardMaps+words[1], words[2]+" --plot "+flags); rows != "" || !strings.Contains(stderr, message) {
				t.Errorf("%s --plot %s: it says %q, want %q", line, flags, stderr, message)
			}
		}
	}
}

func TestRenderPaintsALayerAsItIsAtThatStep(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run warming --set plants=50 --steps 0 --out warming")
	model, _, err := run.State{Path: "warming/checkpoint.weald"}.Open(t.Context(), nil, engine.Hardware{Backend: engine.CPU})
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	subject, err := picture.SubjectOf(model, "", "temperature")
	if err != nil {
		t.Fatal(err)
	}
	if g := subject.Ground; !g.Varies || g.High-g.Low < 1 {
		t.Errorf("the temperature runs from %g to %g, though it falls with height", g.Low, g.High)
	}
}

func TestRenderRefusesTheStatesOfAnotherRun(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run --set plants=5 --steps 2 --set output.snapshot_every=1 --out wood")
	wealdRuns(t, "run zoi --set plants=5 --steps 1 --out zoi")
	for file, want := range map[string]string{"state-000000.weald": "it holds step 1, not 0", "state-000001.weald": "not of the same run"} {
		own := textOf(t, "wood/"+file)
		putText(t, "wood/"+file, textOf(t, "zoi/checkpoint.weald"))
		if said := wealdFails(t, "render wood --animate"); !strings.Contains(said, want) {
			t.Errorf("%s: %s", file, said)
		}
		putText(t, "wood/"+file, own)
	}
}
