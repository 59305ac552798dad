// Package picture draws a [models.Scene] from above, from the side or obliquely, in sunlight.
//
// [NewStage] indexes a scene once. Any number of goroutines can then draw views of it, each at a cost that
// follows what can be seen. A picture does not depend on the order of the scene's plants.
package picture

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/weald-sim/weald/engine/bulk"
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
	levels          [][]node
	tallest, widest float64
	// sparseness is the factor by which plants too small to see are enlarged, where there is room for that.
	sparseness float64
	// counts holds the plants of each species.
	counts []int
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
	s := &Stage{site: site, scene: scene, animals: slices.Clone(scene.Animals), counts: make([]int, len(site.Species)), sparseness: 1}
	slices.SortFunc(s.animals, func(a, b models.Animal) int { return cmp.Compare(a.ID.Uint64(), b.ID.Uint64()) })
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
	var measuring sync.WaitGroup
	measuring.Go(s.measure)
	s.buildTree()
	measuring.Wait()
	return s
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
	return bulk.AllCores.Order(bulk.Keys{Low: keys, Tie: func(a, b uint32) int { return cmp.Compare(plants[a].ID.Uint64(), plants[b].ID.Uint64()) }})
}

// spread puts a zero between every two of 16 bits.
func spread(x uint32) uint32 {
	x = (x | x<<8) & 0x00ff00ff
	x = (x | x<<4) & 0x0f0f0f0f
	x = (x | x<<2) & 0x33333333
	return (x | x<<1) & 0x55555555
}

func (s *Stage) measure() {
	const visibleCover = 0.12
	crowns := 0.0
	for i := range s.sprites {
		p := &s.sprites[i]
		crowns += math.Pi * float64(p.radius) * float64(p.radius)
		if int(p.species) < len(s.counts) {
			s.counts[p.species]++
		}
	}
	if crowns > 0 {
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
	s.tallest, s.widest = float64(level[0].height), float64(level[0].radius)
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
