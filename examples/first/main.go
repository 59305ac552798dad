// First is a whole model: trees that grow more slowly the more they are crowded.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

//go:generate go tool wealdgen

type Tree struct {
	kernels.Row
	Diameter, Crowding float32
}

type Stand struct{ Diameters float32 }

//weald:each
func plant(t *Tree, space kernels.Space, rng *kernels.Rand) {
	t.Pos, t.Diameter = space.Anywhere(rng), 1+rng.Float()
}

//weald:near
//weald:reach 6
func crowd(self *Tree, other Tree, d kernels.Offset) {
	self.Crowding += other.Diameter / self.Diameter / max(d.Length(), 0.1)
}

//weald:each
func grow(t *Tree, rng *kernels.Rand) (alive bool) {
	t.Diameter += fmath.Exp(-0.2 * t.Crowding)
	return rng.Float() > 0.005*t.Crowding
}

//weald:total
func measure(t Tree, stand *Stand) { stand.Diameters += t.Diameter }

func main() {
	world, err := engine.NewWorld(engine.Config{Width: 1000, Height: 1000, Torus: true, Seed: 1})
	check(err)
	defer world.Close()

	ctx, trees, stand := context.Background(), engine.NewTable[Tree](world), Stand{}
	check(trees.AddBlank(300_000))
	check(world.Run(ctx, plantPass(trees)))
	for range 50 {
		check(world.Step(ctx, crowdPass(trees, trees), growPass(trees), measurePass(trees, &stand)))
	}
	fmt.Printf("%d trees, %.1f cm on average\n", trees.Len(), stand.Diameters/float32(trees.Len()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
