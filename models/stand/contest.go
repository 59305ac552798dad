package stand

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/compete"
	"github.com/weald-sim/weald/kernels/contract"
)

// contest is a Competition under way.
type contest struct {
	*site
	options Competition
	circle  compete.Circle
	// sizes are the dbh or the heights, and members the stems that have one.
	sizes   []float64
	members []int32
	crowns  crownSizes
	table   *engine.Table[compete.Stem]
	// scale is what the table's sizes were multiplied by.
	scale float64
}

func newContest(stems *Stems, options Competition) (*contest, error) {
	if err := cmp.Or(options.Check(), options.checkSizes(stems)); err != nil {
		return nil, err
	}
	site, err := newSite(stems, options.Plot)
	if err != nil {
		return nil, err
	}
	c := &contest{site: site, options: options, sizes: stems.DBH}
	c.circle = compete.Circle{Radius: float32(options.Radius), MinDistance: float32(options.MinDistance)}
	if options.ByHeight {
		c.sizes = stems.Height
	}
	c.members = c.sized(c.sizes)

	circle, count := math.Pi*options.Radius*options.Radius, float64(len(c.members))
	if pairs := count * count * circle / max(c.stems.area(), circle); pairs > mostPairs {
		return nil, fmt.Errorf("--radius %g would give about %.0e pairs of neighbours, over the limit of %g", options.Radius, pairs, mostPairs)
	}
	if c.Torus && 2*options.Radius > min(c.edges.width(), c.edges.height()) {
		c.note("the circle is wider than the torus, where each neighbour counts only once")
	}
	if slices.Contains(options.Indices, Overlap) {
		c.crowns, err = c.sizeCrowns(options.Allometry, false)
	}
	return c, err
}

func (c *contest) measure(ctx context.Context, index Index, values []float32) error {
	switch index {
	case Overlap:
		return c.overlap(ctx, values)
	case Nearest:
		return c.nearest(ctx, c.members, values)
	case NCI:
		return c.nci(ctx, values)
	}
	if err := c.placeStems(index); err != nil {
		return err
	}
	pass := map[Index]func(self, other contract.Table[compete.Stem], c compete.Circle) engine.Pass{
		Count: compete.CountPass, Hegyi: compete.HegyiPass, RK1: compete.RK1Pass, RK2: compete.RK2Pass, BAL: compete.BALPass,
	}[index]
	if err := c.world.Run(ctx, pass(c.table, c.table, c.circle)); err != nil {
		return err
	}
	err := gather(c.table, c.members, func(i int32, stem compete.Stem) {
		switch sum := stem.Index.Value(); {
		case index == Count:
			values[i] = float32(stem.Neighbours)
		case index == BAL:
			values[i] = sum * basalAreaOfUnitStem
		case stem.OnSpot > 0:
		case index == RK1:
			values[i] = sum
		default:
			values[i] = sum / stem.Size
		}
	})
	c.noteOneSpot(index, c.members, values)
	return err
}

// basalAreaOfUnitStem is the square metres of a stem one centimetre across.
const basalAreaOfUnitStem = math.Pi / 4 / 100 / 100

// placeStems makes the table, unless the last index left one that serves.
func (c *contest) placeStems(index Index) (err error) {
	scale := 1.0
	if index == Count && c.table != nil {
		return nil
	}
	if index == Hegyi {
		var largest float64
		for _, i := range c.members {
			largest = max(largest, c.sizes[i])
		}
		_, exponent := math.Frexp(largest)
		scale = math.Ldexp(1, -exponent)
	}
	if c.scale != scale {
		c.scale = scale
		c.table, err = c.placeSized(c.members, c.sizes, scale)
	}
	return err
}

func (s *site) placeSized(stems []int32, sizes []float64, scale float64) (*engine.Table[compete.Stem], error) {
	return place(s, stems, func(i int32, at kernels.Row) compete.Stem {
		stem := compete.Stem{Row: at, Tree: s.tree(i)}
		if sizes != nil {
			stem.Size = float32(sizes[i] * scale)
		}
		return stem
	})
}

func (c *contest) noteOneSpot(index Index, stems []int32, values []float32) {
	count := 0
	for _, i := range stems {
		if isNaN(values[i]) {
			count++
		}
	}
	if count > 0 {
		c.note("%s is empty for %s at the same position as another tree, since it divides by distance; --min-distance sets a floor", index, stemCount(count))
	}
}

func isNaN(value float32) bool { return math.IsNaN(float64(value)) }

// edge takes the widest circle that any of a stem's results depends on.
func (c *contest) edge(results []Result) Result {
	edge := c.blank("edge")
	edge.Boolean = true
	outline := c.outline
	if e := c.estimateOutline(); e != nil && e.outline != nil {
		outline = e.outline
		c.note("the stems do not fill their bounds, so edge goes by an outline estimated from the outermost: %s", giveEdges)
	}
	for _, i := range c.standing {
		radius := c.options.Radius
		for _, result := range results {
			switch value := result.Values[i]; {
			case c.options.Radius > 0 || isNaN(value):
			case result.Name == string(Nearest):
				radius = max(radius, float64(value)*(1-1e-6))
			case result.Name == string(Overlap):
				radius = max(radius, c.crowns.radius[i]+c.crowns.widest)
			}
		}
		if edge.Values[i] = 1; outline.Holds(c.X[i], c.Y[i], radius) {
			edge.Values[i] = 0
		}
	}
	return edge
}
