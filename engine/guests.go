package engine

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fixed"
)

// guests are copies of other ranks' rows, which a table holds for the length of a pass.
type guests struct {
	table *table
	// residents counts the table's own rows, and order is how they were sorted.
	residents int
	order     *ordering
	// sent lists the own rows that each rank has a copy of, and from says where each rank's guests were appended.
	sent [][]uint32
	from []span
	// scattered lists the guests once a Near has sorted them among the residents.
	scattered []uint32
}

// invite sends copies of rows to other ranks, appends those that come, and fetches the cells that they read.
func (r *run) invite(t *table, sent [][]uint32) {
	g := &guests{table: t, residents: t.rows.Count, order: t.sorted, sent: sent}
	g.from = t.unload(t.ship(sent))
	if r.guests = g; r.err != nil {
		return
	}
	r.prepareColumns()
	// A Link's guests can come from anywhere, and all the cells on the way would come with them.
	isPlaced := r.Rule.Kind != contract.Link || r.uses(contract.Binding{From: contract.FromColumn, Arg: 1, Word: contract.PosY})
	if isPlaced && r.readsCellsAtHand() {
		furthest := 0
		for _, y := range r.fetch(t.columns[contract.PosY], g.all()) {
			furthest = max(furthest, r.bands.distance(r.Ranks().Rank(), int(y)))
		}
		r.fetchCells(furthest)
	}
}

func (g *guests) all() span { return span{First: g.residents, End: g.table.rows.Count} }

// fetch returns a copy of some words of a buffer.
func (w *World) fetch(from *contract.Buffer, s span) []uint32 {
	words := make([]uint32, s.Len())
	if w.err == nil && len(words) > 0 {
		w.backend.Fetch(from, s.First, words)
		_ = w.wait() // the world keeps the error
	}
	return words
}

// reachingOut lists for each other rank the rows that reach into its band. A row reaches
// its own reach times a scale, and that rank's spare places more. One with a negative reach is left out if asked.
func (r *run) reachingOut(b bands, places, reaches *contract.Buffer, scale float64, spares []float64, skipNegative bool) [][]uint32 {
	const furthest = 1 << 31
	bound := forEachRank[uint32](r.World)
	if r.wait() != nil {
		return bound
	}
	scale *= contract.SpanMargin * contract.SpanMargin
	inner, mostSpare := b.of(r.Ranks().Rank()), slices.Max(spares)
	inner = widened(inner, -min(int(min(mostSpare, furthest))+2, inner.Len()))
	rows := r.backend.Beyond(bandOf(inner, float32(scale*contract.SpanMargin)), places, reaches)
	reachBits := make([]uint32, len(rows))
	if reaches != nil {
		reachBits = r.pick(rows, reaches)
	}
	for i, place := range r.pick(rows, places) {
		reach := float64(math.Float32frombits(reachBits[i]))
		if skipNegative && reach < 0 {
			continue
		}
		distance := func(spare float64) int { return int(min(float64(max(reach, 0)*scale)+spare, furthest)) + 1 }
		b.split(widened(span{First: int(place), End: int(place) + 1}, distance(mostSpare)), func(rank int, _ span) {
			isListed := len(bound[rank]) > 0 && bound[rank][len(bound[rank])-1] == rows[i]
			if rank != r.Ranks().Rank() && !isListed && b.distance(rank, int(place)) <= distance(spares[rank]) {
				bound[rank] = append(bound[rank], rows[i])
			}
		})
	}
	return bound
}

// inviteNeighbours brings the rows that a Near's may meet.
func (r *run) inviteNeighbours(other *table, searched ordering) {
	own, others, _ := r.reaches()
	defer r.exchanging()()
	spares := make([]float64, r.Ranks().Size())
	if own != nil && r.wait() == nil {
		copy(spares, slices.Concat(gather(r.World, []float64{float64(r.backend.Largest(own))})...))
	}
	for rank, largest := range spares {
		spares[rank] = (float64(searched.shared) + largest) * float64(searched.scale) * contract.SpanMargin * contract.SpanMargin
	}
	r.invite(other, r.reachingOut(r.bands, other.columns[contract.PosY], others, float64(searched.scale), spares, false))
}

// findGuests notes where a sort has put them, and returns a Near's blame that pardons them. They lack some of their neighbours.
func (r *run) findGuests(blame contract.Blame) contract.Blame {
	defer r.exchanging()()
	g := r.guests
	if r.wait() == nil && g.all().Len() > 0 {
		g.scattered = g.table.strangers()
	}
	if g.table != r.args[0].table {
		return blame
	}
	return func(codes []uint32) error {
		for _, row := range g.scattered {
			codes[row] = 0
		}
		if slices.Max(codes) == 0 {
			return nil
		}
		return blame(codes)
	}
}

// dismissNeighbours follows a Near, once its results are in place.
func (r *run) dismissNeighbours() {
	defer r.exchanging()()
	if g := r.guests; r.wait() == nil && len(g.scattered) > 0 {
		r.backend.Drop(g.table.writtenColumns(), g.scattered)
		if g.table.sorted != nil {
			g.table.sorted = &ordering{reach: contract.WorkedOut} // the rows still lie by place, but cannot be searched
		}
	}
}

// dismiss takes out guests that still lie after the residents.
func (r *run) dismiss() {
	if g := r.guests; g != nil && r.wait() == nil {
		g.table.rows.Own = nil
		r.backend.Resize(g.table.rows, g.residents)
		g.table.sorted = g.order
	}
}

// sendHome returns what adds the sums that guests have gathered to those of the rows that they are copies of.
func (r *run) sendHome() contract.Merge {
	if r.guests == nil {
		return nil
	}
	return r.merge(r.guests.from, func(rank, i int) int { return int(r.guests.sent[rank][i]) })
}

// merge returns what hands each rank the sums of the owners that are its own. Owner says whose a sum is that comes from a rank.
func (r *run) merge(others []span, owner func(rank, i int) int) contract.Merge {
	return func(result contract.Result, sums []fixed.Wide) {
		defer r.merging()()
		out, add := forEachRank[fixed.Wide](r.World), adder(result)
		for rank, theirs := range others {
			out[rank] = slices.Clone(sums[theirs.First:theirs.End])
			clear(sums[theirs.First:theirs.End])
		}
		for rank, parts := range exchange(r.World, out) {
			for i, part := range parts {
				sum := &sums[owner(rank, i)]
				*sum = add(*sum, part)
			}
		}
	}
}

func adder(result contract.Result) func(a, b fixed.Wide) fixed.Wide {
	if result.Reduction.IsSum() {
		return func(a, b fixed.Wide) fixed.Wide {
			return fixed.Wide{Upper: a.Upper + b.Upper, Lower: a.Lower + b.Lower}
		}
	}
	return func(a, b fixed.Wide) fixed.Wide { return fixed.Wide{Upper: max(a.Upper, b.Upper)} }
}
