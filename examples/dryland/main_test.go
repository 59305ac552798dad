package main

import (
	"errors"
	"math"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/models/modeltest"
)

func TestEveryMachineAndEveryResumedRunAgree(t *testing.T) { modeltest.Check(t, model, 2) }

func TestTheRainIsOnTheGroundInTheSoilOrInTheShrubs(t *testing.T) {
	const side, rain = 40, 100
	const fallen = side * side * rain
	for _, torus := range []bool{false, true} {
		world := enginetest.NewWorld(t, engine.Config{Width: side, Height: side, Torus: torus, Hardware: engine.Hardware{Backend: engine.CPU}})
		shrubs := engine.NewTable[Shrub](world)
		ground, err := engine.NewLayers[Ground](world, engine.Raster{Columns: side, Rows: side})
		if err = errors.Join(err, shrubs.AddBlank(60)); err != nil {
			t.Fatal(err)
		}
		stepErr := world.Step(t.Context(), plantPass(shrubs), rootPass(shrubs, ground), weatherPass(ground, rain),
			flowPass(ground, ground), flowPass(ground, ground), drinkPass(shrubs, ground))
		rows, rowsErr := shrubs.Rows()
		cells, cellsErr := ground.Cells()
		if err := errors.Join(stepErr, rowsErr, cellsErr); err != nil {
			t.Fatal(err)
		}

		var drunk, left float64
		for _, s := range rows {
			drunk += float64(s.Drunk)
		}
		for _, g := range cells {
			left += float64(g.Runoff + g.Water)
		}
		if drunk < fallen/100 || math.Abs(drunk+left-fallen) > 1e-6*fallen {
			t.Errorf("of %v litres, %g were drunk and %g are left", fallen, drunk, left)
		}
	}
}
