// Package picture draws a [models.Scene] from above, from the side or obliquely, in sunlight.
//
// [NewStage] indexes a scene once. Any number of goroutines can then draw views of it, each at a cost that
// follows what can be seen. A picture does not depend on the order of the scene's plants.
//
// If a scene is spread over ranks, all make the same calls from one goroutine, and the leader gets the picture that the whole scene gives.
// The end of a rank is not reported here, but by the team's next exchange.
package picture

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/models"
)

// Stage is a scene that is ready to be drawn. The scene must not change while its stage is in use.
type Stage struct {
	site    Site
	scene   *models.Scene
	animals []models.Animal
	// sprites are ordered by prominence and then along a Z-curve, so that neighbours in the list are alike and near.
	sprites []sprite
	// levels are a tree: a node of levels[0] bounds a run of sprites, and a higher one a run of nodes.
	levels [][]node
	measures
}

// measures are of the whole scene, on all its ranks.
type measures struct {
	tallest, widest float64
	// sparseness is the factor by which plants too small to see are enlarged, where there is room for that.
	sparseness float64
	// counts holds the plants of each species.
	counts                  []int
	plantCount, animalCount int
}

// sprite is what drawing needs of a plant.
type sprite struct {
	x, y, height, radius, stem float32
	// prominence is the plant's size over the root of a fraction drawn from its ID. To draw just those whose
	// prominence reaches some radius, and to enlarge them to it, keeps the cover of each kind of plant.
	prominence     float32
	index, species int32
}

// node bounds stems, and holds the greatest of their other measures.
type node struct{ left, bottom, right, top, height, radius, prominence float32 }

func nodeOf(p *sprite) node {
	return node{p.x, p.y, p.x, p.y, p.height, max(p.radius, p.stem), p.prominence}
}

const (
	spritesPerNode = 16
	nodesPerNode   = 4
	spritesPerTask = 1 << 14
)

// NewStage prepares a scene. It takes 34 bytes a plant, and 20 more for a moment.
func NewStage(site Site, scene *models.Scene) *Stage {
	s := &Stage{site: site, scene: scene}
	s.arrange()
	var building sync.WaitGroup
	building.Go(s.buildTree)
	s.count()
	building.Wait()
	if len(s.levels) > 0 {
		root := s.levels[len(s.levels)-1][0]
		s.tallest, s.widest = float64(root.height), float64(root.radius)
	}
	s.tallest, s.widest = ranks.Merged(s.team(), s.tallest, math.Max), ranks.Merged(s.team(), s.widest, math.Max)
	return s
}

func (s *Stage) team() *ranks.Team { return s.scene.Ranks }

// arrange puts the plants and the animals in the order in which they are painted.
func (s *Stage) arrange() {
	scene := s.scene
	s.animals = slices.Clone(scene.Animals)
	slices.SortFunc(s.animals, func(a, b models.Animal) int {
		return cmp.Or(cmp.Compare(a.ID.Uint64(), b.ID.Uint64()), cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y))
	})
	order := s.order()
	s.sprites = bulk.Make[sprite](len(order))
	bulk.AllCores.Split(len(order), spritesPerTask, func(from, to int) {
		// The first loop only copies, so that its misses of the cache overlap.
		for i, index := range order[from:to] {
			p := &scene.Plants[index]
			s.sprites[from+i] = sprite{p.X, p.Y, p.Height, p.Radius, p.Stem, 0, int32(index), p.Species}
		}
		for i, index := range order[from:to] {
			s.sprites[from+i].prominence = prominence(&scene.Plants[index])
		}
	})
}

// Site returns where the scene stands.
func (s *Stage) Site() Site { return s.site }

// Scene returns the scene.
func (s *Stage) Scene() *models.Scene { return s.scene }

// Tallest returns the height of the tallest plant.
func (s *Stage) Tallest() float64 { return s.tallest }

func prominence(p *models.Plant) float32 {
	return max(p.Radius, p.Height/16, p.Stem) / float32(math.Sqrt(fraction(scramble(p.ID.Low+scramble(p.ID.High+1)))))
}

