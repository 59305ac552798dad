package lsystem

import (
	"slices"
	"sync"

	"github.com/weald-sim/weald/models"
)

// trunkRadius is a part of the plant's size. Only pictures need it, since wood stops no light.
const trunkRadius = 0.02

// outline returns how high and how far from the stem a plant's leaves reach.
func (k kind) outline(p Plant) (height, radius float32) {
	leaf := k.LeafRadius * p.Size
	return (p.Crown.Top + 1) * leaf, (p.Crown.Spread + 1) * leaf
}

// Sketch implements [models.Model].
func (f *Forest) Sketch(scene *models.Scene) error {
	plants, err := f.Plants.Own().Rows()
	if err != nil {
		return err
	}
	scene.Plants, scene.Animals, scene.Ranks = slices.Grow(scene.Plants[:0], len(plants)), scene.Animals[:0], f.World.Ranks()
	for _, p := range plants {
		at := f.World.Space().Metres(p.Pos)
		height, radius := f.kinds[p.Species].outline(p)
		scene.Plants = append(scene.Plants, models.Plant{
			ID: p.ID, X: at.X, Y: at.Y, Species: p.Species, Age: p.Age,
			Height: height, Radius: radius, Stem: 2 * trunkRadius * p.Size, Mass: p.Mass, Light: p.Light,
		})
	}
	library := f.library
	scene.Body = func(i int, parts []models.Part) []models.Part { return library.body(plants[i], parts) }
	scene.Slant = f.config.slant(f.config.Sun.Elevation, f.config.Sun.Azimuth).Times(-1)
	return nil
}

var spareTurtles = sync.Pool{New: func() any { return new([]turtle) }}

// body appends a plant's wood and then its leaves, less what storms have broken off.
func (l *library) body(p Plant, parts []models.Part) []models.Part {
	k, spare := l.kinds[p.Species], spareTurtles.Get().(*[]turtle)
	defer spareTurtles.Put(spare)
	s := l.skeletons[k.shapeOf(p)]
	*spare = s.walk(p.Form, *spare)
	end := func(joint int32) (at [3]float32, kept bool) {
		point := (*spare)[joint].at.aboveGround()
		scaled := point.times(p.Size)
		return [3]float32{scaled.X, scaled.Y, scaled.Z}, p.Kept.holds(point.times(1 / k.LeafRadius))
	}
	for i, j := range s.joints {
		from, _ := end(j.Parent)
		if to, kept := end(int32(i)); kept && j.Forward > 0 && s.thickness[i] > 0 {
			parts = append(parts, models.Part{From: from, To: to, Radius: trunkRadius * p.Size * s.thickness[i]})
		}
	}
	for _, tip := range s.tips {
		if at, kept := end(tip); kept {
			parts = append(parts, models.Part{From: at, To: at, Radius: k.LeafRadius * p.Size, Leaf: true})
		}
	}
	return parts
}
