package viewer

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/files"
)

func write(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func save(t *testing.T, server tab) string {
	_, text := server.fetch("scenario.toml", nil)
	return write(t, filepath.Join(t.TempDir(), "saved.toml"), string(text))
}

func TestEveryChangeReplaysFromAnyFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "heat.asc", "ncols 2\nnrows 1\nxllcorner 1000\nyllcorner 2000\ncellsize 50\n6 12\n")
	write(t, "hill.toml", "plants = 1500\nsteps = 3\n[world]\nleft = 1000\nbottom = 2000\nwidth = 100\nheight = 50\n[environment.temperature]\nraster = 'heat.asc'\n")
	server := view(t, onCPU, "hill.toml")
	t.Chdir(t.TempDir())

	before := save(t, server)
	var last status
	for _, offer := range answer[about](server, "about", nil).Offers {
		c := change{Kind: offer.Kind, Amount: offer.Usual, Species: "birch", Everywhere: !offer.Placed}
		if offer.Placed {
			c.X, c.Y, c.Radius = 50.123, 25, 12+5*float64(last.Step)
		}
		server.order(order{Action: "change", Change: c})
		last = server.step(2)
		saved := save(t, server)
		if replay(t, saved) != last.Digest || !strings.Contains(string(must(os.ReadFile(saved))), last.Digest) {
			t.Errorf("after a change of kind %s, the saved scenario does not give %s", offer.Kind, last.Digest)
		}
		if replay(t, before, fmt.Sprint("steps=", last.Step)) == last.Digest {
			t.Errorf("a change of kind %s changed nothing", offer.Kind)
		}
		before = saved
	}
	if len(last.Changes) != 5 || last.Changes[0].Text != "clear the plants within 12 m of (1050.12, 2025)" {
		t.Errorf("the changes are %v", last.Changes)
	}

	if server.order(order{Action: "restart"}); server.step(last.Step).Digest != last.Digest {
		t.Error("a restart does not replay the changes")
	}
	if s := server.order(order{Action: "reset"}); s.Changed || s.Changes != nil || server.playOut().Digest != replay(t, save(t, server)) {
		t.Errorf("a reset left %+v", s)
	}
}

func TestARunMovesBetweenBackEnds(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		if hardware.Backend != engine.GPU {
			return
		}
		hardware.Backend = engine.CPU
		server := view(t, hardware, "woodland", few)
		var last status
		for _, backend := range []engine.Backend{engine.GPU, engine.CPU} {
			server.order(order{Action: "change", Change: change{Kind: "thin", Amount: 0.2, Everywhere: true}})
			server.order(order{Action: "move", Backend: backend})
			last = server.step(2)
			if c, _ := server.frame(server.whole(60, 40)); last.Backend != backend || len(last.Passes.Rules) == 0 || len(c.Divisions) == 0 {
				t.Errorf("on the %s: %+v, with the divisions %q", backend, last, c.Divisions)
			}
		}
		if replay(t, save(t, server)) != last.Digest {
			t.Error("the run is not the one that its scenario gives")
		}
	})
}

func TestAMoveThatFailsLosesNothing(t *testing.T) {
	server := view(t, engine.Hardware{Backend: engine.CPU, Device: "no such device"}, "woodland", few, "steps=4")
	server.step(2)
	if response, body := exchange(server.request("order", order{Action: "move", Backend: engine.GPU})); response.StatusCode == http.StatusOK {
		t.Fatalf("it moved: %s", body)
	}
	if end := server.playOut(); end.Backend != engine.CPU || end.Digest != replay(t, "woodland", few, "steps=4") {
		t.Errorf("the run ended as %+v", end)
	}
}

func TestARunEndsWhereItsSeriesDoes(t *testing.T) {
	name := write(t, filepath.Join(t.TempDir(), "short.toml"), "plants = 500\nsteps = 2\n[environment.temperature]\nyearly = [8, 9, 10, 11]\n")
	server := view(t, onCPU, name)
	if s := server.playOut(); s.Step != 2 || s.Stuck != "" {
		t.Errorf("it first paused as %+v", s)
	}
	if s := server.playOut(); s.Step != 4 || !strings.Contains(s.Stuck, "series") || s.Digest != replay(t, save(t, server)) {
		t.Errorf("it ended as %+v", s)
	}
}

func TestARunThatFailsCanBeSeenSavedAndRestarted(t *testing.T) {
	server := view(t, engine.Hardware{Backend: engine.CPU, MemoryLimit: 20 << 20}, "woodland", "plants=10000")
	server.step(2)
	server.order(order{Action: "change", Change: change{Kind: "introduce", Species: "oak", Amount: 1e6, Everywhere: true}})
	end := server.playOut()
	if !end.Failed || !strings.Contains(end.Stuck, "events.1") {
		t.Fatalf("with too little memory it ended as %+v", end)
	}
	if c, _ := server.frame(server.whole(20, 20)); c.Step != end.Step {
		t.Errorf("it failed after step %d, but step %d is shown", end.Step, c.Step)
	}
	if saved := must(files.LoadScenario(save(t, server))); saved.Steps != end.Step {
		t.Errorf("it is saved up to step %d", saved.Steps)
	}
	if s := server.order(order{Action: "restart"}); s.Failed || server.step(1).Step != 1 {
		t.Errorf("it restarted as %+v", s)
	}
}

func TestCommandsDoNotWaitForAFrame(t *testing.T) {
	s := must(Open(t.Context(), "woodland", must(files.LoadScenario("woodland", "plants=300")), nil, onCPU))
	defer s.Close()
	var e *exposure
	err := s.look(t.Context(), func() (err error) {
		e, err = s.expose(shot{X: 10, Y: 10, Scale: 0.5, Elevation: 90, Width: 40, Height: 40, Samples: 1, Colour: "light", Plants: "all"})
		return err
	}, func() error {
		before := e.stage.Draw(e.view)
		for _, action := range []string{"step", "pause", "restart", "step"} {
			if err := s.command(t.Context(), func() error { return s.obey(order{Action: action}) }); err != nil {
				return err
			}
		}
		if string(e.stage.Draw(e.view).Pix) != string(before.Pix) {
			t.Error("the commands changed the frame that was being drawn")
		}
		return nil
	})
	if step := s.status.Load().Step; err != nil || step != 1 {
		t.Errorf("the run is at step %d: %v", step, err)
	}
}
