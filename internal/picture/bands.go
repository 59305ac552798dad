package picture

import (
	"slices"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// bands divides an image among goroutines, and if the scene is spread, among ranks.
type bands[T any] struct {
	// values holds the image's rows. Each is so many rows of a canvas.
	values         []T
	rows, perBand  int
	samplesPerRow  int
	everyRankNeeds bool
}

// paint fills the image with what a painter would put on its whole canvas. Each goroutine calls start once for its worker, with
// a painter of all that can appear in its bands, and their colours. Unless every rank needs the image, only the leader gets all of it.
func (b bands[T]) paint(whole *painter, colour Colouring, start func(*painter, Colouring) (work func(top, bottom int))) {
	team := whole.stage.team()
	if team.Size() == 1 {
		bulk.AllCores.SplitAmong(b.rows, b.perBand, func() func(int, int) { return start(whole, colour) })
		return
	}
	// A rank takes few rows in a turn, so that it holds fewer of the others' plants than of its own.
	const mostBands, fewestTurns = 4, 4
	threads := ranks.Merged(team, min(bulk.AllCores.Count(), mostBands), func(a, b int) int { return min(a, b) })
	share, stride := min(b.perBand*threads, (b.rows-1)/(fewestTurns*team.Size())+1), len(b.values)/b.rows
	for first := 0; first < b.rows; first += share * team.Size() {
		rowsOf := func(rank int) (top, bottom int) {
			return min(first+rank*share, b.rows), min(first+(rank+1)*share, b.rows)
		}
		var parcels []parcel
		for rank := range team.Size() {
			top, bottom := rowsOf(rank)
			parcels = append(parcels, whole.on(&canvas{right: whole.right, top: top * b.samplesPerRow, bottom: bottom * b.samplesPerRow}).pack(colour))
		}
		guests, err := deliver(team, parcels)
		if err != nil {
			return // the next exchange will tell
		}
		top, bottom := rowsOf(team.Rank())
		p, ownColour := guests.unpack(whole, colour)
		bulk.AllCores.SplitAmong(bottom-top, (share-1)/threads+1, func() func(int, int) {
			work := start(p, ownColour)
			return func(from, to int) { work(top+from, top+to) }
		})
		collect := ranks.ToLeader[T]
		if b.everyRankNeeds {
			collect = ranks.Gather[T]
		}
		painted, _ := collect(team, b.values[top*stride:bottom*stride]...) // likewise
		for rank, values := range painted {
			top, _ := rowsOf(rank)
			copy(b.values[top*stride:], values)
		}
	}
}

// parcel is what a rank sends of its scene to one that paints a band.
type parcel struct {
	guests  []guest
	parts   []models.Part
	animals []models.Animal
}

// guest is a plant with all that the scene and the view say of it. Its parts follow those of the guest before.
type guest struct {
	models.Plant
	heading kernels.Offset
	value   float64
	parts   int
}

// pack returns what may appear on the canvas.
func (p *painter) pack(colour Colouring) (sent parcel) {
	if p.top == p.bottom {
		return sent
	}
	var indices []int32
	p.visit(func(*node) bool { return true }, func(plant *sprite, _ vector) { indices = append(indices, plant.index) })
	slices.Sort(indices)
	indices = slices.Compact(indices) // on a torus, one may appear twice
	scene := p.stage.scene
	sent.guests = make([]guest, len(indices))
	for i, index := range indices {
		g := &sent.guests[i]
		if g.Plant = scene.Plants[index]; len(scene.Headings) > 0 {
			g.heading = scene.Headings[index]
		}
		if colour.Value != nil {
			g.value = colour.Value(int(index))
		}
		if stature(g.Radius, g.Height) >= p.smallestBody {
			p.parts = scene.Body(int(index), p.parts[:0])
			sent.parts, g.parts = append(sent.parts, p.parts...), len(p.parts)
		}
	}
	p.visitAnimals(func(a models.Animal, _ vector, _ float64) { sent.animals = append(sent.animals, a) })
	return sent
}

// deliver returns as one parcel those that all ranks have for this one.
func deliver(team *ranks.Team, parcels []parcel) (got parcel, err error) {
	if got.guests, err = deliverEach(team, parcels, func(p parcel) []guest { return p.guests }); err != nil {
		return got, err
	}
	if got.parts, err = deliverEach(team, parcels, func(p parcel) []models.Part { return p.parts }); err != nil {
		return got, err
	}
	got.animals, err = deliverEach(team, parcels, func(p parcel) []models.Animal { return p.animals })
	return got, err
}

func deliverEach[T any](team *ranks.Team, parcels []parcel, contents func(parcel) []T) ([]T, error) {
	out := make([][]T, len(parcels))
	for rank, p := range parcels {
		out[rank] = contents(p)
	}
	in, err := ranks.Exchange(team, out)
	return slices.Concat(in...), err
}

// unpack returns a painter like another, but of the parcel's scene, and the colouring for that.
func (got parcel) unpack(like *painter, colour Colouring) (*painter, Colouring) {
	count := len(got.guests)
	scene := &models.Scene{Plants: make([]models.Plant, count), Headings: make([]kernels.Offset, count), Animals: got.animals}
	values, firstParts := make([]float64, count), make([]int, count+1)
	for i, g := range got.guests {
		scene.Plants[i], scene.Headings[i], values[i], firstParts[i+1] = g.Plant, g.heading, g.value, firstParts[i]+g.parts
	}
	all := got.parts
	scene.Body = func(i int, parts []models.Part) []models.Part {
		return append(parts, all[firstParts[i]:firstParts[i+1]]...)
	}
	if colour.Value != nil {
		colour.Value = func(i int) float64 { return values[i] }
	}
	p := like.on(like.canvas)
	p.cast = new(*like.cast)
	p.stage = &Stage{site: like.stage.site, scene: scene, measures: like.stage.measures}
	p.stage.arrange()
	p.stage.buildTree()
	return p, colour
}
