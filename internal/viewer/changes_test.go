package viewer

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/examples/starter/model"
	"github.com/weald-sim/weald/files"
)

func TestAnUndoneChangeIsAsIfNeverMade(t *testing.T) {
	changes := []change{
		{Kind: "thin", Amount: 0.3, Everywhere: true},
		{Kind: "storm", Amount: 8, Everywhere: true},
		{Kind: "warm", Amount: 4, Everywhere: true},
	}
	// Each change is made after a step of its own, so the last is still to come.
	runWithout := func(left int) tab {
		server := view(t, onCPU, "woodland", few, mild, "steps=2")
		for i, c := range changes {
			server.step(1)
			if i != left {
				server.order(order{Action: "change", Change: c})
			}
		}
		return server
	}
	for i := range changes {
		server, never := runWithout(-1), runWithout(i)
		got := server.order(order{Action: "undo", Number: server.statusAfter(0).Changes[i].Number})
		if i == len(changes)-1 && got.Playing {
			t.Error("the run starts again for a change that had not happened")
		}
		for got.Playing {
			got = server.statusAfter(got.Version)
		}
		if want := never.statusAfter(0); got.Step != want.Step || got.Digest != want.Digest || len(got.Changes) != 2 {
			t.Errorf("without change %d the run is %+v, want %+v", i, got, want)
		}
		if later := server.step(2).Digest; later != never.step(2).Digest || later != replay(t, save(t, server)) {
			t.Errorf("without change %d, the run goes another way", i)
		}
	}
}

func TestTheListOfChangesSaysAllOfEachEvent(t *testing.T) {
	scenario, wanted := "plants = 100\nworld = {width = 100, height = 100}\n", []string{}
	for i, c := range [][2]string{
		{"kind = 'clear'", "clear the plants everywhere"},
		{"kind = 'clear'\nspecies = 'oak'\nmax_dbh = 7.5\nx = 10.25\ny = 20\nradius = 5", "clear oak of up to 7.5 cm dbh within 5 m of (10.25, 20)"},
		{
			"kind = 'thin'\nfraction = 0.9995\nmin_dbh = 20\nmax_dbh = 40\nevery = 5\nuntil = 50",
			"thin the plants of 20 to 40 cm dbh by 99.95% everywhere, every 5 years until year 50",
		},
		{
			"kind = 'storm'\nspecies = 'pine'\ngaps = 2\ngap_radius = 15",
			"a storm fells pine of 10 cm dbh and over in 2 gaps a hectare, of 15 m radius, everywhere",
		},
		{
			"kind = 'introduce'\nspecies = 'beech'\nplants = 9\ndbh = 12\nleft = 5\nbottom = 6\nwidth = 30\nheight = 40",
			"bring in 9 of beech, of 12 cm dbh, on 30 m by 40 m, north-east of (5, 6)",
		},
		{"kind = 'warm'\ndegrees = -0.1\nevery = 1", "change the temperature by -0.1 °C everywhere, every year"},
	} {
		scenario, wanted = scenario+fmt.Sprintf("[[events]]\nyear = %d\n%s\n", i+1, c[0]), append(wanted, c[1])
	}
	listed := view(t, onCPU, write(t, filepath.Join(t.TempDir(), "events.toml"), scenario), mild).statusAfter(0).Changes
	if !slices.EqualFunc(listed, wanted, func(e event, text string) bool { return e.Text == text && e.Number == 0 }) {
		t.Errorf("the list is %+v", listed)
	}
}

func TestAnotherModelIsChangedAndItsRunReplayed(t *testing.T) {
	catalogue := files.Catalogue{model.Model}
	s := must(Open(t.Context(), "mine", must(catalogue.Load("", "trees=300", "world.width=30")), nil, onCPU))
	defer s.Close()
	obey := func(o order) error { return s.command(t.Context(), func() error { return s.obey(o) }) }
	for _, c := range []change{{Kind: "growth", Amount: 3, Everywhere: true, Species: "trees"}, {Kind: "fell", X: 9, Y: 9, Radius: 9, Amount: 1}} {
		if err := errors.Join(obey(order{Action: "change", Change: c}), obey(order{Action: "step"})); err != nil {
			t.Fatal(err)
		}
	}
	refusal := obey(order{Action: "change", Change: change{Kind: "growth", Amount: 11, Everywhere: true}})
	if want := "that change cannot be made: growth is 11, but must be from 0 to 10"; fmt.Sprint(refusal) != want {
		t.Errorf("got %v, want %s", refusal, want)
	}
	digestOf := func(scenario *files.Scenario) string {
		replayed := must(scenario.Open(t.Context(), onCPU))
		defer replayed.Close()
		if err := errors.Join(replayed.Step(t.Context()), replayed.Step(t.Context())); err != nil {
			t.Fatal(err)
		}
		return must(replayed.Engine().Digest())
	}
	shown := s.status.Load().Digest
	if saved := must(catalogue.ParseSaved(must(s.scenario.TOML()))); digestOf(saved) != shown || digestOf(s.original) == shown {
		t.Error("the saved scenario does not replay the changes")
	}
}

func TestAViewThatShowsLittleSaysWhy(t *testing.T) {
	for want, c := range map[string]struct{ scenario, plants, show string }{
		"There are no plants": {"five-trees", "plants=0", "all"},
		"no field is chosen":  {"five-trees", "plants=9", "none"},
		"have no height":      {"zoi", "plants=9", "all"},
	} {
		server := view(t, onCPU, c.scenario, c.plants)
		q := server.whole(60, 40)
		q.Plants, q.Elevation = c.show, 0
		if caption, _ := server.frame(q); !strings.Contains(caption.Hint, want) {
			t.Errorf("got %q, want %q", caption.Hint, want)
		}
	}
}
