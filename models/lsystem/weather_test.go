package lsystem

import (
	"maps"
	"testing"

	"github.com/weald-sim/weald/engine"
)

func TestAStormWithoutForceChangesNoOtherDraw(t *testing.T) {
	standing := func(snow, wind Storm) map[uint64]Plant {
		c := Flat()
		c.Plants, c.Snow, c.Wind = 200, snow, wind
		f, err := New(t.Context(), c, engine.Hardware{Backend: engine.CPU})
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		for range 15 {
			if err := f.Step(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		plants := map[uint64]Plant{}
		for _, p := range must(f.Plants.Rows()) {
			plants[p.ID.Uint64()] = p
		}
		return plants
	}
	gale := Storm{Chance: 1, Force: 10}
	calm, windy := standing(Storm{}, Storm{}), standing(Storm{}, gale)
	if maps.Equal(calm, windy) {
		t.Error("the wind does nothing")
	}
	if !maps.Equal(standing(Storm{Chance: 1, Force: 1e-20}, gale), windy) {
		t.Error("snow that weighs nothing changes what the wind does")
	}
	if !maps.Equal(standing(Storm{}, Storm{Chance: 1}), calm) {
		t.Error("wind without force changes the forest")
	}
}