// order returns the plants' indices, by the octave of their prominence, then along the curve, and then by ID.
func (s *Stage) order() []uint32 {
	const curveBits, octaves = 13, 64
	plants := s.scene.Plants
	cells := float32((1<<curveBits - 1) / max(s.site.Extent.Width, s.site.Extent.Height))
	along := func(x float32) uint32 { return spread(uint32(clamp(int(x*cells), 0, 1<<curveBits-1))) }
	keys := bulk.Make[uint32](len(plants))
	bulk.AllCores.Split(len(plants), spritesPerTask, func(from, to int) {
		for i := from; i < to; i++ {
			p := &plants[i]
			octave := clamp(127+octaves/2-int(math.Float32bits(prominence(p))>>23), 0, octaves-1)
			keys[i] = uint32(octave)<<(2*curveBits) | along(p.Y)<<1 | along(p.X)
		}
	})
	return bulk.AllCores.Order(bulk.Keys{Low: keys, Tie: func(i, j uint32) int {
		a, b := &plants[i], &plants[j]
		return cmp.Or(cmp.Compare(a.ID.Uint64(), b.ID.Uint64()), cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y), cmp.Compare(a.Species, b.Species))
	}})
}

// spread puts a zero between every two of 16 bits.
func spread(x uint32) uint32 {
	x = (x | x<<8) & 0x00ff00ff
	x = (x | x<<4) & 0x0f0f0f0f
	x = (x | x<<2) & 0x33333333
	return (x | x<<1) & 0x55555555
}

func (s *Stage) count() {
	const visibleCover = 0.12
	var squares bulk.Sum
	counts := make([]int, len(s.site.Species), len(s.site.Species)+2)
	for i := range s.sprites {
		p := &s.sprites[i]
		squares.Add(p.radius * p.radius)
		if int(p.species) < len(counts) {
			counts[p.species]++
		}
	}
	totals := append(counts, len(s.sprites), len(s.animals))
	_ = ranks.Combine(s.team(), totals, ranks.Sum) // the next exchange will tell
	s.counts, s.plantCount, s.animalCount, s.sparseness = totals[:len(counts)], totals[len(counts)], totals[len(counts)+1], 1
	if crowns := math.Pi * ranks.Merged(s.team(), squares, bulk.Sum.Plus).Value(); crowns > 0 {
		s.sparseness = max(1, math.Sqrt(visibleCover*s.site.Extent.Width*s.site.Extent.Height/crowns))
	}
}

func (s *Stage) buildTree() {
	if len(s.sprites) == 0 {
		return
	}
	level := bound(s.sprites, spritesPerNode, boundSprites)
	for s.levels = append(s.levels, level); len(level) > 1; s.levels = append(s.levels, level) {
		level = bound(level, nodesPerNode, boundNodes)
	}
}

// bound returns a node for each run of children.
func bound[T any](children []T, run int, boundsOf func([]T) node) []node {
	nodes := make([]node, (len(children)+run-1)/run)
	bulk.AllCores.Split(len(nodes), spritesPerTask/run, func(from, to int) {
		for i := from; i < to; i++ {
			nodes[i] = boundsOf(children[i*run : min((i+1)*run, len(children))])
		}
	})
	return nodes
}

func boundSprites(sprites []sprite) node {
	n := nodeOf(&sprites[0])
	for i := range sprites[1:] {
		n.include(nodeOf(&sprites[1+i]))
	}
	return n
}

func boundNodes(nodes []node) node {
	n := nodes[0]
	for _, other := range nodes[1:] {
		n.include(other)
	}
	return n
}

func (n *node) include(other node) {
	n.left, n.bottom, n.right, n.top = min(n.left, other.left), min(n.bottom, other.bottom), max(n.right, other.right), max(n.top, other.top)
	n.height, n.radius, n.prominence = max(n.height, other.height), max(n.radius, other.radius), max(n.prominence, other.prominence)
}

// walk visits the sprites under the nodes that are wanted.
func (s *Stage) walk(wanted func(*node) bool, visit func([]sprite)) {
	var descend func(level, i int)
	descend = func(level, i int) {
		switch {
		case !wanted(&s.levels[level][i]):
		case level == 0:
			visit(s.sprites[i*spritesPerNode : min((i+1)*spritesPerNode, len(s.sprites))])
		default:
			for child := i * nodesPerNode; child < min((i+1)*nodesPerNode, len(s.levels[level-1])); child++ {
				descend(level-1, child)
			}
		}
	}
	if len(s.levels) > 0 {
		descend(len(s.levels)-1, 0)
	}
}
