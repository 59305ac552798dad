package engine

import (
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// coveredLines returns which rank visits each line of a Cover's points.
func (r *run) coveredLines() (lines bands) {
	if r.lattice == nil {
		lines = r.args[1].table.lines()
	} else if left := r.lattice.left; left == nil {
		lines = r.bands.linesOf(r.env.Lattice)
	} else {
		lines = left.lines()
		for rank := range lines.edges {
			lines.edges[rank] *= r.lattice.config.Pool
		}
	}
	lines.wraps = r.config.Torus
	return lines
}

// inviteDiscs brings the rows whose discs reach this rank's lines, places them, and returns those lines.
func (r *run) inviteDiscs(t *table) *span {
	done, lines := r.exchanging(), r.coveredLines()
	offCentre := slices.Repeat([]float64{2}, r.Ranks().Size())
	r.invite(t, r.reachingOut(lines, r.buffer(disc(contract.DiscRow)), r.buffer(disc(contract.DiscSpan)), 1, offCentre, true))
	done()
	r.stage("sort")
	t.rows.Own = new(r.guests.all())
	r.backend.Map(r.launch(0, t, r.buffer), contract.AllRows)
	t.rows.Own = nil
	return new(lines.of(r.Ranks().Rank()))
}

// sendPointsHome adds the points that guests have taken to those of the rows that they are copies of.
func (r *run) sendPointsHome(taken *contract.Buffer) {
	defer r.exchanging()()
	g, out := r.guests, forEachRank[uint32](r.World)
	if r.wait() != nil {
		return
	}
	counts := r.fetch(taken, g.all())
	for rank, theirs := range g.from {
		out[rank] = counts[theirs.First-g.residents:][:theirs.Len()]
	}
	for rank, abroad := range exchange(r.World, out) {
		for i, points := range r.pick(g.sent[rank], taken) {
			abroad[i] += points
		}
		if len(abroad) > 0 {
			r.backend.Put([]*contract.Buffer{taken}, g.sent[rank], abroad)
		}
	}
}
