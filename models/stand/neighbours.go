package stand

import (
	"context"
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/compete"
)

// nearest finds each stem's distance to the nearest other tree among them.
func (s *site) nearest(ctx context.Context, stems []int32, values []float32) error {
	if !slices.ContainsFunc(stems, func(i int32) bool { return s.tree(i) != s.tree(stems[0]) }) {
		return nil
	}
	// The search starts small, since a clump is far denser than its bounds suggest.
	reach := float32(max(0.01, min(1, math.Sqrt(s.stems.area()/float64(len(stems))))))
	table, err := place(s, stems, func(i int32, at kernels.Row) compete.Seeker {
		return compete.Seeker{Row: at, Tree: s.tree(i), Reach: reach}
	})
	for search := (compete.Search{Seeking: 1}); err == nil && search.Seeking > 0; {
		err = s.world.Run(ctx, compete.SeekPass(table, table), compete.WidenPass(table), compete.CountSeekingPass(table, &search))
	}
	if err != nil {
		return err
	}
	return gather(table, stems, func(i int32, row compete.Seeker) { values[i] = row.Nearest })
}

func (c *contest) overlap(ctx context.Context, values []float32) error {
	table, err := place(c.site, c.crowns.stems, func(i int32, at kernels.Row) compete.Disc {
		return compete.NewDisc(c.world.Space(), at, c.tree(i), c.crowns.radius[i])
	})
	if err != nil {
		return err
	}
	if err := c.world.Run(ctx, compete.OverlapPass(table, table)); err != nil {
		return err
	}
	return gather(table, c.crowns.stems, func(i int32, row compete.Disc) { values[i] = row.Shared.Value() * compete.AreaUnit })
}
